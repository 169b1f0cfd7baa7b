"""Checks that the crate and PyTorch share one copy of each library, whichever loads first.

Usage: python beside_torch.py target/debug/examples/libplugin.so
"""

import ctypes
import importlib
import os
import subprocess
import sys
from pathlib import Path

FILES = {
    "cublaslt": "libcublasLt.so",
    "cublas": "libcublas.so",
    "nvrtc": "libnvrtc.so",
    "curand": "libcurand.so",
    "nccl": "libnccl.so",
    "cudnn": "libcudnn.so",
    "cudart": "libcudart.so",
    "cufft": "libcufft.so",
    "nvjitlink": "libnvJitLink.so",
}
VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT")


def mapped_copies(file: str) -> set[Path]:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {Path(line.split(maxsplit=5)[5]) for line in lines if f"/{file}" in line}


def check(plugin_path: str, first: str) -> None:
    if first == "torch":
        importlib.import_module("torch")
    plugin = ctypes.CDLL(plugin_path)
    plugin.library_path.restype = ctypes.c_char_p
    if plugin.call_cublaslt() != 0:
        sys.exit("cublasLtCreate failed")
    ours = {api: plugin.library_path(api.encode()).decode() for api in FILES}

    torch = importlib.import_module("torch")
    ones = torch.ones(1, 1, 8, 8, device="cuda")
    if (ones @ ones).sum().item() != 512 or torch.conv2d(ones, ones).item() != 64:
        sys.exit("PyTorch no longer computes")
    packages = Path(str(torch.__file__)).resolve().parents[1]
    for api, file in FILES.items():
        path, copies = Path(ours[api]).resolve(), mapped_copies(file)
        if copies != {path} or packages not in path.parents:
            sys.exit(f"The crate took {ours[api]}, and the process has {copies}")
        print(f"With {first} first, both use {path}")


def main() -> None:
    if len(sys.argv) > 2:
        check(sys.argv[1], first=sys.argv[2])
        return
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in VARIABLES and not name.startswith("GPU_FFI_")
    }
    for first in ("the crate", "torch"):
        subprocess.run([sys.executable, *sys.argv, first], env=bare, check=True)


if __name__ == "__main__":
    main()
