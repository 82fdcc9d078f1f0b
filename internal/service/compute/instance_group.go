package compute

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var instanceGroups = api.Finder[cloudstack.InstanceGroup]{
	Kind: "instance group",
	List: api.Read(api.SDK.VMGroup.ListInstanceGroups, &cloudstack.ListInstanceGroupsParams{}),
}

// InstanceGroup reads an instance group.
func (c *Client) InstanceGroup(ctx context.Context, project, id string) (*cloudstack.InstanceGroup, error) {
	return instanceGroups.Find(ctx, c.API, project, id)
}

// CreateInstanceGroup creates an instance group.
func (c *Client) CreateInstanceGroup(ctx context.Context, owner api.Owner, name string) (*api.Creation[cloudstack.InstanceGroup], error) {
	req := api.Write(api.SDK.VMGroup.CreateInstanceGroup, api.SDK.VMGroup.NewCreateInstanceGroupParams(name)).OwnedBy(owner)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.InstanceGroup]{
		Description: fmt.Sprintf("an instance group named %q", name),
		Candidates:  instanceGroups.List.InScopeOf(req).With("name", name),
		Unique:      true,
	})
}

// RenameInstanceGroup renames a group. Its instances stay in it.
func (c *Client) RenameInstanceGroup(ctx context.Context, id, name string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VMGroup.UpdateInstanceGroup, api.SDK.VMGroup.NewUpdateInstanceGroupParams(id)).With("name", name))
}

// DeleteInstanceGroup deletes a group, which leaves its instances in none.
func (c *Client) DeleteInstanceGroup(ctx context.Context, project, id string) error {
	return instanceGroups.Remove(ctx, c.API, project, id, api.Write(api.SDK.VMGroup.DeleteInstanceGroup, api.SDK.VMGroup.NewDeleteInstanceGroupParams(id)))
}

// SearchInstanceGroups leaves out the group without a name, which the server makes for instances that leave theirs.
func (c *Client) SearchInstanceGroups(ctx context.Context, s api.Search) ([]*cloudstack.InstanceGroup, error) {
	nameless := func(group *cloudstack.InstanceGroup) bool { return group.Name == "" }
	return api.Searcher[cloudstack.InstanceGroup]{List: instanceGroups.List, Gone: nameless}.Search(ctx, c.API, s)
}
