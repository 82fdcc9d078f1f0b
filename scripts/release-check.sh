#!/usr/bin/env bash
# usage: release-check.sh VERSION
# Installs the provider as a user would, from the zip in dist/ and from a clone
# of HEAD, each into a home of its own, and runs the quick start on both CLIs.
source "$(dirname "$0")/lib.sh"
version=$1
release=terraform-provider-cloudstack_$version

# The scratch homes share Go's settings and caches with the real one.
GOENV=$(go env GOENV) GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE) GOPATH=$(go env GOPATH)
export GOENV GOCACHE GOMODCACHE GOPATH
unset "${!XDG_@}" MIRROR MAKEFLAGS
git clone --quiet "$root" "$scratch/clone"
start_simulator

move_home() {
  export HOME=$scratch/$1
  mkdir "$HOME"
}

run_on_both() {
  local cli
  for cli in terraform tofu; do
    quick_start "$root/.tools/bin/$cli"
  done
}

echo "==> From the zip"
move_home zip-user
(cd dist && sha256 -c "${release}_SHA256SUMS")
provider_directories "$HOME/.terraform.d/plugins" "$version" | while read -r directory; do
  mkdir -p "$directory"
  unzip -q "dist/${release}_$(platform).zip" -d "$directory"
done
run_on_both

echo "==> From a clone"
move_home clone-user
make -C "$scratch/clone" install
run_on_both
make -C "$scratch/clone" uninstall
[[ -z $(ls -A "$HOME/.terraform.d/plugins") ]] || fail "make uninstall left files in the mirror"

echo "The quick start ran from the zip and from a clone, on Terraform and OpenTofu."
