"""Copies and products in PyTorch on the current device, timed and counted as gpubench does."""

from __future__ import annotations

import sys
import time
from statistics import median
from typing import Any, Callable

try:
    import torch as torch
except ImportError:
    print("PyTorch is not installed")
    sys.exit(77)

# Both sides warm up and sample alike: an idle card starts at a low clock, and one that is loaded
# for long lowers it again.
WARM_UP_SECONDS = 0.1
SAMPLE_SECONDS = 0.005
SAMPLES = 11
# Of gemm.burst.
BURST_SECONDS = 0.0025
REST_SECONDS = 0.01


def seconds_of(work: Callable[[], object], in_bursts: bool = False) -> float:
    def sample(count: int) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # Work in flight hides the launch of the first timed call.
        work()
        start.record()
        for _ in range(count):
            work()
        end.record()
        end.synchronize()
        if in_bursts:
            time.sleep(REST_SECONDS)
        return float(start.elapsed_time(end)) / 1000 / count

    count = max(1, round((BURST_SECONDS if in_bursts else SAMPLE_SECONDS) / sample(2)))
    warmed = 0.0
    while warmed < WARM_UP_SECONDS:
        warmed += count * sample(count)
    return median(sample(count) for _ in range(SAMPLES))


def copy_rate(benchmark: str, size: int) -> float:
    device = torch.randint(256, (size,), dtype=torch.uint8, device="cuda")
    if benchmark == "transfer.d2d":
        other = torch.empty_like(device)
        # Bytes read plus bytes written, as gpubench counts.
        return 2 * size / seconds_of(lambda: other.copy_(device)) / 1e9
    host = device.cpu().pin_memory()
    target, source = (device, host) if benchmark == "transfer.h2d" else (host, device)
    return size / seconds_of(lambda: target.copy_(source, non_blocking=True)) / 1e9


def product_rate(params: dict[str, Any], in_bursts: bool) -> float:
    kind, m, n, k = (params[it] for it in ("type", "m", "n", "k"))
    torch.backends.cuda.matmul.allow_tf32 = kind == "tf32"
    dtype = getattr(torch, {"fp64": "float64", "fp32": "float32", "tf32": "float32",
                            "fp16": "float16", "bf16": "bfloat16", "fp8": "float8_e4m3fn",
                            "int8": "int8"}[kind])
    # The same distribution as gpubench's, because power draw depends on the data.
    scale = 127 if kind == "int8" else 1

    def matrix(rows: int, columns: int) -> Any:
        return torch.empty(rows, columns, device="cuda").uniform_(-scale, scale).to(dtype)

    a = matrix(m, k)
    # gpubench gives cuBLASLt the narrow types as A B^T.
    b = matrix(k, n) if kind in ("fp64", "fp32") else matrix(n, k).t()
    one = torch.ones((), device="cuda")

    def multiply() -> object:
        if kind == "fp8":
            return torch._scaled_mm(a, b, scale_a=one, scale_b=one, out_dtype=torch.bfloat16,
                                    use_fast_accum=params.get("accumulation") == "fast")
        return torch._int_mm(a, b) if kind == "int8" else torch.mm(a, b)

    return float(2 * m * n * k) / seconds_of(multiply, in_bursts) / 1e9
