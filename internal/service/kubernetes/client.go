// Package kubernetes reads and changes Kubernetes clusters, versions and CNI configurations.
package kubernetes

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/offering"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Infrastructure *infrastructure.Client
	Instances      *instance.Client
	Offerings      *offering.Client
}
