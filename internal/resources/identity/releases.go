package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
)

// requireForEdit is Provider.RequireVersion for an argument that every release takes at creation. It blames the edit, and not the argument.
func requireForEdit[M any](ctx context.Context, p *planning.Planner[M], argument, edit, release string) {
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast(release) {
		p.AddError(errs.OnAttribute(argument, p.Client.Require(ctx, release, edit)))
		return
	}
	p.RequireVersion(ctx, &p.Response.Diagnostics, path.Root(argument), release)
}
