// Package infrastructure reads and changes zones, and the pods, clusters, hosts, storage and physical networks in them.
package infrastructure

import (
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client

	zoneBuilds api.Cache[*zoneBuild]
}
