"""Usage: against_pytorch.py GPUBENCH RESULTS.json

Measures the file's headline copies and products again, in gpubench and in PyTorch by turns, and
prints the ratios. Runs spread by about 4%, so a target is missed only when the whole confidence
interval of its ratio is below it. Exits 1 then, and 77 when the two cannot be compared here.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, stdev
from typing import Any, Dict

from pytorch_rates import (SAMPLE_SECONDS, SAMPLES, WARM_UP_SECONDS, copy_rate, product_rate,
                           torch)

Result = Dict[str, Any]

TARGET = 1.0
# A copy is the same driver call on both sides, and so steady that the timers' own difference shows:
# gpubench starts its clock on an idle queue, and PyTorch behind a copy in flight.
TIMERS_DIFFER_BY = 0.005
# Student's t for a two-sided 99% interval, by the number of turns. Five ratios are judged at once.
STUDENT_T = {4: 5.841, 6: 4.032, 8: 3.499, 10: 3.250}
MAX_SECONDS = 80

PROFILE = f"""
rounds = 1
[sampling]
warm_up_seconds = {WARM_UP_SECONDS}
sample_seconds = {SAMPLE_SECONDS}
min_samples = {SAMPLES}
max_seconds = 0
[sweep_ends]  # A sweep that ends at once leaves only its headline.
bytes = 1
n = 1
"""


def is_comparable(result: Result) -> bool:
    benchmark, params = result["benchmark"], result["params"]
    if not (result["headline"] and result["status"] == "ok" and result["device"][:5] == "cuda:"):
        return False
    if benchmark in ("transfer.h2d", "transfer.d2h", "transfer.d2d"):
        return bool(params["engine"] == "copy" and params.get("host_memory") != "pageable")
    return bool(benchmark in ("gemm.square", "gemm.burst") and params["impl"] == "cublaslt")


def label_of(case: Result) -> str:
    params = case["params"]
    words = [case["device"], case["benchmark"], params.get("type"), params.get("accumulation")]
    return " ".join(filter(None, words))


def has_target(case: Result) -> bool:
    return case["params"].get("type") in (None, "bf16")


def comparable_cases(file: Path) -> dict[str, Result]:
    return {label_of(it): it for it in json.loads(file.read_text())["results"] if is_comparable(it)}


def gpubench_turn(gpubench: str, file: Path, cases: dict[str, Result]) -> dict[str, float]:
    types = ",".join(sorted({it["params"].get("type", "bf16") for it in cases.values()}))
    settings = ["engine=copy", "host_memory=pinned", "impl=cublaslt", f"type={types}"]
    # A setting that no selected benchmark has is an error.
    keys = {key for it in cases.values() for key in it["params"]}
    options = [f"--set={it}" for it in settings if it.split("=")[0] in keys]
    options += [f"--device={it}" for it in sorted({it["device"] for it in cases.values()})]
    with tempfile.TemporaryDirectory() as scratch:
        profile, output = Path(scratch, "turn.toml"), Path(scratch, "turn.json")
        profile.write_text(PROFILE)
        run = subprocess.run(
            [gpubench, "run", *sorted({it["benchmark"] for it in cases.values()}), *options,
             "--profile", str(profile), "--replay", str(file), "-o", str(output)],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if "cudaErrorDevicesUnavailable" in run.stdout:
            print("the card's compute mode admits only one process at a time")
            sys.exit(77)
        if run.returncode != 0:
            sys.exit(f"{run.stdout}gpubench exited with {run.returncode}")
        return {label: it["value"] for label, it in comparable_cases(output).items()}


def pytorch_turn(cases: dict[str, Result]) -> dict[str, float]:
    rates = {}
    for label, case in cases.items():
        params = case["params"]
        try:
            torch.cuda.set_device(case["device"])
            rates[label] = (product_rate(params, case["benchmark"] == "gemm.burst")
                            if "type" in params
                            else copy_rate(case["benchmark"], params["bytes"]))
        except (AttributeError, RuntimeError, TypeError) as error:
            # The functions for fp8 and int8 are private, and differ between releases.
            print(f"{label}: PyTorch could not do it: {error}")
        torch.cuda.empty_cache()  # gpubench's turn needs the memory.
    return rates


def take_turns(gpubench: str, file: Path, cases: dict[str, Result]) -> dict[str, list[float]]:
    """Each side goes first equally often, so that a card which is heating up favours neither."""
    ratios: dict[str, list[float]] = {label: [] for label in cases}
    deadline = time.monotonic() + MAX_SECONDS
    for turn in range(max(STUDENT_T)):
        if turn in STUDENT_T and time.monotonic() > deadline:
            break
        if turn % 2 == 0:
            ours, theirs = gpubench_turn(gpubench, file, cases), pytorch_turn(cases)
        else:
            theirs, ours = pytorch_turn(cases), gpubench_turn(gpubench, file, cases)
        for label in ours.keys() & theirs.keys():
            ratios[label].append(ours[label] / theirs[label])
        cases = {label: it for label, it in cases.items() if has_target(it)}
        if not cases:
            break
    return ratios


def judge(label: str, case: Result, ratios: list[float]) -> bool:
    """Prints one ratio, and tells whether it can be on its target, if it has one."""
    if not has_target(case):
        if ratios:
            print(f"{label:32}{ratios[0]:.3f}x PyTorch (once; it has no target)")
        return True
    if len(ratios) not in STUDENT_T:
        print(f"{label}: only {len(ratios)} of the turns gave both figures")
        return False
    logarithms = [math.log(it) for it in ratios]
    margin = STUDENT_T[len(ratios)] * stdev(logarithms) / math.sqrt(len(ratios))
    low, ratio, high = (math.exp(mean(logarithms) + it) for it in (-margin, 0, margin))
    is_missed = high < TARGET - TIMERS_DIFFER_BY
    verdict = "below" if is_missed else "meets" if low >= TARGET else "within the noise of"
    print(f"{label:32}{ratio:.3f}x PyTorch ({low:.3f} to {high:.3f} in {len(ratios)} turns), "
          f"{verdict} the target of {TARGET}x")
    return not is_missed


def main(gpubench: str, file: Path) -> int:
    if not torch.cuda.is_available():
        print("this PyTorch cannot use CUDA")
        return 77
    print(f"PyTorch {torch.__version__}, CUDA {torch.version.cuda}")
    cases = comparable_cases(file) if file.exists() else {}
    if not cases:
        print(f"{file} has no figure to compare")
        return 1
    ratios = take_turns(gpubench, file, cases)
    return 0 if all([judge(label, case, ratios[label]) for label, case in cases.items()]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
