# shellcheck shell=bash
# The conda-forge environment that builds the portable package, and that builds everything for a
# user without root or apt.

# That of RHEL 8.
oldest_glibc=2.28

conda_platform=linux-64
if [[ $(uname -m) == aarch64 ]]; then conda_platform=linux-aarch64; fi
# GCC 14 is the newest that CUDA 12.9 takes. Libraries are held to the major version that was tried.
toolchain_packages=("gxx_$conda_platform=14" "sysroot_$conda_platform=$oldest_glibc"
  benchmark=1 clblast=1 cli11=2 clhpp=2 fmt=12 icu libboost-devel=1 libmd=1 libnuma=2
  nlohmann_json=3 ocl-icd=2 opencl-headers pugixml=1 tomlplusplus=3)
export GPUBENCH_TOOLCHAIN=${GPUBENCH_TOOLCHAIN:-${root:?}/.deps/toolchain}

# conda-forge lacks the CSV parser, which is one header.
csv_parser=libfccp-dev_0.0+git20160525~9bf299c-2
csv_parser_sha256=086be30be4f336103f4f60fe8665e814e0e64b4875cb736b7ad2af5b3fb22d6c

# need_environment WHAT FOLDER PACKAGE...: fetches them, unless it has before.
need_environment() {
  local stamp=$2/gpubench-packages
  if grep -qsxF -- "${*:3}" "$stamp"; then return; fi
  from_conda_forge "$@" ||
    die "conda-forge's packages could not be installed in $2. Remove that folder and try again."
  echo "${*:3}" >>"$stamp"
}

can_get_toolchain() {
  [[ $(uname -m) == x86_64 ]] && { [[ -d $GPUBENCH_TOOLCHAIN/conda-meta ]] || find_conda >/dev/null; }
}

need_csv_parser() (
  local folder=$GPUBENCH_TOOLCHAIN/debian
  if [[ -s $folder/contents/$csv_parser ]]; then exit; fi
  mkdir -p "$folder/contents" && cd "$folder" || exit
  local url
  url=$(debian_mirror)
  url=${url%/}/pool/main/f/fast-cpp-csv-parser/${csv_parser/+/%2b}_all.deb
  echo "file(DOWNLOAD $url csv.deb EXPECTED_HASH SHA256=$csv_parser_sha256)" >download.cmake
  { cmake -P download.cmake && cmake -E tar xf csv.deb && cmake -E tar xf data.tar.xz &&
    cmake -E tar tf data.tar.xz >"contents/$csv_parser"; } || die "could not fetch $url."
)

# need_toolchain [PACKAGE...]: with these beside the compiler and the libraries.
need_toolchain() {
  need_environment "the compilers and libraries" "$GPUBENCH_TOOLCHAIN" "${toolchain_packages[@]}" "$@"
  need_csv_parser
}

# A container may have only pip. py-rattler is the conda project's installer as a Python package.
need_conda() {
  if find_conda >/dev/null; then return; fi
  local installer=$root/.deps/rattler
  say "Fetching micromamba from conda-forge into ${micromamba_home:?}"
  python3 -m pip install --quiet --disable-pip-version-check --upgrade --target "$installer" \
    py-rattler >&2 &&
    PYTHONPATH=$installer RATTLER_CACHE_DIR=$installer/cache \
      python3 -B "$root/scripts/lib/fetch_micromamba.py" "$micromamba_home" >&2 &&
    find_conda >/dev/null
}

# need_build_tools PACKAGE...: from apt, or else only the tools from conda-forge. `without_apt` then
# says that the libraries have to come from there too.
need_build_tools() {
  if have dpkg-query && get_packages "$@"; then return; fi
  export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$root/.deps/mamba}
  need_conda || { need_packages "$@" && return; }
  say "apt cannot be used here, so everything comes from conda-forge, into $root/.deps."
  # shellcheck disable=SC2034
  without_apt=true
  need_environment "the build tools" "$root/.deps/tools" cmake ninja patchelf binutils python scipy
  PATH=$root/.deps/tools/bin:$PATH
}

# need_build_environment [PACKAGE...]: for the build in build/, after need_build_tools.
need_build_environment() {
  ${without_apt:?} || return 0
  if has_nvidia_gpu || find_toolkit; then
    set -- "${conda_packages[@]:?}" "$@"
    export CUDA_HOME=$GPUBENCH_TOOLCHAIN
  fi
  need_toolchain "$@"
  export CMAKE_TOOLCHAIN_FILE=$root/cmake/CondaToolchain.cmake
}

# gpubench looks there when it is built in this checkout. PoCL links each kernel with ld, which its
# package leaves out.
need_own_pocl() {
  ${without_apt:?} || return 0
  need_environment "PoCL" "$root/.deps/pocl" pocl-cpu binutils
}

# The newest version of glibc that a program or library under the folder $1 asks for.
glibc_needed() {
  find "$1/bin" "$1/lib" -type f -exec readelf --wide --version-info {} + |
    sed -n 's/.*Name: GLIBC_\([0-9.]*\) .*/\1/p' | sort --version-sort | tail -n 1
}

# is_at_most VERSION LIMIT
is_at_most() { printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet; }
