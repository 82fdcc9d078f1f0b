#!/usr/bin/env bash
# usage: package.sh VERSION
# Packs bin/release into dist/, under the names that the registries expect.
source "$(dirname "$0")/lib.sh"
release=terraform-provider-cloudstack_$1
archive=${release}_$(platform).zip

mkdir -p dist
cd dist
rm -f "$archive"
zip -q -X -j "$archive" "$root"/bin/release/*
cp "$root/terraform-registry-manifest.json" "${release}_manifest.json"
sha256 "$release"_*.zip "${release}_manifest.json" >"${release}_SHA256SUMS"
printf 'Wrote dist/%s\n' "$archive" "${release}_manifest.json" "${release}_SHA256SUMS"
