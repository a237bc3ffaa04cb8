"""The package for Windows under Wine, on the host's PoCL and on the CUDA stand-in."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path
from zipfile import ZipFile

BUILD = Path(__file__).resolve().parents[2] / "build"
FOLDER = Path.cwd() / "試験 папка"
WHEEL = os.environ.get("GPUBENCH_WHEEL", "")
TINY = ["--profile", "sanitize"]
ON_CPU = ["--device", "cpu", *TINY]
FAULT_LAYER = str(BUILD / "tests/end_to_end/libfault_layer.so")

full_only = unittest.skipUnless(WHEEL, "it is slow")


def setUpModule() -> None:
    with ZipFile(os.environ["GPUBENCH_ZIP"]) as package:
        package.extractall(FOLDER)
    next(FOLDER.iterdir()).rename(FOLDER / "plain")
    shutil.copytree(FOLDER / "plain/bin", FOLDER / "standin/bin")
    shutil.copy(BUILD / "package-windows/tests/windows/cudart64_12.dll", FOLDER / "standin/bin")
    os.chdir(FOLDER)


def wine(*words: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["wine", *words], env=os.environ | variables, capture_output=True,
                          stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace", timeout=900)


def gpubench(*words: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return wine("plain/bin/gpubench.exe", *words, **variables)


def on_standin(*words: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return wine("standin/bin/gpubench.exe", *words, **variables)


def statuses(file: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for result in json.loads(Path(file).read_text())["results"]:
        found.setdefault(result["benchmark"], set()).add(result["status"])
    return found


def workers() -> list[str]:
    listed = subprocess.run(["pgrep", "--full", f"{FOLDER.name}.*gpubench-opencl"],
                            stdout=subprocess.PIPE, text=True)
    return listed.stdout.split()


class WineTest(unittest.TestCase):
    def expect(self, exit: int, outcome: subprocess.CompletedProcess[str]) -> str:
        self.assertEqual(outcome.returncode, exit, outcome.stdout + outcome.stderr)
        return outcome.stdout + outcome.stderr

    def test_results_pass_between_the_systems_with_names_in_any_script(self) -> None:
        cases = ["transfer.h2d", "memory.read", *ON_CPU]
        self.expect(0, gpubench("run", *cases, "--host", "機械", "-o", "結果-%h.json"))
        self.assertEqual(statuses("結果-機械.json"), {"transfer.h2d": {"ok"}, "memory.read": {"ok"}})
        native = str(BUILD / "bin/gpubench")
        subprocess.run([native, "run", *cases, "--host", "linux", "-o", "結果-linux.json"],
                       capture_output=True, check=True)
        for file in ("結果-機械.json", "結果-linux.json"):
            self.assertEqual(
                self.expect(0, gpubench("report", file, "--format", "csv")),
                subprocess.check_output([native, "report", file, "--format", "csv"], text=True))
        # As typed in cmd, which leaves the pattern to the program.
        self.assertIn("機械", self.expect(
            0, wine("cmd", "/c", r"plain\bin\gpubench.exe", "compare", "結果-*.json")))

    def test_reads_what_powershell_and_excel_save(self) -> None:
        text = "benchmark,device,value,unit\r\ntransfer.h2d,Carte déjà réglée,12.5,GB/s\r\n"
        for encoding in ("utf-16", "cp1252"):
            Path("sheet.csv").write_text(text, encoding=encoding)
            self.assertIn("déjà réglée", self.expect(0, gpubench("report", "sheet.csv")))

    def test_a_crash_or_a_hang_costs_one_case(self) -> None:
        for fault, status in (("crash_copy", "crashed"), ("hang_copy", "timeout")):
            self.expect(1, gpubench("run", "transfer.d2d", "launch.latency", *ON_CPU, "--set",
                                    "engine=copy", "--timeout", "5", "-o", "faulty.json",
                                    OPENCL_LAYERS=FAULT_LAYER, GPUBENCH_FAULTS=fault))
            self.assertEqual(statuses("faulty.json"),
                             {"transfer.d2d": {status}, "launch.latency": {"ok"}})

    def test_ctrl_c_saves_and_no_worker_outlives_the_program(self) -> None:
        hanging = {"OPENCL_LAYERS": FAULT_LAYER, "GPUBENCH_FAULTS": "hang_copy"}
        for ending in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen(
                    ["wine", "plain/bin/gpubench.exe", "run", "transfer.h2d", "transfer.d2d",
                     *ON_CPU, "--set", "engine=copy", "-o", "cut.json"], text=True,
                    env=os.environ | hanging, stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT) as program:
                self.assertTrue(any("hanging" in line for line in program.stdout or []))
                self.assertTrue(workers())
                program.send_signal(ending)
                exit = program.wait(60)
            if ending == signal.SIGINT:
                self.assertEqual((exit, statuses("cut.json")["transfer.h2d"]), (130, {"ok"}))
            deadline = time.monotonic() + 30
            while workers() and time.monotonic() < deadline:
                time.sleep(0.1)
            self.assertEqual(workers(), [])

    def test_the_cuda_worker_runs_kernels_from_its_fatbin(self) -> None:
        cases = ["transfer.h2d", "memory.read", "collective.all_reduce"]
        self.expect(0, on_standin("run", *cases, "--device", "cuda:0", "--device", "cuda:1", *TINY,
                                  "-o", "cuda.json"))
        found = statuses("cuda.json")
        self.assertEqual([name for name in cases if "ok" in found[name]], cases)
        self.assertIn("wddm", json.loads(Path("cuda.json").read_text())["devices"][0]["features"])

    def test_doctor_knows_the_faults_of_windows(self) -> None:
        key = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
        wine("reg", "add", key, "/v", r"C:\gone\amdocl64.dll", "/t", "REG_DWORD", "/d", "0")
        self.addCleanup(wine, "reg", "delete", key, "/f")
        Path("toolkit/bin").mkdir(parents=True)
        Path("toolkit/bin/cublasLt64_11.dll").touch()
        said = " ".join(self.expect(1, on_standin(
            "doctor", CUDA_PATH="Z:" + str(FOLDER / "toolkit"),
            STANDIN_CUDA_IMAGE_ERROR="209")).split())
        for sign in ("amdocl64.dll: No such file (error 126)", "cublasLt64_11.dll",
                     "cublasLt64_13.dll", "no machine code"):
            self.assertIn(sign, said)

    def test_a_result_is_kept_when_its_file_is_held_open(self) -> None:
        # cmd holds the file for as long as the command runs.
        said = self.expect(2, wine("cmd", "/c", r"plain\bin\gpubench.exe run memory.read "
                                   "--device cpu --profile sanitize -o held.csv >held.csv"))
        [aside] = Path().glob("held.*.csv")
        self.assertIn(aside.name, said)
        self.assertIn("memory.read", aside.read_text())

    def test_network_says_that_it_needs_linux(self) -> None:
        self.assertIn("needs Linux", self.expect(2, gpubench("network")))

    @full_only
    def test_the_catalogue_runs_on_both_workers(self) -> None:
        for run, device in ((gpubench, "cpu"), (on_standin, "cuda:0")):
            self.expect(0, run("run", "all", "--device", device, *TINY, "-o", "all.json"))
            self.assertGreater(sum("ok" in it for it in statuses("all.json").values()), 25)

    @full_only
    def test_the_other_commands_work(self) -> None:
        cases = ["memory.read", "--device", "cpu", "--profile", "quick"]
        for name in "abc":
            self.expect(0, gpubench("run", *cases, "--host", name, "-o", "node-%h.json"))
        for words in (["devices"], ["list"], ["reference"], ["health", "--device", "cpu"],
                      ["fleet", "node-*.json"], ["history", "node-a.json"], ["topology"],
                      ["baseline", *cases, "-o", "base.json"], ["check", "base.json"],
                      ["report", "node-a.json", "-o", "page.html", "--charts", "图"]):
            outcome = gpubench(*words)
            self.assertIn(outcome.returncode, (0, 1, 4), outcome.stderr)
            self.assertTrue(outcome.stdout, words)

    @full_only
    def test_the_wheel_has_the_programs_of_the_zip(self) -> None:
        with ZipFile(WHEEL) as wheel:
            scripts = {Path(it).name for it in wheel.namelist() if ".data/scripts/" in it}
        self.assertEqual(scripts, set(os.listdir("plain/bin")))


if __name__ == "__main__":
    unittest.main()
