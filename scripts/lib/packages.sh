# shellcheck shell=bash disable=SC2034
# System packages, by their names in Debian 12 and 13 and Ubuntu 24.04. None is a GPU driver.

build_packages=(g++ cmake ninja-build libbenchmark-dev libboost-dev libclblast-dev libcli11-dev
  libfccp-dev libfmt-dev libicu-dev libmd-dev libnuma-dev libpugixml-dev libtomlplusplus-dev
  nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers)
test_packages=(groff-base libbenchmark-tools libgmock-dev libgtest-dev librapidcheck-dev
  mpich openmpi-bin pocl-opencl-icd procps python3 python3-scipy)
cluster_packages=(iproute2 munge slurm-client slurmctld slurmd)
peer_packages=(clpeak libopenblas-dev pocl-opencl-icd python3)
lint_packages=(clang-format-19 flake8 git libopenblas-dev mypy shellcheck)

# See need_build_tools.
without_apt=false

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) == installed* ]]; }

apt_get() {
  ! $without_apt || return
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120 "$@")
  if ((EUID != 0)); then command=(sudo "${command[@]}"); fi
  "${command[@]}" </dev/null >&2
}

# Installs those of the given packages that are missing. When it cannot, it fails, and leaves their
# names in `missing`.
get_packages() {
  local package
  missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi
  ((EUID == 0)) || { have sudo && { sudo -n true 2>/dev/null || sudo -v; }; } || return
  say "Installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  apt_get update || true
  apt_get install --yes --no-install-recommends --no-remove "${missing[@]}"
}

need_packages() {
  if ! have dpkg-query; then
    say "This is not Debian or Ubuntu. Going on, in case it has its own versions of:" "  $*"
    return
  fi
  get_packages "$@" || die "some packages are missing, and could not be installed. As root, run:" \
    "  apt-get install ${missing[*]}"
}

# Whether apt has such a package at all, by the lists that it last fetched.
is_offered() {
  ! $without_apt && [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

# Debian 13 has none. When it cannot be had, this says what follows from that, and fails.
need_oclgrind() {
  is_offered oclgrind || apt_get update || true
  if is_offered oclgrind; then need_packages oclgrind && return; fi
  say "warning: the kernels will not be checked for races, since apt does not offer oclgrind."
  return 1
}

# This machine's, or else Debian's own.
debian_mirror() {
  local own
  # shellcheck disable=SC2016
  own=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
  echo "${own:-http://deb.debian.org/debian}"
}

# Containers often register a driver whose library they lack, which does not count.
has_opencl_driver() {
  local vendors=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors} known file library
  if [[ -n ${OCL_ICD_FILENAMES:-} || (-n ${OCL_ICD_VENDORS:-} && ! -d $vendors) ]]; then return; fi
  known=$(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) || true
  for file in "$vendors"/*.icd; do
    [[ -r $file ]] || continue
    library=$(head -n 1 "$file" | tr -d '\r')
    if [[ -f $library || $known == *$'\t'"$library "* ]]; then return; fi
  done
  return 1
}
