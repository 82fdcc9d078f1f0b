// Package offering reads and changes the offerings of instances, disks, networks and VPCs.
package offering

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
	"terraform-provider-cloudstack/internal/service/settings"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Infrastructure *infrastructure.Client
	Settings       *settings.Client
}
