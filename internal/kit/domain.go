package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Domain is the types of one package under resources.
type Domain struct {
	Types []Type

	// These are for the types that have no definition yet.
	Resources     []func() resource.Resource
	ListResources []func() list.ListResource
	// Commands has an entry for each resource, by its name without the provider's prefix.
	Commands map[string]Commands
}

// TypeName returns a resource's full name, such as cloudstack_disk.
func TypeName(ctx context.Context, r resource.Resource) string {
	var metadata resource.MetadataResponse
	r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: ProviderName}, &metadata)
	return metadata.TypeName
}
