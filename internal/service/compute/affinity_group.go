package compute

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var affinityGroups = api.Finder[cloudstack.AffinityGroup]{
	Kind: "affinity group",
	List: api.Read(api.SDK.AffinityGroup.ListAffinityGroups, &cloudstack.ListAffinityGroupsParams{}),
}

// AffinityGroup reads an affinity group.
func (c *Client) AffinityGroup(ctx context.Context, project, id string) (*cloudstack.AffinityGroup, error) {
	return affinityGroups.Find(ctx, c.API, project, id)
}

// CreateAffinityGroup creates an affinity group.
func (c *Client) CreateAffinityGroup(ctx context.Context, p *cloudstack.CreateAffinityGroupParams) (*api.Creation[cloudstack.AffinityGroup], error) {
	req := api.Write(api.SDK.AffinityGroup.CreateAffinityGroup, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.AffinityGroup]{
		Description: fmt.Sprintf("an affinity group named %q", name),
		Candidates:  affinityGroups.List.InScopeOf(req).With("name", name),
		Unique:      true,
	})
}

// DeleteAffinityGroup deletes a group, whether or not instances are in it.
func (c *Client) DeleteAffinityGroup(ctx context.Context, project, id string) error {
	p := &cloudstack.DeleteAffinityGroupParams{}
	p.SetId(id)
	return affinityGroups.Remove(ctx, c.API, project, id, api.Write(api.SDK.AffinityGroup.DeleteAffinityGroup, p))
}

// SearchAffinityGroups lists affinity groups.
func (c *Client) SearchAffinityGroups(ctx context.Context, s api.Search) ([]*cloudstack.AffinityGroup, error) {
	return api.Searcher[cloudstack.AffinityGroup]{List: affinityGroups.List}.Search(ctx, c.API, s)
}
