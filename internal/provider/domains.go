package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/resources/compute"
	"terraform-provider-cloudstack/internal/resources/image"
	"terraform-provider-cloudstack/internal/resources/instance"
	"terraform-provider-cloudstack/internal/resources/network"
	"terraform-provider-cloudstack/internal/resources/rules"
	"terraform-provider-cloudstack/internal/resources/storage"
)

// Domains hold the native resources. Each takes the place of the legacy type of the same name.
var Domains = []kit.Domain{
	compute.Domain,
	image.Domain,
	instance.Domain,
	network.Domain,
	rules.Domain,
	storage.Domain,
}

func nativeResources() (all []func() resource.Resource) {
	for _, domain := range Domains {
		all = append(all, domain.Resources...)
	}
	return all
}

func listResources() (all []func() list.ListResource) {
	for _, domain := range Domains {
		all = append(all, domain.ListResources...)
	}
	return all
}
