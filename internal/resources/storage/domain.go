// Package storage holds data volumes, their attachments, snapshots, backups and buckets.
package storage

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{
	Types: []lifecycle.Type{attachment, backupPolicy, bucket, disk, instanceSnapshot, restoreInPlace, snapshotPolicy, volume, volumeSnapshot},
}
