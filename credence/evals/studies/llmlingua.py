"""The real LLMLingua-2, run by the Python of an environment that has it: it needs an older transformers than ours."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from credence.errors import CredenceError

MODEL = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"
_SCRIPT = """\
import json, sys, time, tiktoken

class Words:  # It downloads a tiktoken vocabulary only to count with.
    encode = staticmethod(str.split)

tiktoken.encoding_for_model = lambda name: Words
from llmlingua import PromptCompressor

model, texts, rate = json.load(sys.stdin)
compressor = PromptCompressor(model, use_llmlingua2=True, device_map="cpu")
compressor.compress_prompt(texts[0], rate=rate)
started = time.perf_counter()
kept = [compressor.compress_prompt(text, rate=rate, force_tokens=["\\n", "."])["compressed_prompt"] for text in texts]
print(json.dumps([kept, time.perf_counter() - started]))"""


def compressed(python: Path, texts: Sequence[str], rate: float) -> tuple[list[str], float]:
    """The results, and the seconds that they took once the model was loaded."""
    given = json.dumps([MODEL, list(texts), rate])
    done = subprocess.run([python.absolute(), "-P", "-c", _SCRIPT], input=given, capture_output=True, text=True)
    if done.returncode:
        raise CredenceError(f"LLMLingua failed in {python}: {done.stderr.strip().splitlines()[-1:]}")
    kept, seconds = json.loads(done.stdout.splitlines()[-1])
    return kept, seconds
