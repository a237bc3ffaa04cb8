# shellcheck shell=bash
# Finds or fetches a CUDA toolkit, and names it to CMake in CUDA_HOME.

# Release 12.9 builds for every card since Pascal, and runs on the drivers of both 12 and 13.
conda_packages=(cuda-nvcc=12.9 cuda-version=12.9 cuda-cudart-dev cuda-cudart-static cuda-nvml-dev
  libcublas-dev)
cuda12_home=${GPUBENCH_CUDA12:-${root:?}/.deps/cuda12}
micromamba_home=$root/.deps/micromamba
export GPUBENCH_CUTLASS=${GPUBENCH_CUTLASS:-$root/.deps/cutlass}
export GPUBENCH_DISASSEMBLER=${GPUBENCH_DISASSEMBLER:-$root/.deps/disassembler}

toolkit_release() { "$1/bin/nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p'; }

is_toolkit() { [[ -n $1 && $(toolkit_release "$1") -ge 12 ]]; }

find_toolkit() {
  local on_path home
  on_path=$(command -v nvcc) || true
  for home in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${on_path%/bin/nvcc}" /usr/local/cuda "$cuda12_home"; do
    if is_toolkit "$home"; then
      export CUDA_HOME=$home
      return
    fi
  done
  return 1
}

find_conda() {
  local conda
  for conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" \
    "$micromamba_home/bin/micromamba"; do
    if command -v "$conda"; then return; fi
  done
  return 1
}

# from_conda_forge WHAT FOLDER PACKAGE...
from_conda_forge() {
  local conda verb=create
  conda=$(find_conda) || return
  if [[ -d $2/conda-meta ]]; then verb=install; fi
  say "Fetching $1 from conda-forge into $2"
  "$conda" $verb --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${@:3}" \
    </dev/null >&2
}

fetch_cuda12() {
  if is_toolkit "$cuda12_home"; then return; fi
  from_conda_forge "the CUDA 12 toolkit" "$cuda12_home" "${conda_packages[@]}" &&
    is_toolkit "$cuda12_home"
}

# When it can get none, it says what follows from that ($1) and how to get one, and fails.
need_toolkit() {
  if find_toolkit || { fetch_cuda12 && find_toolkit; }; then return; fi
  say "warning: there is no CUDA toolkit 12 or newer, so $1." \
    "         Install NVIDIA's and set CUDA_HOME to its folder. Or install micromamba, mamba or" \
    "         conda, and this script will take a toolkit from conda-forge."
  return 1
}

# Many toolkits lack nvml.h, against which the tests check gpubench's own declarations.
need_nvml_header() {
  local own=$root/build/nvml
  if [[ -z ${CUDA_HOME:-} ]] || compgen -G "$own/targets/*/include/nvml.h" >/dev/null ||
    [[ -n $(find -L "$CUDA_HOME"/{include,targets} -maxdepth 3 -name nvml.h 2>/dev/null) ]] ||
    from_conda_forge "NVML's header" "$own" cuda-nvml-dev cuda-version=12.9; then return; fi
  say "warning: the declarations of NVML will not be checked, since there is no nvml.h."
  return 1
}

# Only headers, and so the same for every processor.
need_cutlass() {
  if [[ -d $GPUBENCH_CUTLASS/include/cute ]]; then return; fi
  CONDA_SUBDIR=linux-64 from_conda_forge "CUTLASS's headers" "$GPUBENCH_CUTLASS" cutlass=4
}

has_disassembler() { [[ -x $1/bin/cuobjdump && -x $1/bin/nvdisasm ]]; }

# cuobjdump and nvdisasm, which some toolkits lack. They also read what an older release compiled.
need_disassembler() {
  if has_disassembler "$GPUBENCH_DISASSEMBLER" || has_disassembler "${CUDA_HOME:-}"; then return; fi
  if from_conda_forge "cuobjdump and nvdisasm" "$GPUBENCH_DISASSEMBLER" cuda-{cuobjdump,nvdisasm}=13; then
    return
  fi
  say "warning: the toolkit has no cuobjdump and nvdisasm, so the tests of machine code are left out." \
    "         Install micromamba, mamba or conda, and this script will take them from conda-forge."
  return 1
}

# WSL2 shows no card on the PCI bus, but it has nvidia-smi.
has_nvidia_gpu() {
  if PATH=$PATH:/usr/lib/wsl/lib timeout 20 nvidia-smi --list-gpus &>/dev/null; then return; fi
  local device
  for device in /sys/bus/pci/devices/*; do
    if grep -qsx 0x10de "$device/vendor" && grep -qs ^0x03 "$device/class"; then return; fi
  done
  return 1
}
