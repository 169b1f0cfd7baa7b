"""For each line of input, prints the seconds that PyTorch takes over a run of products.

Usage: python matmul.py SIDE PRODUCTS
"""

import sys
import time

import torch


def main() -> None:
    side, products = int(sys.argv[1]), int(sys.argv[2])
    a, b, d = (
        (torch.rand(side, side, device="cuda") * 2 - 1).bfloat16() for _ in range(3)
    )
    for _ in sys.stdin:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _product in range(products):
            torch.matmul(a, b, out=d)
        torch.cuda.synchronize()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
