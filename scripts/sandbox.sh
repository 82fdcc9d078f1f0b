#!/usr/bin/env bash
# usage: sandbox.sh
# Serves a simulator until interrupted, for trying a configuration with the provider in bin/.
source "$(dirname "$0")/lib.sh"

cat >"$scratch/cli.tfrc" <<END
provider_installation {
  dev_overrides { "cloudstack/cloudstack" = "$root/bin" }
  direct {}
}
END
start_simulator
cat <<END
A simulated CloudStack is running. In another shell, in a COPY of your configuration
without its state, backend, lock file and provider keys, run these lines and then
plan or apply. Only other providers and modules need init.

$(cat "$scratch/simulator.env")
export TF_CLI_CONFIG_FILE=$scratch/cli.tfrc

The configuration must name cloudstack/cloudstack in required_providers, and use these:

$("$root/bin/simulator" -inventory)

Ctrl-C ends it, and all that you made.
END
wait "$simulator_pid"
