"""Which sources scripts/lint gives to clang-tidy. One that it drops would pass unseen."""

import json
import sys

from machine import ROOT, MachineTest


class TidyTest(MachineTest):
    def setUp(self) -> None:
        super().setUp()
        units, text = ROOT / "core/units.cpp", ROOT / "core/text.cpp"
        unity = self.write("Unity/unity_0_cxx.cxx", f'#include "{units}"\n\n#include "{text}"\n')
        entries = [("c++ -DA -fgcc-only -isystem /b", unity), ("c++", units),
                   ("c++", ROOT / "core/result.cpp"), ("c++", self.folder / "a_embedded.cpp")]
        self.write("compile_commands.json", json.dumps(
            [{"directory": "/", "command": command, "file": str(file)}
             for command, file in entries]))
        self.program("bin/clang-tidy-19", '[[ $2 != */result.cpp ]] || { echo fault; exit 1; }')

    def tidy(self, *options: str) -> tuple[int, str]:
        result = self.execute(sys.executable, str(ROOT / "scripts/lib/tidy.py"), ".", *options)
        return result.returncode, result.stdout

    def test_checks_each_of_our_sources_once_and_reports_faults(self) -> None:
        status, output = self.tidy()
        self.assertEqual(status, 1)
        self.assertIn("fault", output)
        self.assertEqual(len(self.calls_of("clang-tidy-19")), 2)
        (unified,) = self.folder.glob("tidy/core/UnifiedSource*")
        self.assertRegex(unified.read_text(), "units.cpp.*\n.*text.cpp")
        self.assertTrue((self.folder / "tidy/tests/support/cuda/.clang-tidy").exists())

    def test_filter_picks_a_source_out_of_its_unit(self) -> None:
        self.assertEqual(self.tidy("--filter", "^core/text")[0], 0)
        (call,) = self.calls_of("clang-tidy-19")
        self.assertIn(f"{ROOT}/core/text.cpp -- -DA -isystem /b -w", call)
