// Package compute reads and changes what surrounds an instance: key pairs, affinity and instance groups, and schedules.
package compute

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Instances *instance.Client
}
