"""Measures gpubench and its peers in turns on PoCL. Exits 1 when a target is missed."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

Json = dict[str, Any]

# Our figure, the peer's, and the least ratio. clpeak 2 reaches nearly a third of a CPU's peak, so
# nothing can be four times as fast.
TARGETS = [
    ("compute.peak fp32", "clpeak 1 fp32", 4.0),
    ("compute.peak fp32", "clpeak 2 fp32", 1.0),
    ("memory.read", "clpeak bandwidth", 1.0),
    ("memory.triad", "C++ triad", 0.9),
    ("gemm.square fp32 builtin", "gemm.square fp32 clblast", 6.0),
    ("gemm.square fp64 builtin", "gemm.square fp64 clblast", 6.0),
    ("gemm.square fp32 builtin", "OpenBLAS fp32", 0.85),
    ("gemm.square fp64 builtin", "OpenBLAS fp64", 0.85),
]
PROFILE_SECONDS = {"quick": 30, "standard": 240}
SUPERVISOR_MIB = 100

# The turns take the place of rounds, and a sweep that ends at once leaves only its headline.
PROFILE = """
extends = "standard"
rounds = 1
[sampling]
min_samples = 3
max_seconds = 0.5
[sweep_ends]
n = 1
"""


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"error: {' '.join(words)} exited with {result.returncode}:\n{result.stderr}")
    return result.stdout


def clpeak_release() -> int:
    return 1 if "version: 1." in output_of("clpeak", "--version") else 2


def clpeak_best(test_of_1: str, test_of_2: str) -> float:
    """The best of its vector widths. Release 2 renamed the tests, and has other back ends too."""
    options = [test_of_1] if clpeak_release() == 1 else ["--opencl", test_of_2]
    return max(map(float, re.findall(r"float\d*\s*: ([\d.]+)", output_of("clpeak", *options))))


class PeerComparison:
    def __init__(self, gpubench: Path, peers: Path, scratch: Path) -> None:
        self.gpubench = gpubench
        self.peers = peers
        self.scratch = scratch
        self.figures: dict[str, list[float]] = defaultdict(list)
        self.device: Json = {}
        self.openblas_core = ""

    def measure(self, *selection: str) -> Json:
        """Records gpubench's headlines, and returns the parameters of the last."""
        profile, file = self.scratch / "peers.toml", self.scratch / "result.json"
        profile.write_text(PROFILE)
        output_of(self.gpubench, "run", *selection, "--device", "cpu", "--profile", profile,
                  "--require", "*", "-o", file)
        run = json.loads(file.read_text())
        self.device = run["devices"][0]
        params: Json = {}
        for result in run["results"]:
            if result["headline"]:
                params = result["params"]
                words = [params[key] for key in ("type", "impl") if key in params]
                self.figures[" ".join([result["benchmark"], *words])].append(result["value"])
        return params

    def take_turn(self) -> None:
        """Each peer runs right after our benchmark, so that both meet the same disturbances."""
        self.measure("compute.peak", "--set", "type=fp32")
        self.figures[f"clpeak {clpeak_release()} fp32"].append(
            clpeak_best("--compute-sp", "--single-precision-compute"))
        self.measure("memory.read")
        self.figures["clpeak bandwidth"].append(
            clpeak_best("--global-bandwidth", "--global-memory-bandwidth"))

        threads = self.device["compute_units"]
        size = self.measure("memory.triad")["bytes"]
        self.figures["C++ triad"].append(float(output_of(self.peers / "triad", size, threads)))
        for kind in ("fp32", "fp64"):
            product = ["gemm.square", "--set", f"type={kind}"]
            size = self.measure(*product, "--set", "impl=builtin")["n"]
            figure, self.openblas_core = output_of(
                self.peers / "openblas_gemm", kind, size, threads).split()
            self.figures[f"OpenBLAS {kind}"].append(float(figure))
            self.measure(*product, "--set", "impl=clblast", "--set", f"n={size}")

    def report_ratios(self) -> bool:
        print(f"{self.device['name']}, {self.device['compute_units']} threads. "
              f"OpenBLAS chose {self.openblas_core}. Medians, in GFLOP/s and GB/s:")
        met = []
        for ours, peer, target in TARGETS:
            if peer.startswith("clpeak") and peer not in self.figures:
                continue
            ratios = [a / b for a, b in zip(self.figures[ours], self.figures[peer])]
            met.append(median(ratios) >= target)
            spread = f"({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else "(once)"
            print(f"{ours:25}{median(self.figures[ours]):7.1f}  "
                  f"{peer:25}{median(self.figures[peer]):7.1f}  "
                  f"{median(ratios):5.2f}x {spread:17}"
                  f"target {target}x {verdict(met[-1])}")
        return all(met)

    def run_all(self, profile: str) -> tuple[float, float]:
        """Seconds, and the supervisor's peak MiB. getrusage would count the workers' memory too."""
        start = time.monotonic()
        peak_kib = 0
        log = self.scratch / "all.log"
        with log.open("w") as output, subprocess.Popen(
                [str(self.gpubench), "run", "all", "--device", "cpu", "--profile", profile],
                cwd=self.scratch, stdout=output, stderr=output) as process:
            while process.poll() is None:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_kib = max([peak_kib, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
                time.sleep(0.02)
        if process.returncode != 0:
            sys.exit(f"error: run all exited with {process.returncode}:\n{log.read_text()}")
        return time.monotonic() - start, peak_kib / 1024

    def report_budgets(self) -> bool:
        met = []
        for profile, most in PROFILE_SECONDS.items():
            seconds, mib = self.run_all(profile)
            # The budgets are for a warm kernel cache, which that run has left.
            if seconds > most:
                seconds, mib = self.run_all(profile)
            met += [seconds <= most, mib < SUPERVISOR_MIB]
            print(f"run all, {profile}: {seconds:.1f} s, target {most} s {verdict(met[-2])}; "
                  f"supervisor {mib:.0f} MiB, target {SUPERVISOR_MIB} MiB {verdict(met[-1])}")
        return all(met)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-peers", description=__doc__)
    parser.add_argument("gpubench", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("peers", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--turns", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--budgets", action="store_true", help="also time `run all`")
    arguments = parser.parse_args()

    # These would hold OpenBLAS to other kernels than the ones it picks for this CPU.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    # clpeak measures every device that it sees.
    os.environ["OCL_ICD_VENDORS"] = "/etc/OpenCL/vendors/pocl.icd"

    with tempfile.TemporaryDirectory() as scratch:
        comparison = PeerComparison(arguments.gpubench.resolve(), arguments.peers, Path(scratch))
        for turn in range(arguments.turns):
            print(f"Turn {turn + 1} of {arguments.turns}", file=sys.stderr)
            comparison.take_turn()
        met = comparison.report_ratios()
        if arguments.budgets:
            met &= comparison.report_budgets()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
