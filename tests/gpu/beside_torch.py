"""Checks that after `import torch` the crate takes PyTorch's cuBLASLt, and no second copy.

Usage: python beside_torch.py target/debug/examples/libplugin.so
"""

import ctypes
import sys
from pathlib import Path

import torch


def mapped_copies() -> set[Path]:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {Path(line.split(maxsplit=5)[5]) for line in lines if "libcublasLt" in line}


def main() -> None:
    torchs = mapped_copies()
    plugin = ctypes.CDLL(sys.argv[1])
    plugin.cublaslt_path.restype = ctypes.c_char_p
    ours = Path(plugin.cublaslt_path().decode()).resolve()
    if not {ours} == torchs == mapped_copies():
        sys.exit(f"PyTorch has {torchs}, and the crate took {ours}")
    ones = torch.ones(8, 8, device="cuda")
    if (ones @ ones).sum().item() != 512:
        sys.exit("PyTorch no longer multiplies")
    print(f"The crate and PyTorch share {ours}")


if __name__ == "__main__":
    main()
