"""Collects the licence texts of all that a package holds of others' work.

It asks the build which headers were compiled in and which libraries were linked or bundled, and the
package managers who owns each. So a new dependency brings its notice, or stops the packaging.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parents[2]
COMMON_LICENCES = Path("/usr/share/common-licenses")


@dataclass
class Notice:
    name: str
    origin: str
    texts: list[str]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True).stdout


def read_all(files: list[Path]) -> list[str]:
    return [file.read_text(errors="replace") for file in sorted(files) if file.is_file()]


def files_used(build: Path) -> set[Path]:
    headers = re.findall(r"^ +(.+)$", output_of("ninja", "-C", build, "-t", "deps"), re.MULTILINE)
    if not headers:
        sys.exit(f"error: ninja knows of no headers in {build}. Build it first.")
    archives = re.findall(r"(?<= )/\S+\.a\b", output_of("ninja", "-C", build, "-t", "commands"))
    bundled = (build / "bundled_libraries.txt").read_text().splitlines()
    # ccache makes paths relative.
    return {(build / name).resolve() for name in {*headers, *archives, *bundled}}


def is_ours(file: Path) -> bool:
    return file.is_relative_to(ROOT) and not file.is_relative_to(ROOT / ".deps")


def conda_texts(prefix: Path, record: dict[str, Any]) -> list[str]:
    if "GCC-exception" in record.get("license", ""):
        # GCC's packages have only the exception, and not the licence that it is an exception to.
        # The linker's package has that.
        gpl = read_all([COMMON_LICENCES / "GPL-3",
                        *Path(record["link"]["source"]).parent.glob("ld_impl*/info/**/COPYING3")])
        exception = read_all([prefix / "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION"])
        return exception + gpl[:1] if exception and gpl else []
    if record["name"] == "pugixml":
        # Its package has a README that only names the licence. The text ends the header.
        return re.findall(r"/\*\*\n \* Copyright.*?\*/",
                          (prefix / "include/pugixml.hpp").read_text(), re.DOTALL)
    return read_all(list(Path(record["link"]["source"], "info/licenses").rglob("*")))


def conda_notices(prefix: Path, unclaimed: set[Path]) -> list[Notice]:
    notices = []
    for record_file in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(record_file.read_text())
        owned = unclaimed.intersection(prefix / name for name in record["files"])
        if owned:
            unclaimed -= owned
            origin = f"{record['version']} {record['build']}, from conda-forge"
            notices.append(Notice(record["name"], origin, conda_texts(prefix, record)))
    return notices


def toolkit_notices(toolkit: Path, unclaimed: set[Path]) -> list[Notice]:
    """Of NVIDIA's own installer or Python wheels, which dpkg knows nothing of."""
    owned = {file for file in unclaimed if file.is_relative_to(toolkit)}
    texts = read_all([toolkit / "EULA.txt", toolkit / "LICENSE",
                      *toolkit.glob("*/nvidia_cuda_runtime*.dist-info/**/License.txt")])
    if not owned or not texts:
        return []
    unclaimed -= owned
    return [Notice("cuda", "from NVIDIA's toolkit", texts)]


def debian_texts(system: Path, package: str) -> list[str]:
    texts = read_all([system / "usr/share/doc" / package / "copyright"])
    # Debian refers to the long licences, which a node need not have.
    cited = set(re.findall(r"common-licenses/([\w.+-]*\w)", "".join(texts)))
    return texts + read_all([COMMON_LICENCES / licence for licence in cited])


def unpacked_notices(system: Path, unclaimed: set[Path]) -> list[Notice]:
    """Of the Debian packages that scripts/lib/cross.sh unpacked, and listed by NAME_VERSION."""
    notices = []
    for listing in (system / "contents").iterdir():
        owned = unclaimed.intersection(system / name for name in listing.read_text().splitlines())
        if owned:
            unclaimed -= owned
            name, version = unquote(listing.name).split("_")
            notices.append(Notice(name, f"{version}, from Debian", debian_texts(system, name)))
    return notices


def debian_notices(unclaimed: set[Path]) -> list[Notice]:
    if not shutil.which("dpkg-query"):
        return []
    # dpkg may know a file in /usr/lib by its older name in /lib.
    spellings = {name: file for file in unclaimed
                 for name in (str(file), re.sub("^/usr/lib", "/lib", str(file)))}
    packages = set()
    for line in output_of("dpkg-query", "--search", *spellings).splitlines():
        owners, _, name = line.partition(": ")
        if name in spellings and not owners.startswith("diversion"):
            packages.add(owners.split(", ")[0])
            unclaimed.discard(spellings[name])
    notices = []
    for package in packages:
        name = package.partition(":")[0]
        texts = debian_texts(Path("/"), name)
        version = output_of("dpkg-query", "--show", "--showformat=${Version}", package)
        notices.append(Notice(name, f"{version}, from the build system's distribution", texts))
    return notices


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a CMake build folder that has been installed")
    parser.add_argument("folder", type=Path, help="where the notices go")
    parser.add_argument("--conda", type=Path, action="append", default=[],
                        help="an environment that the build used")
    parser.add_argument("--toolkit", type=Path, help="the CUDA toolkit that the build used")
    parser.add_argument("--unpacked", type=Path, help="the Debian packages of a cross build")
    arguments = parser.parse_args()

    unclaimed = files_used(arguments.build)
    notices = [notice for prefix in arguments.conda
               for notice in conda_notices(prefix.resolve(), unclaimed)]
    if arguments.unpacked:
        notices += unpacked_notices(arguments.unpacked.resolve(), unclaimed)
    notices += debian_notices(unclaimed)
    if arguments.toolkit:
        notices += toolkit_notices(arguments.toolkit.resolve(), unclaimed)

    strays = sorted(str(file) for file in unclaimed if not is_ours(file))
    lacking = [f"{it.name} {it.origin}" for it in notices if not it.texts] + strays[:10]
    if lacking:
        print("error: the package would lack the licence texts of:", *lacking, sep="\n  ",
              file=sys.stderr)
        print("Take these from conda-forge or Debian, with their documentation. If conda's package "
              "cache was cleaned,\nremove the environment so that it is fetched again.",
              file=sys.stderr)
        return 2

    arguments.folder.mkdir(parents=True, exist_ok=True)
    for notice in notices:
        (arguments.folder / f"{notice.name}.txt").write_text(
            "\n\n".join([f"{notice.name} {notice.origin}", *notice.texts]))
    return 0


if __name__ == "__main__":
    sys.exit(main())
