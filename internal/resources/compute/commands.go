package compute

import "terraform-provider-cloudstack/internal/kit"

var commands = map[string]kit.Commands{
	"ssh_keypair": {
		Create: []string{"listSSHKeyPairs"}, Delete: []string{"deleteSSHKeyPair"},
		With:    map[string][]string{"registerSSHKeyPair": {"public_key"}},
		Without: map[string][]string{"createSSHKeyPair": {"public_key"}},
	},
	"instance_schedule": {
		Create: []string{"createVMSchedule", "listVMSchedule"}, Delete: []string{"deleteVMSchedule"},
		Edit: map[string][]string{"updateVMSchedule": {"schedule", "timezone", "enabled", "description", "start_date", "end_date"}},
	},
}
