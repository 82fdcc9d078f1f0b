package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type securityGroupList struct{ securityGroupResource }

var _ list.ListResourceWithConfigure = (*securityGroupList)(nil)

// NewSecurityGroupList returns the cloudstack_security_group list resource.
func NewSecurityGroupList() list.ListResource {
	return &securityGroupList{securityGroupResource{kit.Resource{Name: "security_group"}}}
}

func (r *securityGroupList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists security groups, except `default`, which the server makes and will not delete.", kit.ByTags)
}

func (r *securityGroupList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.SecurityGroup, securityGroupModel]{
		Search: r.Client.Networks.SearchSecurityGroups,
		Skip:   func(group *cloudstack.SecurityGroup, _ api.Search) bool { return group.Name == "default" },
		Identify: func(group *cloudstack.SecurityGroup) api.Named {
			return api.Named{ID: group.Id, Name: group.Name}
		},
		FromAPI: func(_ context.Context, m *securityGroupModel, group *cloudstack.SecurityGroup) error {
			m.fromAPI(r.Provider, group)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
