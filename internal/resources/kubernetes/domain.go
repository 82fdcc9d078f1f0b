// Package kubernetes holds the clusters of CloudStack's Kubernetes service, and what they are made from.
package kubernetes

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewCluster,
		NewCNIConfiguration,
		NewVersion,
	},
	ListResources: []func() list.ListResource{
		NewClusterList,
	},
	Commands: commands,
}
