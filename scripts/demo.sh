#!/usr/bin/env bash
# usage: demo.sh CLI VERSION
# Runs the quick start on a simulator, with the provider in bin/.
source "$(dirname "$0")/lib.sh"
cli=$1 version=$2

provider_directories "$scratch/mirror" "$version" | while read -r directory; do
  mkdir -p "$directory"
  ln -s "$root/bin/terraform-provider-cloudstack" "$directory/"
done

start_simulator
echo "A simulated CloudStack is listening at $CLOUDSTACK_API_URL"
quick_start "$cli" -plugin-dir="$scratch/mirror"
