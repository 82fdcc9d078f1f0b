package instance

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
)

const typeName = "instance"

var definition = lifecycle.OwnLifeCycle{
	Stated: lifecycle.Facts{
		Name: typeName, Arguments: arguments, Commands: commands,
		// These follow the offering, the schedules and the template, and would stand in their way.
		// User data is known only by its hash.
		Ungenerated: []string{"cpu_number", "cpu_speed", "memory", "power_state", "hypervisor", "os_type", "user_data"},
		OfTraits:    []string{"project", "account", "domain_id", "zone", "tags", "timeouts"},
	},
	Resource: New,
	List:     newList,
}

// The first deployment of a template, or a reinstall from it, copies it to primary storage.
var defaultTimeouts = traits.Timeouts{Create: 30 * time.Minute, Update: 30 * time.Minute}

const leaseRelease = "4.21"

var arguments = args.Join(
	args.All(args.Facts{Edit: args.Local},
		"name_prefix", "start_vm", "allow_stop_for_update", "rebuild_on_template_change", "user_data_replace_on_change", "expunge"),
	args.All(args.Facts{Edit: args.InPlace},
		"service_offering", "iso", "details", "volume_tags", "associate_public_ip_address", "data_disk", "lease_expiry_action",
		"affinity_group_ids", "affinity_group_names", "security_group_ids", "security_group_names", "password_wo_version", "dynamic_scaling_enabled"),
	args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses, Unreported: true}, "cluster_id", "pod_id"),
	args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses}, "host_id", "name", "ip_address", "power_state"),
	args.All(args.Facts{Edit: args.InPlace, Omitted: args.Planned}, "cpu_number", "cpu_speed", "memory", "ha_enabled", "uefi", "boot_mode", "os_type"),
	args.All(args.Facts{Edit: args.Replaces, Unreported: true}, "properties", "nicnetworklist"),
	args.All(args.Facts{Edit: args.Decided},
		"network_interface", "keypair", "keypairs",
		"user_data", "user_data_base64", "user_data_wo", "user_data_wo_version", "userdata_id", "userdata_details"),
	args.All(args.Facts{Edit: args.Decided, Omitted: args.ServerChooses}, "template", "network_id", "hypervisor"),
	args.All(args.Facts{Edit: args.Replaces, Unreported: true, Since: originRelease}, "backup_id", "snapshot_id", "volume_id"),
	args.All(args.Facts{Edit: args.Decided, Omitted: args.Planned}, "root_disk_size", "disk_offering", "override_disk_offering"),
	args.Table{
		"display_name":      {Edit: args.InPlace, DefaultFrom: "name"},
		"password_wo":       {Edit: args.InPlace, Unreported: true},
		"group":             {Edit: args.InPlace, Default: types.StringValue("")},
		"delete_protection": {Edit: args.InPlace, Default: no, Since: "4.20"},
		"lease_duration":    {Edit: args.Decided, Since: leaseRelease},
	},
)

// What most edits send depends on the instance as it is, so the plan requires those commands itself.
var commands = kit.Commands{
	Create: []string{"deployVirtualMachine", "listVirtualMachines", "listVolumes"}, Delete: []string{"destroyVirtualMachine"},
	With: map[string][]string{
		"associateIpAddress": {"associate_public_ip_address"}, "enableStaticNat": {"associate_public_ip_address"},
		"attachVolume": {"data_disk"}, "createTags": {"volume_tags"}, "updateVirtualMachine": {"delete_protection", "os_type"},
		"createVMFromBackup": {"backup_id"}, "detachVolume": {"volume_id"},
	},
	Edit: map[string][]string{"updateVirtualMachine": {"display_name", "group", "delete_protection"}},
}
