package kit

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// ZoneModel is embedded by the model of a type whose zone comes from the resource or the provider.
type ZoneModel struct {
	Zone types.String `tfsdk:"zone"`
}

func (m *ZoneModel) zone() *types.String { return &m.Zone }

type zoned interface{ zone() *types.String }

// PlanZone plans the zone argument.
func (p *Planner[M]) PlanZone(ctx context.Context, configured, prior types.String, planned *types.String, current CurrentReference) {
	if p.Creating && configured.IsNull() {
		*planned = p.DefaultZone
	}
	if p.Creating && values.IsEmpty(p.ZoneOrDefault(configured)) {
		p.AddError(errs.OnAttribute("zone", errors.New("`zone` must be set, here or on the provider")))
	}
	p.ReplaceIfMoved(ctx, Reference{Argument: "zone", Prior: prior, Planned: planned, Current: current, Resolve: p.Client.Infrastructure.ZoneID})
}
