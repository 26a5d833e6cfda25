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
    description: str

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
    # TRL refuses a process that sees two GPUs, and Kaggle gives two. Accelerate's launcher assigns its own.
    if "LOCAL_RANK" not in os.environ:
        os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")
    if torch.cuda.is_available():
        # Below capability 8, bf16 is only emulated.
        dtype = torch.bfloat16 if torch.cuda.get_device_capability()[0] >= 8 else torch.float16
        device, name = "cuda", torch.cuda.get_device_name()
    else:
        features = torch.cpu.get_capabilities()
        dtype = torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32
        device, name = "cpu", f"{features.get('cpu_name') or platform.machine()}, {torch.get_num_threads()} threads"
    return Hardware(device, dtype, f"{name}, {str(dtype).removeprefix('torch.')}")
