"""The arrows of docs/internals/architecture.md run one way."""

import re
import unittest

from machine import ROOT

# Each may include only itself and those before it.
LAYERS = ["core", "os", "kernels", "backends", "suites", "configs", "report/matching",
          "report/read", "report/reference", "report/findings", "report/verdict", "report/render",
          "cli"]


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

    def test_only_one_layer_knows_the_operating_system(self) -> None:
        # The standard library's headers have no ".h".
        of_system = re.compile(
            r"#include <(sys/.*|csignal|(dlfcn|fcntl|fnmatch|glob|io|link|malloc|numa|poll|pthread"
            r"|sched|spawn|unistd|windows)\.h)>|#\s*(el)?if.*(WIN32|linux|unix|GLIBC)")
        for layer in set(LAYERS) - {"os"}:
            for file in (ROOT / layer).rglob("*.?pp"):
                self.assertIsNone(of_system.search(file.read_text()), file)
