"""What a remark is. The question behind it: might an assistant that builds on this be building on the unchecked?"""

import math
from typing import Literal, get_args

Label = Literal["hedged", "ghost", "settled", "none"]
LABELS: tuple[Label, ...] = get_args(Label)
TRACKED = LABELS[:2]


def log_odds(chance: float, surest: float = 0.9999) -> float:
    chance = min(max(chance, 1 - surest), surest)
    return math.log(chance / (1 - chance))
