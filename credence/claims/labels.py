"""What a remark is. The question behind it: might an assistant that builds on this be building on the unchecked?"""

from typing import Literal, get_args

Label = Literal["hedged", "ghost", "settled", "none"]
LABELS: tuple[Label, ...] = get_args(Label)
TRACKED = LABELS[:2]
