"""Packs an installed tree as a wheel, and is pip's way to scripts/package (PEP 517).

The wheel has no Python in it. Its bin/ goes where pip puts commands, and the rest under the
environment's prefix, so the programs find their libraries just as they do in the archive.
"""

import base64
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

METADATA = """\
Metadata-Version: 2.1
Name: gpubench-cli
Version: {version}
Summary: Benchmarks and health checks for GPUs and FPGAs, through CUDA and OpenCL
Provides-Extra: cuda
Requires-Dist: nvidia-cublas-cu12; extra == "cuda"
Requires-Dist: nvidia-nccl-cu12; sys_platform == "linux" and extra == "cuda"
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: gpubench\nRoot-Is-Purelib: false\nTag: {tag}\n"


def pack(tree: Path, version: str, platform: str) -> Path:
    name, tag = f"gpubench_cli-{version}", f"py3-none-{platform}"
    path = tree.parent / f"{name}-{tag}.whl"
    record = []
    with ZipFile(path, "w") as wheel:
        def add(member: str, content: bytes, mode: int = 0o644) -> None:
            entry = ZipInfo(member)
            entry.external_attr = (0o100000 | mode) << 16
            wheel.writestr(entry, content, ZIP_DEFLATED, 9)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode()
            record.append(f"{member},sha256={digest.rstrip('=')},{len(content)}\n")

        # Not the script at the top, which proves an archive.
        for file in sorted(filter(Path.is_file, tree.glob("*/**/*"))):
            is_program = file.parent == tree / "bin"
            place = f"scripts/{file.name}" if is_program else f"data/{file.relative_to(tree)}"
            add(f"{name}.data/{place}", file.read_bytes(), file.stat().st_mode & 0o755)
        add(f"{name}.dist-info/METADATA", METADATA.format(version=version).encode())
        add(f"{name}.dist-info/WHEEL", WHEEL.format(tag=tag).encode())
        add(f"{name}.dist-info/RECORD", "".join([*record, f"{name}.dist-info/RECORD,,\n"]).encode())
    return path


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    # pip's variables hide the interpreter's own packages, and pip itself among them.
    built = subprocess.run(["env", "-u", "PYTHONPATH", "scripts/package", "--wheel"],
                           stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    return Path(shutil.copy(built, wheel_directory)).name


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]), sys.argv[2], sys.argv[3]))
