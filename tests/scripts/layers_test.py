"""The arrows of docs/architecture.md run one way."""

import re
import unittest

from machine import ROOT

# Each may include only itself and those before it.
LAYERS = ["core", "kernels", "backends", "suites", "configs", "report/matching", "report/read",
          "report/reference", "report/findings", "report/verdict", "report/render", "cli"]


def layer_of(path: str) -> int:
    return next((i for i, it in enumerate(LAYERS) if path.startswith(it + "/")), -1)


class LayersTest(unittest.TestCase):
    def test_no_file_includes_a_later_layer(self) -> None:
        files = [it for folder in ("report", "cli") for it in (ROOT / folder).rglob("*.?pp")]
        self.assertGreater(len(files), 100)
        for file in files:
            own = str(file.relative_to(ROOT))
            for included in re.findall(r'#include "(.+)"', file.read_text()):
                self.assertLessEqual(layer_of(included), layer_of(own), f"{own}: {included}")
