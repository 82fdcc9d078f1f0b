#!/usr/bin/env bash
# usage: licenses.sh FILE
# Writes the licences and notices of Go and of every module that a release links in.
source "$(dirname "$0")/lib.sh"
export LC_ALL=C

# One line for each linked package: module, version, the module's folder, the package's folder.
format='{{with .Module}}{{if not .Main}}{{with or .Replace .}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}|{{$.Dir}}{{end}}{{end}}'
for os in darwin freebsd linux windows; do
  CGO_ENABLED=0 GOOS=$os GOARCH=amd64 go list -deps -f "$format" .
done | sort -u >"$scratch/packages"

legal_files() {
  find "$@" -maxdepth 1 -type f ! -name '*.go' \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) | sort -u
}

# section TITLE FOLDER [SUBFOLDER...]
section() {
  local title=$1 files file
  shift
  files=$(legal_files "$@")
  [[ -n $files ]] || fail "$title has no licence file"
  while read -r file; do
    printf '\n======== %s: %s\n\n' "$title" "${file#"$1"/}"
    cat "$file"
  done <<<"$files"
}

mkdir -p "$(dirname "$1")"
{
  echo "This program contains the Go modules below, unmodified. The source of each is"
  echo "at the address that is its name, and \`go mod download NAME@VERSION\` fetches it."
  # Some distributions of Go keep its licence one level up.
  go_root=$(go env GOROOT)
  [[ -f $go_root/LICENSE ]] || go_root=${go_root%/*}
  section "The Go standard library" "$go_root"
  cut -d '|' -f 1,2 "$scratch/packages" | uniq | while IFS='|' read -r module folder; do
    folders=("$folder")
    while read -r package; do
      folders+=("$package")
    done < <(awk -F '|' -v module="$module" '$1 == module { print $3 }' "$scratch/packages")
    section "$module" "${folders[@]}"
  done
} >"$1"
