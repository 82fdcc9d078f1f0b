package image

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// ISO reads an ISO.
func (c *Client) ISO(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	return catalog.ISOs.Find(ctx, c.API, project, id)
}

// RegisterISO starts an ISO's download.
func (c *Client) RegisterISO(ctx context.Context, p *cloudstack.RegisterIsoParams) (*api.Creation[cloudstack.Template], error) {
	req := api.Write(api.SDK.ISO.RegisterIso, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Template]{
		Description: fmt.Sprintf("an ISO named %q", name),
		Candidates:  catalog.ListISOs("self").InScopeOf(req).With("name", name).With("showunique", "true"),
	})
}

// AwaitISO is AwaitTemplate for an ISO.
func (c *Client) AwaitISO(ctx context.Context, projectID, id string) error {
	return c.awaitCopies(ctx, catalog.ListISOs("self").InProject(projectID).With("id", id))
}

// UpdateISO changes an ISO's own settings.
func (c *Client) UpdateISO(ctx context.Context, p *cloudstack.UpdateIsoParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.ISO.UpdateIso, p))
}

// UpdateISOPermissions changes who may see and extract an ISO.
func (c *Client) UpdateISOPermissions(ctx context.Context, p *cloudstack.UpdateIsoPermissionsParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.ISO.UpdateIsoPermissions, p))
}

// DeleteISO deletes an ISO in all its zones, unless an instance has it in its drive.
func (c *Client) DeleteISO(ctx context.Context, project, id string) error {
	return c.deleteImage(ctx, catalog.ISOs, project, id, ISOs.remove.With("id", id))
}

// ISOUsers describes the instances that have an ISO in their drive.
func (c *Client) ISOUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "", "", func(vm *cloudstack.VirtualMachine) bool { return vm.Isoid == id })
}

// SearchISOs lists the ISOs that one of the server's filters admits, once for each of their zones.
func (c *Client) SearchISOs(ctx context.Context, s api.Search, filter string) ([]*cloudstack.Template, error) {
	return api.Searcher[cloudstack.Template]{List: catalog.ListISOs(filter)}.Search(ctx, c.API, s)
}
