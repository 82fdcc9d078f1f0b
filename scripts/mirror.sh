#!/usr/bin/env bash
# usage: mirror.sh install|uninstall VERSION MIRROR
# Copies bin/release into a plugin mirror for both CLIs, or takes it out again.
source "$(dirname "$0")/lib.sh"
action=$1 version=$2 mirror=${3:?MIRROR is empty}
# make passes MIRROR=~/plugins on unexpanded from some shells.
mirror=${mirror/#\~\//$HOME/}

provider_directories "$mirror" "$version" | while read -r directory; do
  if [[ $action == install ]]; then
    rm -rf "$directory"
    mkdir -p "$directory"
    cp bin/release/* "$directory"
    echo "Installed $directory"
  elif [[ -d $directory ]]; then
    rm -r "$directory"
    (cd "$mirror" && rmdir -p "$(dirname "${directory#"$mirror"/}")" 2>/dev/null) || true
    echo "Removed $directory"
  else
    echo "Nothing is installed in $directory"
  fi
done

[[ $action == install ]] || exit 0
if [[ $mirror -ef $HOME/.terraform.d/plugins ]]; then
  echo "init now finds cloudstack/cloudstack only here. In a configuration that pins or locks an"
  echo "older version, allow $version and run init -upgrade. make uninstall brings the older ones back."
else
  echo "To use this mirror, name it in a filesystem_mirror block, or run: init -plugin-dir=$(cd "$mirror" && pwd)"
fi
