package provider

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/resources/autoscale"
	"terraform-provider-cloudstack/internal/resources/compute"
	"terraform-provider-cloudstack/internal/resources/identity"
	"terraform-provider-cloudstack/internal/resources/image"
	"terraform-provider-cloudstack/internal/resources/infrastructure"
	"terraform-provider-cloudstack/internal/resources/instance"
	"terraform-provider-cloudstack/internal/resources/kubernetes"
	"terraform-provider-cloudstack/internal/resources/network"
	"terraform-provider-cloudstack/internal/resources/offering"
	"terraform-provider-cloudstack/internal/resources/rules"
	"terraform-provider-cloudstack/internal/resources/settings"
	"terraform-provider-cloudstack/internal/resources/storage"
	"terraform-provider-cloudstack/internal/resources/vpn"
)

// Domains hold the native resources.
var Domains = []lifecycle.Domain{
	autoscale.Domain,
	compute.Domain,
	identity.Domain,
	image.Domain,
	infrastructure.Domain,
	instance.Domain,
	kubernetes.Domain,
	network.Domain,
	offering.Domain,
	rules.Domain,
	settings.Domain,
	storage.Domain,
	vpn.Domain,
}
