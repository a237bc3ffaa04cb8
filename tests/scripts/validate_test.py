"""The package's validation script, over made-up versions of gpubench and of its peers."""

import json
import re
import shutil
import sys
import tarfile
from typing import Any

from machine import ROOT, MachineTest

SOURCE = ROOT / "scripts/validation"

# In this PyTorch, every operation takes 1 ms.
TORCH = """
import os
import sys
from unittest.mock import MagicMock

torch = sys.modules["torch"] = MagicMock(__version__="0")
clock = [0]

def operation(*arguments, **options):
    clock[0] += 1

def set_device(device):
    with open(os.environ["CALLS"], "a") as calls:
        print("torch", file=calls)

torch.mm = torch._scaled_mm = torch._int_mm = operation
torch.empty_like().copy_ = torch.randint().copy_ = operation
torch.cuda.set_device = set_device

class Event:
    def __init__(self, enable_timing):
        pass
    def synchronize(self):
        pass
    def record(self):
        self.time = clock[0]
    def elapsed_time(self, end):
        return end.time - self.time

torch.cuda.Event = Event
"""


def headline(benchmark: str, value: float, **params: object) -> dict[str, Any]:
    return {"device": "cuda:0", "benchmark": benchmark, "params": params, "headline": True,
            "status": "ok", "unit": "", "value": value}


class ValidateTest(MachineTest):
    def setUp(self) -> None:
        super().setUp()
        self.program("package/bin/gpubench",
                     'if [[ $1 == devices ]]; then echo cuda:0; exit; fi\n'
                     'count=$(grep -c "^gpubench run" "$CALLS")\n'
                     'cat "results$((count % 2))" >"${!#}"\n'
                     '[[ $1 != "$FAILING" ]]')
        for file in SOURCE.glob("*.py"):
            self.write(f"package/share/gpubench/{file.name}", file.read_text())
        shutil.copy(SOURCE / "validate", self.folder / "package")
        (self.folder / "bin/python3").symlink_to(sys.executable)
        self.environment.update(PYTHONPATH=str(self.folder), CUDA_HOME=str(self.folder))
        self.write("torch.py", "raise ImportError")
        self.give_results([], [])

    def give_results(self, *by_turns: list[dict[str, Any]]) -> None:
        for turn, results in enumerate(by_turns):
            self.write(f"results{turn}", json.dumps({"results": results}))

    def validate(self, *arguments: str) -> tuple[int, str]:
        status = self.execute("package/validate", *arguments).returncode
        (file,) = self.folder.glob("gpubench-validation-*.tar.gz")
        with tarfile.open(file) as archive:
            self.assertIn("results.json", [name.split("/")[-1] for name in archive.getnames()])
            summary = archive.extractfile(file.name.removesuffix(".tar.gz") + "/summary.txt")
            assert summary
            return status, summary.read().decode()

    def test_missing_tools_are_no_failure(self) -> None:
        status, summary = self.validate()
        self.assertEqual(status, 0)
        self.assertRegex(summary, "pytorch +left out: PyTorch is not installed")
        self.assertRegex(summary, "sanitizer +left out")

    def test_goes_on_past_a_failure(self) -> None:
        self.environment["FAILING"] = "run"
        self.program("bin/compute-sanitizer")
        status, summary = self.validate("cuda:1")
        self.assertEqual(status, 1)
        self.assertRegex(summary, "(?s)run-all +FAILED.*sanitizer +ok")
        self.assertRegex(self.calls_of("compute-sanitizer")[0],
                         "--target-processes all .* --device cuda:1")

    def test_ratios_count_bytes_and_operations_as_gpubench_does(self) -> None:
        self.write("torch.py", TORCH)
        cube = dict.fromkeys("mnk", 1000)
        results = [
            headline("transfer.h2d", 50, engine="copy", host_memory="pinned", bytes=50_000_000),
            headline("transfer.h2d", 9, engine="copy", host_memory="pageable", bytes=50_000_000),
            headline("transfer.d2d", 2000, engine="copy", bytes=10**9),
            headline("gemm.square", 1000, impl="cublaslt", type="fp8", **cube),
            headline("gemm.square", 1800, impl="cublaslt", type="bf16", **cube)]
        self.give_results(results, results)
        status, summary = self.validate()
        self.assertEqual(re.findall(r"([\d.]+)x PyTorch .*, (\w+)", summary),
                         [("1.000", "meets"), ("1.000", "meets"), ("0.900", "below")])
        self.assertRegex(summary, r"fp8 +0.500x PyTorch \(once")
        self.assertEqual(status, 1)

    def test_noise_is_no_miss_and_each_side_goes_first_equally_often(self) -> None:
        self.write("torch.py", TORCH)
        self.give_results(*([headline("transfer.d2d", value, engine="copy", bytes=10**9)]
                            for value in (2040, 1880)))
        status, summary = self.validate()
        self.assertIn("0.979x PyTorch (0.937 to 1.023 in 10 turns), within the noise", summary)
        self.assertEqual(status, 0)
        order = "".join(line[0] for line in self.calls.read_text().splitlines())
        self.assertEqual(order, "gg" + "gttg" * 5)

    def test_only_an_h100_sxm_is_held_to_its_targets(self) -> None:
        self.assertRegex(self.validate()[1], "targets +left out")
        next(self.folder.glob("*.tar.gz")).unlink()
        run = {"devices": [{"name": "NVIDIA H100 80GB HBM3"}], "results": [
            headline("memory.read", 3131), headline("gemm.burst", 711_000, type="bf16"),
            headline("gemm.burst", 800_000, type="fp16")]}
        for turn in range(2):
            self.write(f"results{turn}", json.dumps(run))
        status, summary = self.validate()
        self.assertEqual(re.findall(r"([\d.]+)x the target", summary), ["1.010", "0.900", "0.000"])
        self.assertRegex(summary, "targets +FAILED")
        self.assertEqual(status, 1)

    def test_a_sanitizer_that_cannot_watch_the_device_is_left_out(self) -> None:
        self.program("bin/compute-sanitizer",
                     'echo "========= Error: Device not supported. Please refer to ..."; exit 1')
        status, summary = self.validate()
        self.assertEqual(status, 0)
        self.assertRegex(summary, "sanitizer +left out: compute-sanitizer does not support")

    def test_a_sanitizer_that_finds_a_bug_fails(self) -> None:
        self.program("bin/compute-sanitizer", 'echo "========= Invalid __global__ read"; exit 1')
        status, summary = self.validate()
        self.assertEqual(status, 1)
        self.assertRegex(summary, "sanitizer +FAILED")

    def test_the_limits_leave_time_to_write_the_archive(self) -> None:
        limits = re.findall(r"(?:\bstep [a-z-]+ |then limit=)(\d+)",
                            (SOURCE / "validate").read_text())
        self.assertEqual(len(limits), 6)
        self.assertLess(sum(int(limit) + 4 for limit in limits), 8 * 60 - 10)
