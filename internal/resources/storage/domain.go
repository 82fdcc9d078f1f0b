// Package storage holds data volumes, their attachments, snapshots, backups, shared file systems, object stores and buckets.
package storage

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{
	Types: []lifecycle.Type{
		attachment, backupOffering, backupPolicy, backupRepository, bucket, disk, instanceSnapshot, objectStore, restoreInPlace, sharedFileSystem,
		snapshotPolicy, volume, volumeSnapshot,
	},
}
