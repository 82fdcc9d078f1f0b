package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type addressList struct{ addressResource }

var _ list.ListResourceWithConfigure = (*addressList)(nil)

// NewIPAddressList returns the cloudstack_ipaddress list resource.
func NewIPAddressList() list.ListResource {
	return &addressList{addressResource{kit.Resource{Name: "ipaddress"}}}
}

func (r *addressList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists acquired public IP addresses. It leaves out source NAT addresses, which come and go with their network or VPC.", kit.ByZone, kit.ByTags)
}

func (r *addressList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.PublicIpAddress, addressModel]{
		Search:   r.Client.Networks.SearchPublicIPs,
		Skip:     func(a *cloudstack.PublicIpAddress, _ api.Search) bool { return a.Issourcenat || a.Issystem },
		Identify: func(a *cloudstack.PublicIpAddress) api.Named { return api.Named{ID: a.Id, Name: a.Ipaddress} },
		FromAPI: func(ctx context.Context, m *addressModel, a *cloudstack.PublicIpAddress) error {
			m.fromAPI(a)
			return r.readTags(ctx, m, a)
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
