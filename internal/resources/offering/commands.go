package offering

import "terraform-provider-cloudstack/internal/kit"

// commandsOf returns the commands for a kind of offering, whose one update takes the names and the given arguments.
func commandsOf(kind string, editable ...string) kit.Commands {
	return kit.Commands{
		Create: []string{"create" + kind, "list" + kind + "s"}, Delete: []string{"delete" + kind},
		Edit: map[string][]string{"update" + kind: append(editable, "name", "display_text")},
	}
}

// A form's plan asks for the update of its storage tags, which are nested.
var formCommands = commandsOf("ServiceOffering", "host_tags", "domain_ids", "zone_ids")

var commands = map[string]kit.Commands{
	"disk_offering":                  commandsOf("DiskOffering", "tags", "display_offering"),
	"network_offering":               networkCommands(),
	"service_offering":               commandsOf("ServiceOffering", "host_tags", "storage_tags"),
	"service_offering_constrained":   formCommands,
	"service_offering_fixed":         formCommands,
	"service_offering_unconstrained": formCommands,
	"vpc_offering":                   commandsOf("VPCOffering", "enable", "domain_id", "zone_id"),
}

func networkCommands() kit.Commands {
	declared := commandsOf("NetworkOffering", "enable", "domain_id", "max_connections")
	declared.With = map[string][]string{"updateNetworkOffering": {"max_connections"}}
	return declared
}
