package storage

import "terraform-provider-cloudstack/internal/kit"

// A disk's attachment and a backup policy's schedules need what their own plans ask for.
var commands = map[string]kit.Commands{
	"attach_volume": {Create: []string{"attachVolume", "listVolumes"}, Delete: []string{"detachVolume"}},
	"backup_policy": {
		Create: []string{"assignVirtualMachineToBackupOffering", "listBackupOfferings", "listBackupSchedule", "listVirtualMachines"},
		Delete: []string{"removeVirtualMachineFromBackupOffering"},
	},
	"bucket": {
		Create: []string{"createBucket", "listBuckets"}, Delete: []string{"deleteBucket"},
		Edit: map[string][]string{"updateBucket": {"quota", "policy", "versioning", "encryption"}},
	},
	"disk": {
		Create: []string{"createVolume", "listVolumes"}, Delete: []string{"deleteVolume"},
		With: map[string][]string{"updateVolume": {"delete_protection"}, "listSnapshots": {"snapshot_id"}},
		Edit: map[string][]string{"updateVolume": {"name", "delete_protection"}, "resizeVolume": {"size", "disk_offering"}},
	},
	"instance_snapshot": {Create: []string{"createVMSnapshot", "listVMSnapshot"}, Delete: []string{"deleteVMSnapshot"}},
	"snapshot_policy": {
		Create: []string{"createSnapshotPolicy", "listSnapshotPolicies"}, Delete: []string{"deleteSnapshotPolicies"},
		Edit: map[string][]string{"createSnapshotPolicy": {"max_snaps", "schedule", "timezone", "zone_ids"}},
	},
	"volume": {
		Create: []string{"createVolume", "listVolumes"}, Delete: []string{"deleteVolume"},
		With: map[string][]string{"updateVolume": {"delete_protection"}},
		Edit: map[string][]string{"updateVolume": {"name", "delete_protection"}, "resizeVolume": {"size", "disk_offering_id"}},
	},
	"volume_snapshot": {Create: []string{"createSnapshot", "listSnapshots"}, Delete: []string{"deleteSnapshot"}},
}
