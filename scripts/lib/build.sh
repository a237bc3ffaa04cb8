# shellcheck shell=bash
# CMake, with its chatter on standard error. Each FOLDER is relative to the repository.

# One job for each core, as far as memory allows: a unity build takes up to 1.5 GiB for each.
job_count() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  awk -v cores="$(nproc)" '/^MemAvailable:/ {
    fit = int($2 / 1572864)
    print (fit < 1 ? 1 : fit < cores ? fit : cores)
  }' /proc/meminfo
}

# configure PRESET FOLDER [OPTION...]
configure() {
  # Without them, CMake says what it leaves out.
  if [[ $1 != default || -n ${CUDA_HOME:-} ]]; then need_cutlass || true; fi
  cmake -S "${root:?}" --preset "$1" -B "$root/$2" --log-level=NOTICE "${@:3}" >&2 ||
    die "CMake could not configure $root/$2. If that folder is from another set-up, remove it."
}

# configure_with_tests FOLDER [OPTION...]
configure_with_tests() {
  local werror=OFF
  if [[ -n ${CI:-} ]]; then werror=ON; fi
  configure default "$1" -DGPUBENCH_TESTS=ON -DGPUBENCH_WERROR=$werror "${@:2}"
}

# build FOLDER [OPTION...]
build() {
  cmake --build "$root/$1" --parallel "$(job_count)" "${@:2}" >&2 || die "the build failed."
}

# build_program FOLDER: gpubench, its workers and its manual, which is all that gets installed.
build_program() {
  local programs
  mapfile -t programs < <(ninja -C "$root/$1" -t targets all |
    sed -En 's#^(bin/[^:]*|manual):.*#\1#p')
  build "$1" --target "${programs[@]}"
}

# Builds build/bin/gpubench, with the CUDA back end if a toolkit is already there.
need_program() {
  find_toolkit || true
  configure default build
  build_program build
}

configure_peers() {
  cmake -S "$root/scripts/peers" -B "$root/build/peers" -G Ninja --log-level=NOTICE >&2
}
