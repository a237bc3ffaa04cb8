# shellcheck shell=bash
# Sourced first by the checks of a release, which are too slow for every commit.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"

fail() {
  say "FAILED: $1" "${@:2}"
  exit 1
}

enter_scratch() {
  scratch=$(mktemp -d --suffix=' with a space')
  trap 'rm -rf --one-file-system "$scratch"' EXIT
  cd "$scratch" || exit
}

# Unpacks the archive $1 in a new scratch folder, as $package.
unpack() {
  [[ -f $1 ]] || die "name an archive that scripts/package made."
  local archive
  archive=$(readlink -f "$1")
  enter_scratch
  tar --extract --file "$archive"
  # shellcheck disable=SC2034
  package=$(echo "$scratch"/gpubench-*)
}

# Whether $package holds all that it should, and nothing else.
check_contents() {
  local file unwanted library fixed
  for file in validate bin/gpubench bin/gpubench-opencl include/gpubench/cycle_timer.cuh \
    lib/gpubench/runtime/libstdc++.so.6 share/man/man1/gpubench.1 \
    share/bash-completion/completions/gpubench share/gpubench/against_pytorch.py \
    share/gpubench/h100_targets.py share/gpubench/section_timer.cu \
    share/gpubench/cluster/Dockerfile; do
    [[ -f $package/$file ]] || fail "the package has no $file."
  done
  unwanted=$(find "$package/bin" "$package/lib" -type f -printf '%f\n' |
    grep -iE '^libc\.so|libcuda\.|nvidia|cublas|pocl|intel|altera|xilinx|xrt|emu|gtest|stand_?in|_test') &&
    fail "the package holds $unwanted."
  for library in benchmark boost clblast cli11 fccp fmt icu nlohmann numa ocl-icd pugixml stdc toml; do
    grep -qisE 'copyright|permission' "$package"/share/doc/gpubench/notices/*"$library"* ||
      fail "the package has no notice for $library."
  done
  fixed=$(find "$package/bin" "$package/lib" -type f -exec readelf --dynamic {} + |
    grep -E 'R(UN)?PATH.*[:[]/') && fail "the package searches a folder of the build machine: $fixed"
  return 0
}

# main_job COMMAND...: measures twice on the CPU's OpenCL, reports and compares. COMMAND is gpubench.
# `impls` may name the implementations of GEMM.
main_job() {
  local cases=(transfer.h2d memory.read gemm.square) name
  for name in first second; do
    "$@" run "${cases[@]}" --device cpu --profile sanitize --host $name -o %h.json \
      --set type=fp32 --set impl="${impls:-builtin}" --require memory.read --require gemm.square \
      >/dev/null
  done
  "$@" report first.json -o report.csv -o report.xml >/dev/null
  "$@" compare first.json second.json -o comparison.csv >/dev/null
  for name in "${cases[@]}"; do
    grep -qF "$name" report.csv || fail "the report has no $name."
    grep -qF "$name" comparison.csv || fail "the comparison has no $name."
  done
  rm first.json second.json report.csv report.xml comparison.csv
}
