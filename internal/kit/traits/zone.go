package traits

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
)

// ZoneModel is embedded by the model of a type whose zone comes from the resource or the provider.
type ZoneModel struct {
	Zone types.String `tfsdk:"zone"`
}

// ZoneArgument returns the field.
func (m *ZoneModel) ZoneArgument() *types.String { return &m.Zone }

// Zoned is a model that embeds ZoneModel.
type Zoned interface{ ZoneArgument() *types.String }

// PlanZone plans the zone argument.
func PlanZone[M any](ctx context.Context, p *planning.Planner[M], configured, prior types.String, planned *types.String, current planning.CurrentReference) {
	if p.Creating && configured.IsNull() {
		*planned = p.DefaultZone
	}
	if p.Creating && values.IsEmpty(p.ZoneOrDefault(configured)) {
		p.AddError(errs.OnAttribute("zone", errors.New("`zone` must be set, here or on the provider")))
	}
	p.ReplaceIfMoved(ctx, planning.Reference{Argument: "zone", Prior: prior, Planned: planned, Current: current, Resolve: p.Client.Infrastructure.ZoneID})
}
