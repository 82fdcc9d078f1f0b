// Package autoscale reads and changes autoscale groups, with their policies, conditions, counters and profiles.
package autoscale

import (
	"terraform-provider-cloudstack/internal/service/core"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
}
