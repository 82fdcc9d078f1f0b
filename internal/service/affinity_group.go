package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var affinityGroups = finder[cloudstack.AffinityGroup]{
	kind: "affinity group",
	list: encode(sdk.AffinityGroup.ListAffinityGroups, &cloudstack.ListAffinityGroupsParams{}),
}

// AffinityGroup reads an affinity group.
func (c *Client) AffinityGroup(ctx context.Context, project, id string) (*cloudstack.AffinityGroup, error) {
	return affinityGroups.find(ctx, c, project, id)
}

// CreateAffinityGroup creates an affinity group.
func (c *Client) CreateAffinityGroup(ctx context.Context, p *cloudstack.CreateAffinityGroupParams) (*Creation[cloudstack.AffinityGroup], error) {
	req := encode(sdk.AffinityGroup.CreateAffinityGroup, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.AffinityGroup]{
		describe:   fmt.Sprintf("an affinity group named %q", name),
		candidates: affinityGroups.list.inScopeOf(req).with("name", name),
		unique:     true,
	})
}

// DeleteAffinityGroup deletes a group, whether or not machines are in it.
func (c *Client) DeleteAffinityGroup(ctx context.Context, project, id string) error {
	p := &cloudstack.DeleteAffinityGroupParams{}
	p.SetId(id)
	return c.remove(ctx, encode(sdk.AffinityGroup.DeleteAffinityGroup, p), affinityGroups.exists(c, project, id))
}
