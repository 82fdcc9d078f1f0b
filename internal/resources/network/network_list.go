package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type networkList struct{ networkResource }

var _ list.ListResourceWithConfigure = (*networkList)(nil)

// NewNetworkList returns the cloudstack_network list resource.
func NewNetworkList() list.ListResource {
	return &networkList{networkResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "network"}}}}
}

func (r *networkList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists the networks that the account or project owns, and not those shared with a whole domain.", kit.ByZone, kit.ByTags)
}

func (r *networkList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Network, networkModel]{
		Search: r.Client.Networks.SearchNetworks,
		Skip: func(n *cloudstack.Network, search api.Search) bool {
			return n.Acltype == "Domain" || n.Projectid != search.ProjectID
		},
		Identify: func(n *cloudstack.Network) api.Named { return api.Named{ID: n.Id, Name: n.Name} },
		FromAPI:  r.load,
	}.Stream(ctx, &r.Resource, req, stream)
}
