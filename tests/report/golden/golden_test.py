"""Usage: golden_test.py GPUBENCH [--update]

Holds what each judging command prints for made-up nodes against the files in expected/. After a
change that is meant, --update writes them again, for the diff to be read.
"""

import difflib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

EXPECTED = Path(__file__).parent / "expected"

# Each command, with the formats to hold.
COMMANDS = {
    "health-healthy": ("health --from old/n1.json --expect nvlink", "table json prometheus"),
    "health-sick": ("health --from new/n2.json new/n3.json", "table json"),
    "report": ("report new/n2.json", "table csv junit"),
    "compare": ("compare old/n1.json new/n2.json", "table"),
    "check-same": ("check base.json --from new/n1.json", "table"),
    "check-slower": ("check base.json --from slow.json", "table json csv junit prometheus"),
    "fleet-healthy": ("fleet old", "table"),
    "fleet-sick": ("fleet new --expect n[1-7]", "table json csv junit"),
    "fleet-against": ("fleet new --against old", "table"),
    "history": ("history weeks", "table json csv"),
}

PINNED = {"host_memory": "pinned", "engine": "copy", "bytes": 1 << 28}
FIGURES: list[tuple[str, dict[str, Any], str, float]] = [
    ("transfer.h2d", PINNED, "GB/s", 55),
    ("memory.read", {"bytes": 1 << 30}, "GB/s", 3100),
    ("gemm.square", {"impl": "cublaslt", "type": "bf16", "n": 8192}, "GFLOP/s", 700_000)]


def node(host: str, day: int, speed: float = 1, **conditions: Any) -> dict[str, Any]:
    """Two H100s. The second has the conditions, and copies from the host at `speed`."""
    noise = random.Random(f"{host} {day}")
    devices = [{"id": f"cuda:{card}", "backend": "cuda", "kind": "gpu", "driver": "570.86",
                "name": "NVIDIA H100 80GB HBM3", "uuid": f"{host}-{card}",
                "conditions": {"link": {"generation": 5, "width": 16}, "nvlinks_up": 18,
                               **(conditions if card else {})}} for card in range(2)]
    results = [{"device": f"cuda:{card}", "benchmark": name, "params": params, "headline": True,
                "status": "ok", "unit": unit, "better": "higher",
                "value": round(value * (speed if card and params is PINNED else 1)
                               * (0.998 + 0.004 * noise.random()), 2)}
               for card in range(2) for name, params, unit, value in FIGURES]
    return {"format": "gpubench", "version": 1, "profile": "quick", "host": {"name": host},
            "time": f"2026-01-{day:02}T10:00:00Z", "devices": devices, "results": results}


def write_inputs(folder: Path) -> None:
    runs = {f"{side}/n{i}": node(f"n{i}", day) for side, day in [("old", 1), ("new", 2)]
            for i in range(1, 7)}
    runs["new/n2"] = node("n2", 2, 0.5, link={"generation": 5, "width": 8, "max_width": 16})
    runs["new/n3"] = node("n3", 2, xids=[79])
    runs["slow"] = node("n1", 20, 0.9)
    runs |= {f"weeks/{day}": node("n1", day, 1 if day < 19 else 0.92) for day in range(11, 27)}
    for name, run in runs.items():
        file = folder / f"{name}.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(run))


def main(program: str, update: bool) -> int:
    def output(command: str) -> str:
        run = subprocess.run([program, *command.split()], cwd=folder, text=True,
                             capture_output=True, env={"LC_ALL": "C"})
        return f"$ gpubench {command}\n{run.stdout}{run.stderr}exit {run.returncode}\n"

    differences: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        output("baseline -o base.json --from " + " ".join(f"weeks/{i}.json" for i in range(11, 16)))
        for name, (command, formats) in COMMANDS.items():
            text = "\n".join(output(f"{command} --format {it}") for it in formats.split())
            file = EXPECTED / f"{name}.txt"
            if update:
                file.write_text(text)
            differences += difflib.unified_diff(file.read_text().splitlines(True),
                                                text.splitlines(True), str(file), "now")
    sys.stdout.writelines(differences)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), "--update" in sys.argv))
