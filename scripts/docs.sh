#!/usr/bin/env bash
# usage: docs.sh write|check
# Generates the registry's pages from the schema of the provider in bin/.
source "$(dirname "$0")/lib.sh"
isolate
tools=$root/.tools/bin

# tfplugindocs looks the schema up under the hashicorp namespace. Only Terraform
# reports actions and list resources.
cat >"$scratch/cli.tfrc" <<END
provider_installation {
  dev_overrides { "hashicorp/cloudstack" = "$root/bin" }
}
END
echo 'provider "cloudstack" {}' >"$scratch/main.tf"
TF_CLI_CONFIG_FILE=$scratch/cli.tfrc "$tools/terraform" -chdir="$scratch" providers schema -json >"$scratch/schema.json"

tfplugindocs() {
  "$tools/tfplugindocs" "$@" --provider-dir "$scratch" --provider-name cloudstack \
    --providers-schema "$scratch/schema.json" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"
}

cp -R examples templates "$scratch"
tfplugindocs generate --rendered-provider-name CloudStack
go run ./internal/acctest/cmd/pages "$scratch/docs"
tfplugindocs validate

if [[ $1 == write ]]; then
  rm -rf docs
  cp -R "$scratch/docs" docs
else
  diff -ru docs "$scratch/docs" || fail "docs/ is out of date: run make docs"
fi
echo "docs/ is current and valid: $(find docs -name '*.md' | wc -l | tr -d ' ') pages"
