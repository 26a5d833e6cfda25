"""Device and precision, decided once."""

import os
import platform
from dataclasses import dataclass
from functools import cache

import torch


@dataclass(frozen=True)
class Hardware:
    device: str
    dtype: torch.dtype
    name: str
    gpu_bytes: int = 0

    @property
    def description(self) -> str:
        return f"{self.name}, {str(self.dtype).removeprefix('torch.')}"

    @property
    def place(self) -> str:
        """This process's device."""
        return f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if self.device == "cuda" else self.device

    @property
    def trainer_flags(self) -> dict[str, bool]:
        return {
            "use_cpu": self.device == "cpu",
            "bf16": self.dtype == torch.bfloat16,
            "fp16": self.dtype == torch.float16,
            "dataloader_pin_memory": self.device != "cpu",
        }


@cache
def detect_hardware() -> Hardware:
    if torch.cuda.is_available():
        card = torch.cuda.get_device_properties(int(os.environ.get("LOCAL_RANK", 0)))
        # Below capability 8, bf16 is only emulated.
        return Hardware("cuda", torch.bfloat16 if card.major >= 8 else torch.float16, card.name, card.total_memory)
    features = torch.cpu.get_capabilities()
    dtype = torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32
    return Hardware(
        "cpu", dtype, f"{features.get('cpu_name') or platform.machine()}, {torch.get_num_threads()} threads"
    )
