"""The Slurm prolog, over a made-up gpubench that records which cards it was left."""

import shutil

from machine import ROOT, MachineTest


class PrologTest(MachineTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(ROOT / "configs/cluster/prolog", self.folder / "prolog")
        self.write("prolog.conf", f'PATH="{self.folder}/bin" reports=reports\n')
        self.program("bin/gpubench", "env >seen")
        self.environment["SLURMD_NODENAME"] = "node01"

    def variables_for(self, **from_slurm: str) -> dict[str, str]:
        self.environment |= from_slurm
        self.assertEqual(self.execute("bash", "prolog").returncode, 0)
        lines = (self.folder / "seen").read_text().splitlines()
        return {line.split("=")[0]: line.split("=", 1)[1] for line in lines}

    def test_amd_cards_are_filtered_once(self) -> None:
        seen = self.variables_for(SLURM_JOB_GPUS="4,5", ROCR_VISIBLE_DEVICES="4,5",
                                  GPU_DEVICE_ORDINAL="4,5")
        self.assertEqual(seen["ROCR_VISIBLE_DEVICES"], "4,5")
        self.assertNotIn("GPU_DEVICE_ORDINAL", seen)

    def test_cuda_counts_cards_as_slurm_does(self) -> None:
        seen = self.variables_for(SLURM_JOB_GPUS="2", CUDA_VISIBLE_DEVICES="MIG-ab")
        self.assertEqual(seen["CUDA_DEVICE_ORDER"], "PCI_BUS_ID")
        self.assertEqual(seen["CUDA_VISIBLE_DEVICES"], "MIG-ab")

    def test_other_jobs_cards_are_left_alone_where_slurm_sets_no_variable(self) -> None:
        seen = self.variables_for(SLURM_JOB_GPUS="6,7")
        self.assertEqual(seen["CUDA_VISIBLE_DEVICES"], "6,7")
        self.assertEqual(seen["ROCR_VISIBLE_DEVICES"], "6,7")

    def drains(self, gpubench: str, settings: str = "") -> bool:
        self.write("prolog.conf", f'PATH="{self.folder}/bin" reports=reports\n{settings}\n')
        self.program("bin/gpubench", gpubench)
        for program in "scontrol", "logger":
            self.program(f"bin/{program}")
        self.calls.write_text("")
        self.environment["SLURM_JOB_GPUS"] = "0,1,5"
        status = self.execute("bash", "prolog").returncode
        self.assertEqual(status, len(self.calls_of("scontrol")))
        return status != 0

    def test_drains_on_a_problem_or_a_hang_even_with_nowhere_to_save(self) -> None:
        failing = "echo FAIL; echo '  ! Too hot. Cool it.'; exit"
        self.assertFalse(self.drains("echo PASS"))
        self.assertIn("--expect 3 x GPU", self.calls_of("gpubench")[0])
        self.assertTrue(self.drains(failing + " 1", "reports=/dev/null/reports"))
        self.assertIn("gpubench: Too hot", self.calls_of("scontrol")[0])
        self.assertTrue(self.drains(failing + " 2"), "the disk is full")
        self.assertTrue(self.drains("exec sleep 9", "seconds=1"))

    def test_drains_for_lacking_evidence_only_where_the_site_asks(self) -> None:
        self.assertFalse(self.drains("exit 4"))
        self.assertTrue(self.drains("exit 4", "inconclusive=drain"))

    def test_a_mistake_in_the_settings_never_drains(self) -> None:
        for settings in "options=(--expect", "exit 1", "seconds=soon", "gpubench=/gone":
            self.assertFalse(self.drains("exit 1", settings), settings)
        self.assertFalse(self.drains("exit 2", "options=(--expct nvlink)"))
        self.assertFalse(self.drains("exit 4", "set -euo pipefail"))
