// Package storage reads and changes volumes, snapshots, backups, shared file systems, object stores and buckets.
package storage

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/offering"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Offerings *offering.Client

	accountsByName api.Cache[[]*cloudstack.Account]
}
