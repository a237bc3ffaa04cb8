"""Compiles every GPU kernel for AMD's cards with clang, and reads the loops that set a figure.

Usage: amd_test.py CLANG TARGET
"""

import re
import subprocess
import sys
import unittest
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parents[1] / "kernels"
CLANG, TARGET = sys.argv[1:3]
IS_INSTINCT = TARGET.startswith("gfx9")

# A third of what `health` gives a case. Each takes about a second, so load does not matter.
SECONDS = 20

MATRIX_TYPES = {"gfx90a": "fp64 fp16 bf16", "gfx942": "fp64 fp16 bf16 fp8 int8",
                "gfx1100": "fp16 bf16 int8", "gfx1201": "fp16 bf16 fp8 int8"}[TARGET].split()
MATRIX = r"v_mfma|v_wmma"
PARAMETERS = {
    "chains": [f"real={it} CHAINS=8" for it in ("double", "float", "half2", "uint")],
    "exchange": ["WARP_EXCHANGE"],
    "gemm": ["real=float ROWS=128 COLUMNS=128 DEPTH=8 ASYNC=0 EDGES=0",
             "real=double ROWS=64 COLUMNS=64 DEPTH=16 ASYNC=0 EDGES=1"],
    "intensity": ["real=float4 CHAINS=2"],
    "projection": ["real=float"],
    "stream": ["ACCESSES=4 STREAMING=1"],
    "tile": ["real=half", "real=uint"],
}


@cache
def compiled(file, parameters):
    source = "\n".join(it.read_text() for it in (
        HERE / "amd_builtins.cl", KERNELS / "opencl/dialect.cl", KERNELS / file))
    done = subprocess.run(
        [CLANG, "-x", "cl", "-cl-std=CL2.0", "-nogpulib", "-target", "amdgcn-amd-amdhsa",
         f"-mcpu={TARGET}", "-O3", "-w", "-S", "-o", "-", "-",
         *(f"-D{it}" for it in parameters.split())],
        input=source, capture_output=True, text=True, timeout=SECONDS)
    assert done.returncode == 0, f"{file} {parameters}: {done.stderr}"
    return done.stdout


def loop_with(pattern, listing, kernel):
    """The instructions of the kernel's shortest loop that has the pattern."""
    body = listing[listing.index(f"\n{kernel}:"):]
    body = body[:body.index(".Lfunc_end")]
    loops = []
    for branch in re.finditer(r"s_c?branch\w* (\.LBB\w+)", body):
        start = body.index(f"\n{branch[1]}:")
        loops.append(re.findall(r"^\t([a-z]\w+)", body[start:branch.end()], re.MULTILINE))
    return min((it for it in loops if count(pattern, it)), key=len)


def count(pattern, instructions):
    return sum(1 for it in instructions if re.match(pattern, it))


def spills(listing, kernel):
    return int(re.search(rf"\.set {kernel}\.private_seg_size, (\d+)", listing)[1])


class AmdKernels(unittest.TestCase):
    def test_every_portable_kernel_compiles_in_time(self):
        for file in sorted((KERNELS / "portable").glob("*.cl")):
            for parameters in PARAMETERS.get(file.stem, [""]):
                with self.subTest(file=file.name, parameters=parameters):
                    self.assertIn(".amdhsa_kernel", compiled(f"portable/{file.name}", parameters))

    def test_the_peak_loop_is_its_sixteen_instructions_and_little_else(self):
        for name in MATRIX_TYPES:
            with self.subTest(name):
                listing = compiled("opencl/matrix_cores.cl", f"TYPE={name}")
                loop = loop_with(MATRIX, listing, "multiply_fragments")
                self.assertEqual(count(MATRIX, loop), 16)
                self.assertEqual(count("v_", loop), 16)
                self.assertLessEqual(len(loop) - count("s_nop|s_delay|s_wait", loop), 16 + 4)

    def test_the_gemm_keeps_its_sums_in_registers_and_moves_16_bytes_at_a_time(self):
        for parameters in ("TYPE=fp16 ROWS=128", "TYPE=bf16 ROWS=256"):
            with self.subTest(parameters):
                listing = compiled("opencl/matrix_cores.cl", parameters)
                loop = loop_with(MATRIX, listing, "gemm")
                products = count(MATRIX, loop)
                self.assertLessEqual(count("v_", loop) - products, 14)
                self.assertEqual(spills(listing, "gemm"), 0)
                self.assertEqual(products, int(parameters[-3:]) // (4 if IS_INSTINCT else 8))
                self.assertEqual(count("v_accvgpr", loop), 0)
                self.assertEqual(count("ds_", loop), count(r"ds_\w+_b128", loop))
                self.assertEqual(count("global_", loop), count("global_load_(dwordx4|b128)", loop))

    def test_the_chains_keep_every_multiply_add(self):
        listing = compiled("portable/chains.cl", "real=uint CHAINS=8")
        multiply = "v_mul_lo_u32|v_mad_(co_)?u64_u32"
        self.assertEqual(count(multiply, loop_with(multiply, listing, "run_chains")), 512)
        if IS_INSTINCT:  # Only the packed instruction reaches the fp32 peak.
            listing = compiled("portable/chains.cl", "real=float CHAINS=8")
            self.assertEqual(count("v_pk_fma_f32", loop_with("v_", listing, "run_chains")), 256)


unittest.main(argv=sys.argv[:1])
