// Package storage holds data volumes, their attachments, snapshots, backups and buckets.
package storage

import (
	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Types: []kit.Type{attachment, backupPolicy, bucket, disk, instanceSnapshot, snapshotPolicy, volume, volumeSnapshot},
}
