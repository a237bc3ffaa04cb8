"""Usage: h100_targets.py RESULTS.json
Sets an H100 SXM's headlines against the best figures that others have published for it. Exits 1
when one is missed, and 77 for any other card.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

H100_SXM = "NVIDIA H100 80GB HBM3"
TARGETS: list[tuple[str, dict[str, str], float]] = [
    ("memory.read", {}, 3100),
    ("gemm.burst", {"type": "bf16"}, 790_000),
    ("gemm.square", {"type": "fp8", "accumulation": "fast"}, 1_290_000),
]


def main(file: Path) -> int:
    run = json.loads(file.read_text()) if file.exists() else {}
    if [it["name"] for it in run.get("devices", [])] != [H100_SXM]:
        print("there are targets only for an H100 SXM")
        return 77

    missed = False
    for benchmark, setting, target in TARGETS:
        value = max((it.get("value", 0) for it in run["results"]
                     if it["headline"] and it["benchmark"] == benchmark
                     and setting.items() <= it["params"].items()), default=0)
        label = " ".join([benchmark, *setting.values()])
        print(f"{label:32}{value:.0f}, {value / target:.3f}x the target of {target}")
        missed = missed or value < target
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
