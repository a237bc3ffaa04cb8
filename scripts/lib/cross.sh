# shellcheck shell=bash
# What an x86-64 machine needs to build the package for Arm, and to run it under qemu. The build for
# Windows fetches its parts in the same ways.

# That of RHEL 9, since the libraries are Debian 12's. Debian's own cross compiler would raise it
# to 2.36 with its libstdc++, and so rule out Ubuntu 22.04, which most Grace and Jetson nodes run.
oldest_arm_glibc=2.34
export GPUBENCH_ARM_TOOLCHAIN=${GPUBENCH_ARM_TOOLCHAIN:-${root:?}/.deps/toolchain-aarch64}

arm_compiler_packages=("${conda_packages[@]:?}" gxx_linux-aarch64=14
  "sysroot_linux-aarch64=$oldest_arm_glibc")
cudart_package='nvidia-cuda-runtime-cu12==12.9.*'
# Each by name, since their dependencies would bring a second C library beside the compiler's.
arm_library_packages=(libbenchmark-dev libbenchmark1debian libboost1.74-dev libclblast-dev
  libclblast1 libcli11-dev libfccp-dev libfmt-dev libfmt9 libicu-dev libicu72 libmd-dev libmd0
  libnuma-dev libnuma1 libpugixml-dev libpugixml1v5 libtomlplusplus-dev libtomlplusplus3
  nlohmann-json3-dev ocl-icd-libopencl1 ocl-icd-opencl-dev opencl-c-headers opencl-clhpp-headers)

# unpack_debian RELEASE ARCHITECTURE FOLDER APT_ARGUMENT...
# Unpacks the packages that apt-get downloads with these arguments, and lists the files of each in
# FOLDER/contents. Sources are left in FOLDER/sources. This machine's apt and dpkg stay as they are.
unpack_debian() (
  need_packages debian-archive-keyring
  say "Fetching packages of Debian $1 into $3"
  local folder=$3 kind
  mkdir -p "$folder"/{contents,sources,apt/{lists,archives}/partial}
  cd "$folder/apt/archives" || exit
  for kind in deb deb-src; do
    echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $1 main"
  done >"$folder/apt/sources.list"
  local apt=(apt-get -qq --no-install-recommends -o Dir::Etc::SourceList="$folder/apt/sources.list"
    -o Dir::Etc::SourceParts=/dev/null -o Dir::State="$folder/apt" -o Dir::State::status=/dev/null
    -o Dir::Cache="$folder/apt" -o APT::Architecture="$2" -o APT::Architectures="$2"
    -o APT::Sandbox::User="$(id -un)")
  { "${apt[@]}" update --error-on=any && "${apt[@]}" "${@:4}"; } >&2 || exit
  for file in *; do
    case $file in
      *.deb) dpkg-deb --vextract "$file" "$folder" >"$folder/contents/${file%_*}" || exit ;;
      *.tar.*) mv "$file" "$folder/sources" ;;
    esac
  done
  rm -r "$folder/apt"
)

unpack_arm_debian() { rm -rf "$1" && unpack_debian bookworm arm64 "$@"; }

# fetch_cudart PLATFORM FOLDER
fetch_cudart() {
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --no-deps \
    --only-binary=:all: --platform "$1" --target "$2/cudart/wheel" "$cudart_package" >&2
}

add_arm_libraries() {
  local system=$GPUBENCH_ARM_TOOLCHAIN/debian
  unpack_arm_debian "$system" download "${arm_library_packages[@]}" || return
  # CLBlast's files for CMake name OpenCL by absolute paths, which would be this machine's.
  sed -Ei "/INTERFACE_/ s|([\";])/usr/|\1$system/usr/|g" "$system"/usr/lib/*/cmake/CLBlast/*.cmake
}

need_arm_toolchain() {
  local stamp=$GPUBENCH_ARM_TOOLCHAIN/gpubench-packages
  local wanted="${arm_compiler_packages[*]} $cudart_package ${arm_library_packages[*]}"
  if [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]]; then return; fi
  find_conda >/dev/null || die "the compilers for Arm come from conda-forge." \
    "       Install micromamba, mamba or conda, or run scripts/package on an Arm machine."
  need_packages python3-pip
  { from_conda_forge "the compilers for Arm" "$GPUBENCH_ARM_TOOLCHAIN" "${arm_compiler_packages[@]}" &&
    fetch_cudart manylinux2014_aarch64 "$GPUBENCH_ARM_TOOLCHAIN" && add_arm_libraries; } ||
    die "the toolchain for Arm could not be installed in $GPUBENCH_ARM_TOOLCHAIN." \
      "       Remove that folder and try again."
  echo "$wanted" >"$stamp"
}
