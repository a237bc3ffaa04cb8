"""Counts the alarms of `check` and `ab` on PoCL behind the fault layer, with and without a loss."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

CHECKED = ["transfer.h2d", "transfer.d2h", "transfer.d2d", "memory.read", "launch.latency"]
PAIRED = ["transfer.h2d", "transfer.d2h", "--set", "engine=copy"]
UPLOADS = ["transfer.h2d", "--set", "engine=copy"]

# In GB/s: far below what a busy machine still copies.
HELD_RATE = 2.0

# The baselines are part of the chance, so the validations are spread over several.
BASELINES = 5


def is_slowed(case: dict[str, Any]) -> bool:
    return bool(case["benchmark"] == "transfer.h2d" and case["params"]["engine"] == "copy")


def held(loss: float = 0) -> str:
    return f"write_rate={HELD_RATE * (1 - loss)}"


class Gate:
    """Keeps every baseline and verdict in its folder, so that an alarm can be looked into."""

    def __init__(self, program: Path, layer: Path, folder: Path) -> None:
        self.program = program.resolve()
        self.folder = folder
        self.variables = {"OCL_ICD_VENDORS": "pocl.icd", "OPENCL_LAYERS": str(layer.resolve())}
        self.files = 0
        self.rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def run(self, arguments: list[str], faults: str) -> str:
        """Gives the name of the file that the command wrote."""
        self.files += 1
        file = f"{self.files:03}-{arguments[0]}.json"
        done = subprocess.run(
            [str(self.program), *arguments, "--device", "cpu", "-o", file], cwd=self.folder,
            env={**os.environ, **self.variables, "GPUBENCH_FAULTS": faults}, text=True,
            capture_output=True)
        if done.returncode not in (0, 1, 4):
            raise SystemExit(f"gpubench {arguments[0]} gave exit {done.returncode}:\n{done.stderr}")
        return file

    def baseline(self, cases: list[str], faults: str = "") -> str:
        return self.run(["baseline", *cases, "--profile", "quick"], faults)

    def count(self, row: str, times: int, arguments: list[str], faults: str = "") -> None:
        for _ in range(times):
            start = time.monotonic()
            file = self.run(arguments, faults)
            self.seconds[row].append(time.monotonic() - start)
            outcome = outcome_of(json.loads((self.folder / file).read_text()))
            self.rows[row][outcome] += 1
            print(f"{file}  {row}: {outcome}", file=sys.stderr)


def outcome_of(verdict: dict[str, Any]) -> str:
    blamed = [is_slowed(case) for case in verdict["cases"]
              if case["verdict"] in ("slower", "failed", "missing")]
    if verdict["verdict"] != "fail":
        return str(verdict["verdict"])
    return "blamed only writes" if blamed and all(blamed) else "blamed something else"


def start_other_job(each_core: int, delay: float, seconds: float) -> list[subprocess.Popen[bytes]]:
    script = f"sleep {delay}; exec timeout {seconds} sha256sum /dev/zero"
    return [subprocess.Popen(["sh", "-c", script])
            for _ in range(each_core * (os.cpu_count() or 1))]


def check_as_it_is(gate: Gate) -> None:
    check = ["check", gate.baseline(CHECKED)]
    gate.count("check, nothing changed", 20, check)
    gate.count("check, writes 1.5x slower", 4, check, "slow_write=1.5")

    job = start_other_job(3, 0, 600)
    gate.count("check, three busy processes a core", 1, check)
    for process in job:
        process.terminate()
        process.wait()


def check_held_uploads(gate: Gate) -> None:
    start = time.monotonic()
    check = ["check", gate.baseline(UPLOADS, held())]
    seconds_of_run = (time.monotonic() - start) / 5
    gate.count("held, nothing changed", 4, check, held())
    gate.count("held, 8% loss", 2, check, held(0.08))

    # With only two busy processes a core, held uploads keep to their rate.
    job = start_other_job(8, seconds_of_run, 2 * seconds_of_run)
    check = ["check", gate.baseline(UPLOADS, held())]
    for process in job:
        process.wait()
    gate.count("held, disturbed baseline, nothing changed", 4, check, held())
    gate.count("held, disturbed baseline, 33% loss", 2, check, held(0.33))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("layer", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    gate = Gate(arguments.program, arguments.layer, arguments.folder)
    for _ in range(BASELINES):
        check_as_it_is(gate)
        check_held_uploads(gate)
    gate.count("ab, writes 1.15x slower", 10,
               ["ab", *PAIRED, "--new", "GPUBENCH_FAULTS=slow_write=1.15"])
    for row, outcomes in gate.rows.items():
        print(f"{row}: {dict(outcomes)}, median {statistics.median(gate.seconds[row]):.1f} s")


if __name__ == "__main__":
    main()
