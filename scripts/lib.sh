# shellcheck shell=bash
# Sourced by the other scripts. It moves to the repository's root, and gives
# them a scratch directory that is removed however they end.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
scratch=$(mktemp -d)
simulator_pid=

clean_up() {
  if [[ -n $simulator_pid ]]; then
    kill "$simulator_pid" 2>/dev/null || true
    wait "$simulator_pid" || true
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

fail() {
  echo "$*" >&2
  exit 1
}

platform() {
  echo "$(go env GOOS)_$(go env GOARCH)"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# isolate forgets the user's cloud and CLI settings.
isolate() {
  unset "${!CLOUDSTACK_@}" "${!TF_@}"
  export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=$root/scripts/offline.tfrc TF_IN_AUTOMATION=1 TF_INPUT=0
}

# start_simulator aims the environment at a new simulator on loopback.
start_simulator() {
  isolate
  local settings=$scratch/simulator.env
  : >"$settings"
  "$root/bin/simulator" -listen 127.0.0.1:0 >"$settings" &
  simulator_pid=$!
  until (($(grep -c '^export CLOUDSTACK_' "$settings") >= 3)); do
    kill -0 "$simulator_pid" 2>/dev/null || fail "the simulator did not start"
    sleep 0.1
  done
  # shellcheck source=/dev/null
  source "$settings"
}

# provider_directories MIRROR VERSION prints where each CLI looks for the provider in a mirror.
provider_directories() {
  local host
  for host in registry.terraform.io registry.opentofu.org; do
    echo "$1/$host/cloudstack/cloudstack/$2/$(platform)"
  done
}

# quick_start CLI [INIT_OPTION...] applies a copy of the quick start, and destroys it.
quick_start() (
  cli=$1
  shift
  run() {
    printf '\n$ %s %s\n' "${cli##*/}" "$*"
    "$cli" "$@"
  }
  cd "$(mktemp -d "$scratch/quickstart.XXXXXX")"
  cp "$root"/examples/quickstart/*.tf .
  run init "$@"
  run apply -auto-approve
  run plan -detailed-exitcode
  run destroy -auto-approve
)
