// Package storage holds data volumes, their attachments, snapshots, backups and buckets.
package storage

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewAttachVolume,
		NewBackupPolicy,
		NewBucket,
		NewDisk,
		NewInstanceSnapshot,
		NewSnapshotPolicy,
		NewVolume,
		NewVolumeSnapshot,
	},
	Commands: commands,
	ListResources: []func() list.ListResource{
		NewDiskList,
	},
}
