package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type vpcList struct{ vpcResource }

var _ list.ListResourceWithConfigure = (*vpcList)(nil)

// NewVPCList returns the cloudstack_vpc list resource.
func NewVPCList() list.ListResource {
	return &vpcList{vpcResource{kit.Resource{Name: "vpc"}}}
}

func (r *vpcList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists VPCs.", kit.ByZone, kit.ByTags)
}

func (r *vpcList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.VPC, vpcModel]{
		Search:   r.Client.Networks.SearchVPCs,
		Identify: func(v *cloudstack.VPC) api.Named { return api.Named{ID: v.Id, Name: v.Name} },
		FromAPI:  r.load,
	}.Stream(ctx, &r.Resource, req, stream)
}
