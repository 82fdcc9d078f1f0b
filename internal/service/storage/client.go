// Package storage reads and changes volumes, snapshots, backups and buckets.
package storage

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/offering"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Offerings *offering.Client
}
