package legacy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	old "github.com/terraform-providers/terraform-provider-cloudstack/cloudstack"
)

// FrameworkResources returns the three service offering types that 0.6.0 wrote on the Framework.
func (p *Provider) FrameworkResources(ctx context.Context) []func() resource.Resource {
	var adapted []func() resource.Resource
	for _, construct := range old.New().Resources(ctx) {
		adapted = append(adapted, func() resource.Resource { return offering{construct(), p} })
	}
	return adapted
}

// offering hands a 0.6.0 resource the bare SDK client that it expects as provider data.
type offering struct {
	resource.Resource
	provider *Provider
}

func (o offering) Configure(ctx context.Context, _ resource.ConfigureRequest, resp *resource.ConfigureResponse) {
	if configurable, ok := o.Resource.(resource.ResourceWithConfigure); ok && o.provider.client != nil {
		configurable.Configure(ctx, resource.ConfigureRequest{ProviderData: o.provider.client}, resp)
	}
}
