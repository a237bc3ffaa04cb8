"""Adds up what the counting worker logs, into the cost and the predicted time of a command."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

GIB = 2**30
STARTING = "starting workers"
# Workers that start or pin memory together contend for the driver's locks. It is assumed that
# this many get ahead at a time.
START_OVERLAP = 4


@dataclass
class Entry:
    """One round of one case, or the start of a worker."""

    worker: int
    benchmark: str
    device: str
    failure: str
    independent: bool
    seconds: float
    cpu_seconds: float
    untimed_bytes: int
    contexts: int
    lane: str = ""  # Lanes of one stage run side by side. What has none runs alone.


def count(program: Path, command: list[str], cards: int) -> list[Entry]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "counts")
        variables = {"GPUBENCH_COUNTS": str(log), "GPUBENCH_COUNTED_CARDS": str(cards),
                     "OCL_ICD_VENDORS": folder}
        run = subprocess.run([program.resolve(), *command], cwd=folder, env=os.environ | variables,
                             capture_output=True, text=True)
        # Its figures are made up, so a verdict on them may well be a failure.
        if run.returncode not in (0, 1, 4):
            sys.exit(run.stderr)
        entries = [Entry(**json.loads(line)) for line in log.read_text().splitlines()]
    for entry in entries:
        if entry.failure:
            sys.exit(f"{entry.benchmark} did not run to its end: {entry.failure}")
    return entries


def assign_lanes(entries: list[Entry]) -> None:
    """Follows the supervisor's schedule for a parallel run."""
    workers: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        workers[entry.worker].append(entry)
    for own in workers.values():
        starts = [it for it in own if it.benchmark == STARTING]
        cases = [it for it in own if it.benchmark != STARTING]
        for case in cases:
            if case.independent:
                case.lane = f"measuring/{case.device}"
        # A worker that starts early is ready twice: with a context, and with its host memory.
        if len(starts) == 2 and cases:
            opened, stocked = starts
            stocked.lane = f"stocking/{cases[0].device}"
            if all(it.benchmark != "driver.init" for it in cases):
                opened.lane = f"starting/{cases[0].device}"


def predicted_seconds(entries: list[Entry]) -> float:
    """The slowest lane decides how long a stage takes, unless the driver's locks hold all up."""
    alone = 0.0
    stages: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for entry in entries:
        if entry.lane:
            stage, device = entry.lane.split("/")
            stages[stage][device] += entry.seconds
        else:
            alone += entry.seconds
    return alone + sum(
        max(*lanes.values(), 0 if stage == "measuring" else sum(lanes.values()) / START_OVERLAP)
        for stage, lanes in stages.items())


def report(entries: list[Entry], command: list[str], cards: int) -> None:
    if cards > 1 and "--no-parallel" not in command:
        assign_lanes(entries)
    targets = ["", "", "", ""]
    if command == ["run", "all"]:
        targets = ["15", "10", "80" if cards == 8 else "", {1: "45", 8: "120"}.get(cards, "")]
    elif command == ["health"] and cards == 8:
        targets[3] = "20"
    totals = [
        ("CPU-seconds for each card", f"{sum(it.cpu_seconds for it in entries) / cards:.1f}"),
        ("Untimed GiB over the link, for each card",
         f"{sum(it.untimed_bytes for it in entries) / cards / GIB:.1f}"),
        ("Contexts", f"{sum(it.contexts for it in entries)}"),
        ("Predicted seconds", f"{predicted_seconds(entries):.0f}"),
    ]
    print(f"gpubench {' '.join(command)}, on {cards} counting device{'s' * (cards > 1)}")
    for (name, value), target in zip(totals, targets):
        print(f"  {name:<42}{value:>7} {f'  at most {target}' if target else ''}")

    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.benchmark].append(entry)
    print(f"\n  {'The longest parts':<24}{'Seconds':>9}{'CPU each':>10}{'GiB each':>10}")
    for name in sorted(groups, key=lambda it: -predicted_seconds(groups[it]))[:14]:
        group = groups[name]
        print(f"  {name:<24}{predicted_seconds(group):>9.1f}"
              f"{sum(it.cpu_seconds for it in group) / cards:>10.1f}"
              f"{sum(it.untimed_bytes for it in group) / cards / GIB:>10.2f}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="gpubench, beside the counting worker")
    parser.add_argument("--cards", type=int, help="one and then eight, when left out")
    ours = sys.argv[1:sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    arguments = parser.parse_args(ours)
    command = sys.argv[len(ours) + 2:] or ["run", "all"]
    for cards in [arguments.cards] if arguments.cards else [1, 8]:
        report(count(arguments.program, command, cards), command, cards)


if __name__ == "__main__":
    main()
