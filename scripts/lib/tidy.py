"""Runs clang-tidy on the translation units of CMake build folders, several at a time.

It takes unity units as they are, because most of clang-tidy's time goes on shared headers.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]

# The analyzer spends most of its default of 225000 steps for each function inside libraries.
ANALYZER_LIMIT = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=12000"]


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]
    directory: str

    @property
    def is_test(self) -> bool:
        return any(source.is_relative_to(ROOT / "tests") for source in self.sources)


def sources_of(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    return [Path(name).resolve() for name in names]


def parsing_flags(command: str) -> list[str]:
    """Only the flags that decide what the code means, since clang rejects some of GCC's others."""
    flags = []
    words = iter(shlex.split(command))
    for word in words:
        if word in ("-isystem", "-iquote", "-include", "-I", "-x"):
            flags += [word, next(words)]
        elif word.startswith(("-D", "-U", "-I", "-std=")):
            flags.append(word)
    return flags


def units_of(folders: list[Path], wanted: str) -> Iterator[Unit]:
    """Each wanted source once, though the tests compile some of them a second time."""
    seen: set[Path] = set()
    for folder in folders:
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            sources = [
                source
                for source in sources_of(Path(entry["file"]))
                if source not in seen
                and source.is_relative_to(ROOT)
                and not source.is_relative_to(folder.resolve())
                and re.search(wanted, str(source.relative_to(ROOT)))
            ]
            seen.update(sources)
            if sources:
                yield Unit(sources, parsing_flags(entry["command"]), entry["directory"])


def mirror_of(folder: Path, scratch: Path) -> Path:
    """A folder under `scratch` to which the same .clang-tidy files apply."""
    mirror = scratch / folder.relative_to(ROOT)
    mirror.mkdir(parents=True, exist_ok=True)
    return mirror


def mirror_settings(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    for settings in [ROOT / ".clang-tidy", *(ROOT / "tests").rglob(".clang-tidy")]:
        shutil.copy(settings, mirror_of(settings.parent, scratch))


def tidy(program: str, unit: Unit, scratch: Path) -> bool:
    name = str(unit.sources[0].relative_to(ROOT))
    main = unit.sources[0]
    if len(unit.sources) > 1:
        # The static analyzer enters included sources only from a file with this name.
        main = mirror_of(main.parent, scratch) / f"UnifiedSource-{main.stem}.cpp"
        main.write_text("".join(f'#include "{source}"\n' for source in unit.sources))
    # The branches in GoogleTest's macros would take the analyzer longer than all the other code.
    options = ["--checks=-clang-analyzer-*"] if unit.is_test else []
    start = time.monotonic()
    result = subprocess.run(
        [program, "--quiet", *options, str(main),
         "--", *unit.flags, "-w", *ANALYZER_LIMIT],
        cwd=unit.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    report = f"{time.monotonic() - start:4.0f} s  {name} and {len(unit.sources) - 1} more\n"
    print(report + (result.stdout if result.returncode else ""), end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--filter", default=".", help="a regular expression for paths")
    parser.add_argument("--program", default="clang-tidy-19")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()

    scratch = arguments.folders[0].resolve() / "tidy"
    mirror_settings(scratch)
    # Largest first, so that no core is left alone with a long one at the end.
    units = sorted(units_of(arguments.folders, arguments.filter),
                   key=lambda unit: -sum(source.stat().st_size for source in unit.sources))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda unit: tidy(arguments.program, unit, scratch), units))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
