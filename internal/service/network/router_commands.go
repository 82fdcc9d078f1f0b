package network

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var appliances = api.Finder[cloudstack.Router]{Kind: "router", List: api.Read(api.SDK.Router.ListRouters, &cloudstack.ListRoutersParams{})}

// SearchRouters lists routers, perhaps only those that serve one network.
func (c *Client) SearchRouters(ctx context.Context, s api.Search, networkID string) ([]*cloudstack.Router, error) {
	return api.Searcher[cloudstack.Router]{List: appliances.List.WithOptional("networkid", networkID)}.Search(ctx, c.API, s)
}

// RebootRouter stops a running router, starts it, and applies its rules again.
func (c *Client) RebootRouter(ctx context.Context, id string, forced bool) error {
	p := api.SDK.Router.NewRebootRouterParams(id)
	p.SetForced(forced)
	return appliances.Explain(ctx, c.API, "", id, c.API.Do(ctx, api.Write(api.SDK.Router.RebootRouter, p)))
}

// UpgradeRouter starts a router anew from the present system template, unless it has that. Only the command
// can tell: a router whose software was patched in place is listed as needing no upgrade, whatever its template.
func (c *Client) UpgradeRouter(ctx context.Context, id string) error {
	router, err := appliances.Find(ctx, c.API, "", id)
	if err != nil {
		return err
	}
	// The command only submits a reboot, and lists its job.
	req := api.Write(api.SDK.Template.UpgradeRouterTemplate, api.SDK.Template.NewUpgradeRouterTemplateParams()).With("id", id)
	submitted, err := api.Run[struct {
		Count     int
		AsyncJobs []struct{ JobID string }
	}](ctx, c.API, req)
	if api.IsRefusal(err, "already at the latest version") {
		return nil
	} else if err != nil {
		return err
	}
	for _, job := range submitted.AsyncJobs {
		if err := c.API.Do(ctx, api.Read(api.SDK.Asyncjob.QueryAsyncJobResult, api.SDK.Asyncjob.NewQueryAsyncJobResultParams(job.JobID))); err != nil {
			return fmt.Errorf("rebooting router %s: %w", router.Name, err)
		}
	}
	if router, err = appliances.Find(ctx, c.API, router.Projectid, id); err == nil && router.Requiresupgrade {
		err = fmt.Errorf("router %s still has the version %s. The zone may lack a newer system template", router.Name, router.Version)
	}
	return err
}
