package network

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type aclList struct{ aclResource }

var _ list.ListResourceWithConfigure = (*aclList)(nil)

// NewACLList returns the cloudstack_network_acl list resource.
func NewACLList() list.ListResource {
	return &aclList{aclResource{kit.Resource{Name: "network_acl"}}}
}

func (r *aclList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists the network ACLs of VPCs. It leaves out those that all VPCs share.", kit.ByZone)
}

func (r *aclList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[api.Named, aclModel]{
		Search: func(ctx context.Context, search api.Search) (found []*api.Named, _ error) {
			acls, err := r.Client.Rules.ACLsOfVPCs(ctx, search)
			for _, acl := range acls {
				found = append(found, &acl)
			}
			return found, err
		},
		Identify: func(acl *api.Named) api.Named { return *acl },
		FromAPI:  func(ctx context.Context, m *aclModel, _ *api.Named) error { return r.read(ctx, m) },
	}.Stream(ctx, &r.Resource, req, stream)
}
