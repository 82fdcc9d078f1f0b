package offering

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// scope confines a service or disk offering.
type scope struct {
	DomainIDs types.Set `tfsdk:"domain_ids"`
	ZoneIDs   types.Set `tfsdk:"zone_ids"`
}

func (s *scope) scopeFromAPI(domainIDs, zoneIDs string) {
	s.DomainIDs, s.ZoneIDs = values.StringSet(s.DomainIDs, values.SplitList(domainIDs)), values.StringSet(s.ZoneIDs, values.SplitList(zoneIDs))
}

func (s *scope) setScope(domains, zones func([]string)) {
	setIDs(s.DomainIDs, domains)
	setIDs(s.ZoneIDs, zones)
}

func (s *scope) changeScope(edits *values.Changes, plan *scope, domains, zones func(string)) {
	editScope(edits, s.DomainIDs, plan.DomainIDs, allDomains, domains)
	editScope(edits, s.ZoneIDs, plan.ZoneIDs, allZones, zones)
}

// checkScope refuses the scopes, and the changes of scope, that the server keeps for root administrators.
func checkScope[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan *scope) {
	if values.IsEmpty(config.DomainIDs) {
		checkMaker(ctx, p, ": set `domain_ids`")
	}
	if p.Creating || p.Replacing() {
		return
	}
	zones := values.ToSlice(plan.ZoneIDs)
	known := !plan.ZoneIDs.IsUnknown() && len(zones) == len(plan.ZoneIDs.Elements())
	if known && !values.SameElements(values.ToSlice(prior.ZoneIDs), zones) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("zone_ids", errors.New("only a root administrator may change an offering's zones: make a new offering instead")))
	}
	if values.IsSet(prior.DomainIDs) && values.IsEmpty(plan.DomainIDs) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("domain_ids", errors.New("only a root administrator may open an offering to all domains")))
	}
}

// Earlier releases lacked some arguments of scope, so operators confined those offerings by hand. Such an argument is keptScope.

const keptScopeText = " If this argument was never set, the server's value is left alone. Removing it, or setting it to `[]`, lifts the restriction."

var keptScope = args.Facts{Edit: args.InPlace, Omitted: args.Planned}

func keptScopeSet(description string) schema.Attribute {
	attribute := attrs.OptionalSet(description+keptScopeText, validate.ID)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Set{setplanmodifier.UseStateForUnknown()}
	return attribute
}

// planKeptScope lifts a restriction that has left the configuration. One that was never in it would be lost in a replacement, so that is refused.
// The first call of a plan cannot see -replace, so it leaves the restriction for the second, which only a replacement has.
func planKeptScope[M any, V attr.Value](ctx context.Context, p *planning.Planner[M], argument string, config, prior V, plan *V) {
	unwritten := private.Key[string]("unwritten_" + argument)
	switch {
	case p.Creating:
		if held := unwritten.Get(ctx, p.Private, p.Diagnostics); held != "" {
			p.AddError(errs.OnAttribute(argument, fmt.Errorf("this offering is confined to %s, and its replacement would be open to all."+
				" Set `%s` to that value to keep it so, or to [] to open it", held, argument)))
		}
		return
	case !config.IsNull() || !values.IsSet(prior):
	case p.Removed(argument):
		*plan = config
	default:
		unwritten.Set(ctx, p.Private, prior.String(), p.Diagnostics)
		return
	}
	unwritten.Remove(ctx, p.Private, p.Diagnostics)
}
