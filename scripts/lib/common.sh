# shellcheck shell=bash
# Sourced first by every script.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Standard output is kept for results.
say() { printf '%s\n' "$@" >&2; }

# The status is that of bad usage, so that no caller takes it for a failed measurement.
die() {
  say "error: $1" "${@:2}"
  exit 2
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

have() { command -v "$1" >/dev/null; }

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/toolkit.sh
source "$root/scripts/lib/toolkit.sh"
# shellcheck source=scripts/lib/toolchain.sh
source "$root/scripts/lib/toolchain.sh"
# shellcheck source=scripts/lib/emulator.sh
source "$root/scripts/lib/emulator.sh"
# shellcheck source=scripts/lib/prometheus.sh
source "$root/scripts/lib/prometheus.sh"
# shellcheck source=scripts/lib/build.sh
source "$root/scripts/lib/build.sh"
