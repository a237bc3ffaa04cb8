"""What scripts/run, scripts/test and scripts/package install and build on a new machine."""

import shutil
import subprocess

from machine import ROOT, MachineTest


class SetupTest(MachineTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.folder / "repo/scripts")
        toolkit = self.folder / "repo/scripts/lib/toolkit.sh"
        toolkit.write_text(toolkit.read_text().replace("/usr/local/cuda", "/nonexistent")
                           .replace("/sys/bus/pci", "/nonexistent")
                           .replace("/usr/lib/wsl", "/nonexistent"))
        self.program("bin/dpkg-query", '[[ " $MISSING " != *" $3 "* ]] && echo installed')
        self.program("bin/sudo", '[[ $1 == -* ]] || exec "$@"')
        self.program("bin/apt-get", "echo chatter")
        self.program("bin/cmake", 'echo "chatter, CUDA_HOME=$CUDA_HOME"')
        self.program("bin/ninja", "printf '%s: link\\n' bin/gpubench tests/a_test "
                                  "bin/worker manual")
        self.program("bin/ctest")
        self.program("repo/build/bin/gpubench", 'echo "$PWD: $*"; exit "${STATUS:-0}"')
        self.write("vendors/some.icd", str(self.write("libdriver.so", "")))
        self.environment["OCL_ICD_VENDORS"] = str(self.folder / "vendors")

    def script(self, name: str, *arguments: str, **env: str) -> subprocess.CompletedProcess[str]:
        self.environment.update(env)
        return self.execute(f"repo/scripts/{name}", *arguments)

    def installed(self) -> list[str]:
        return [word for call in self.calls_of("apt-get") if " install " in call
                for word in call.split(" install ")[1].split() if not word.startswith("-")]

    def add_conda(self) -> None:
        self.write("repo/.deps/cutlass/include/cute/tensor.hpp", "")
        self.program("nvcc", "echo 'Cuda compilation tools, release 12.9, V12.9.86'")
        self.program("bin/mamba", 'mkdir -p "$5/bin"; [[ $* != *cuda-nvcc* ]] || '
                                  f'ln -s "{self.folder}/nvcc" "$5/bin/"')

    def test_run_keeps_the_callers_folder_and_output(self) -> None:
        result = self.script("run", MISSING="cmake", STATUS="3")
        self.assertEqual((result.returncode, result.stdout), (3, f"{self.folder}: run all\n"))

    def test_run_builds_only_the_program(self) -> None:
        self.assertIn(": list --json", self.script("run", "list", "--json").stdout)
        self.assertRegex(self.calls_of("cmake")[-1], "--target bin/gpubench bin/worker manual$")
        self.assertEqual(self.calls_of("apt-get"), [])

    def test_run_installs_only_what_it_lacks(self) -> None:
        self.script("run", MISSING="libfmt-dev libgtest-dev pocl-opencl-icd")
        self.assertEqual(self.installed(), ["libfmt-dev"])

    def test_run_installs_pocl_when_no_registered_driver_exists(self) -> None:
        (self.folder / "libdriver.so").unlink()
        self.script("run", MISSING="pocl-opencl-icd")
        self.assertEqual(self.installed(), ["pocl-opencl-icd"])

    def test_lists_what_it_cannot_install(self) -> None:
        self.program("bin/apt-get", "exit 100")
        result = self.script("run", MISSING="cmake libfmt-dev")
        self.assertEqual(result.returncode, 2)
        self.assertIn("apt-get install cmake libfmt-dev", result.stderr)
        self.assertEqual(self.calls_of("cmake"), [])

    def test_run_takes_everything_from_conda_forge_when_apt_fails(self) -> None:
        self.add_conda()
        self.program("bin/apt-get", "exit 100")
        (self.folder / "libdriver.so").unlink()
        self.program("bin/cmake", 'echo "$CMAKE_TOOLCHAIN_FILE"')
        for _ in range(2):
            result = self.script("run", MISSING="cmake")
            self.assertEqual(result.returncode, 0)
            self.assertIn("CondaToolchain.cmake", result.stderr)
        tools, compilers, pocl = self.calls_of("mamba")
        self.assertIn("ninja", tools)
        self.assertNotIn("nvcc", compilers)
        self.assertIn("pocl", pocl)

    def test_run_fetches_no_toolkit_without_an_nvidia_card(self) -> None:
        self.add_conda()
        self.assertEqual(self.script("run").returncode, 0)
        self.assertEqual(self.calls_of("mamba"), [])

    def test_run_replaces_an_old_toolkit_once(self) -> None:
        self.add_conda()
        self.program("bin/nvidia-smi")
        self.program("bin/nvcc", "echo 'Cuda compilation tools, release 11.8, V11.8.89'")
        for _ in range(2):
            self.assertIn(f"CUDA_HOME={self.folder}/repo/.deps/cuda12", self.script("run").stderr)
        self.assertEqual(len(self.calls_of("mamba")), 1)

    def test_a_toolkit_brings_the_headers_of_cutlass(self) -> None:
        self.add_conda()
        shutil.rmtree(self.folder / "repo/.deps/cutlass")
        self.program("bin/nvidia-smi")
        self.script("run")
        self.assertIn("cutlass=4", self.calls_of("mamba")[-1])

    def test_run_says_how_to_get_a_toolkit_and_goes_on(self) -> None:
        self.program("bin/nvidia-smi")
        result = self.script("run")
        self.assertEqual(result.returncode, 0)
        self.assertIn("install micromamba", result.stderr)

    def test_tests_need_pocl_and_are_strict_in_ci(self) -> None:
        result = self.script("test", MISSING="pocl-opencl-icd", CI="true")
        self.assertEqual(self.installed(), ["pocl-opencl-icd"])
        self.assertIn("-DGPUBENCH_WERROR=ON", self.calls_of("cmake")[0])
        self.assertIn("its tests are left out", result.stderr)

    def test_tests_take_oclgrind_only_where_it_is_offered(self) -> None:
        result = self.script("test", MISSING="oclgrind")
        self.assertEqual((result.returncode, self.installed()), (0, []))
        self.assertIn("will not be checked for races", result.stderr)
        self.program("bin/apt-cache", '[[ $2 == oclgrind ]] && echo "Candidate: 21.10-2"')
        self.script("test")
        self.assertEqual(self.installed(), ["oclgrind"])

    def test_a_failed_test_fails_the_script(self) -> None:
        self.program("bin/ctest", "exit 8")
        self.assertEqual(self.script("test").returncode, 8)

    def package(self, *arguments: str, glibc: str = "2.28",
                machine: str = "x86_64") -> subprocess.CompletedProcess[str]:
        for name in ("find", "id", "mv", "sort", "stat"):
            if not (self.folder / "bin" / name).exists():
                (self.folder / "bin" / name).symlink_to(str(shutil.which(name)))
        (self.folder / "bin/uname").unlink()
        self.program("bin/uname", f"echo {machine}")
        self.program("bin/cmake", '[[ $1 != --install ]] || '
                                  '{ mkdir -p "$4"/{bin,lib}; echo >"$4/bin/gpubench"; }')
        self.program("bin/readelf", f"printf 'Name: GLIBC_%s  Flags: none\\n' 2.3.4 {glibc} 2.9")
        self.program("bin/python3", 'exit "${NOTICES:-0}"')
        self.write("repo/.deps/toolchain/debian/contents/libfccp-dev_0.0+git20160525~9bf299c-2",
                   ".")
        for kind in ("portable", "opencl", "cuda12", "aarch64"):
            self.write(f"repo/build/package-{kind}/CMakeCache.txt",
                       "CMAKE_PROJECT_VERSION:STATIC=1.2\n")
        return self.script("package", *arguments)

    def test_package_fetches_the_portable_toolchain_once(self) -> None:
        self.add_conda()
        for _ in range(2):
            self.assertEqual(self.package().stdout,
                             f"{self.folder}/repo/dist/gpubench-1.2-cuda12-linux-x86_64.tar.gz\n")
        [call] = self.calls_of("mamba")
        self.assertIn("sysroot_linux-64=2.28", call)
        self.assertIn("--preset portable", self.calls_of("cmake")[0])

    def test_package_refuses_a_portable_archive_that_needs_a_new_glibc(self) -> None:
        self.add_conda()
        self.assertIn("needs glibc 2.34, and must run on 2.28", self.package(glibc="2.34").stderr)
        self.assertFalse((self.folder / "repo/dist").exists())
        self.assertEqual(self.package("--system", glibc="2.34").returncode, 0)

    def test_package_for_arm_fetches_its_toolchain_once(self) -> None:
        self.add_conda()
        self.program("bin/apt-get", '[[ $* != *download* ]] || echo >library_1_arm64.deb')
        self.program("bin/dpkg-deb", 'mkdir -p "$3/usr/lib/arm/cmake/CLBlast"; '
                                     'echo >"$3/usr/lib/arm/cmake/CLBlast/a.cmake"')
        self.write("repo/.deps/toolchain-aarch64/cudart/wheel/nvidia/cuda_runtime/lib/a", "")
        for arguments in (["--arch", "aarch64", "-DA=1"], ["-DA=1", "--arch=arm64"]):
            self.assertRegex(self.package(*arguments, glibc="2.34").stdout,
                             "/dist/gpubench-1.2-cuda12-linux-aarch64.tar.gz\n")
        [call] = self.calls_of("mamba")
        self.assertIn("gxx_linux-aarch64", call)
        self.assertRegex(self.calls_of("cmake")[0], "--preset aarch64 .* -DA=1$")
        self.assertIn("must run on 2.34", self.package("--arch", "aarch64", glibc="2.36").stderr)

    def test_package_on_arm_needs_no_cross_compiler(self) -> None:
        self.add_conda()
        result = self.package("--arch", "aarch64", machine="aarch64", glibc="2.39")
        self.assertIn("-cuda12-linux-aarch64.tar.gz", result.stdout)
        self.assertIn("--preset package", self.calls_of("cmake")[0])
        self.assertNotIn("gxx_linux", self.calls.read_text())

    def test_package_says_why_it_cannot_build_for_an_architecture(self) -> None:
        for arguments, machine, cause in (
                (["--arch"], "x86_64", "takes x86_64 or aarch64"),
                (["--arch", "riscv64"], "x86_64", "not 'riscv64'"),
                (["--arch", "x86_64"], "aarch64", "cannot be built on aarch64"),
                (["--arch", "aarch64", "--system"], "x86_64", "--system builds for this machine"),
                (["--arch", "aarch64"], "x86_64", "Install micromamba")):
            result = self.package(*arguments, machine=machine)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)
        self.assertEqual(self.calls_of("cmake"), [])

    def test_package_without_conda_says_what_nodes_need(self) -> None:
        result = self.package(glibc="2.36")
        self.assertIn("-opencl-", result.stdout)
        self.assertIn("needs glibc 2.36 or newer", result.stderr)

    def test_package_stops_without_its_notices(self) -> None:
        self.environment["NOTICES"] = "2"
        self.assertEqual(self.package().returncode, 2)
        self.assertFalse((self.folder / "repo/dist").exists())
