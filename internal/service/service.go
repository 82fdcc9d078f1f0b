// Package service has a folder for each domain of CloudStack. It knows nothing of Terraform's
// types: it takes cloudstack-go's parameters and returns its reply structs.
package service

import (
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/service/compute"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
	"terraform-provider-cloudstack/internal/service/image"
	"terraform-provider-cloudstack/internal/service/infrastructure"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/kubernetes"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/offering"
	"terraform-provider-cloudstack/internal/service/rules"
	"terraform-provider-cloudstack/internal/service/settings"
	"terraform-provider-cloudstack/internal/service/storage"
	"terraform-provider-cloudstack/internal/service/vpn"
)

// Client holds the client of each domain. It is safe for concurrent use.
type Client struct {
	*core.Client
	Autoscale      *autoscale.Client
	Compute        *compute.Client
	Identity       *identity.Client
	Images         *image.Client
	Infrastructure *infrastructure.Client
	Instances      *instance.Client
	Kubernetes     *kubernetes.Client
	Networks       *network.Client
	Offerings      *offering.Client
	Rules          *rules.Client
	Settings       *settings.Client
	Storage        *storage.Client
	VPN            *vpn.Client
}

// New returns clients that send their requests through the connection.
func New(connection *api.Client) *Client {
	c := &Client{Client: &core.Client{API: connection}}
	c.Autoscale = &autoscale.Client{Client: c.Client}
	c.Identity = &identity.Client{Client: c.Client}
	c.Images = &image.Client{Client: c.Client, Identity: c.Identity}
	c.Infrastructure = &infrastructure.Client{Client: c.Client}
	c.Settings = &settings.Client{Client: c.Client, Identity: c.Identity, Infrastructure: c.Infrastructure}
	c.Offerings = &offering.Client{Client: c.Client, Infrastructure: c.Infrastructure, Settings: c.Settings}
	c.Storage = &storage.Client{Client: c.Client, Offerings: c.Offerings}
	c.Instances = &instance.Client{Client: c.Client, Images: c.Images, Storage: c.Storage}
	c.Compute = &compute.Client{Client: c.Client, Instances: c.Instances}
	c.Kubernetes = &kubernetes.Client{Client: c.Client, Infrastructure: c.Infrastructure, Instances: c.Instances, Offerings: c.Offerings}
	c.Networks = &network.Client{Client: c.Client, Autoscale: c.Autoscale, Instances: c.Instances, Offerings: c.Offerings}
	c.Rules = &rules.Client{Client: c.Client, Instances: c.Instances, Networks: c.Networks}
	c.VPN = &vpn.Client{Client: c.Client, Networks: c.Networks}
	return c
}
