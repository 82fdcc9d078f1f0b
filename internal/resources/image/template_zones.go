package image

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

func planZones(ctx context.Context, p *planning.Planner[templateModel], current planning.Lookup[cloudstack.Template]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	switch {
	case !config.Zones.IsNull():
		plan.Zone = types.StringNull()
		if !p.Creating && !plan.Zones.Equal(prior.Zones) {
			t, err := current()
			p.RequiresReplaceIf(err == nil && t.CrossZones, "zones")
		}
	case p.Creating && config.Zone.IsNull() && !config.isCopy():
		plan.Zone = values.Coalesce(p.DefaultZone, types.StringValue(allZones))
	case !prior.Zones.IsNull() && config.Zone.IsNull():
		plan.Zone = types.StringUnknown()
	default:
		holding := func() (api.Named, error) {
			t, err := current()
			if err != nil {
				return api.Named{}, err
			}
			// Any zone that holds a copy will do.
			held, err := p.Client.Images.TemplateZones(ctx, t.Projectid, t.Id)
			if at := slices.IndexFunc(held, func(zone api.Named) bool { return zone.Is(plan.Zone.ValueString()) }); at >= 0 && !t.CrossZones {
				return held[at], nil
			}
			return zoneOf(t), err
		}
		p.ReplaceIfMoved(ctx, planning.Reference{Argument: "zone", Prior: prior.Zone, Planned: &plan.Zone, Current: holding, Resolve: zoneOrAll(p.Client)})
	}
}

// resolveZones returns each zone's ID, with what the configuration calls it.
func resolveZones(ctx context.Context, o *kit.Operation, references types.Set) (zones []api.Named, _ error) {
	for _, reference := range values.ToSlice(references) {
		id, err := kit.Resolve(ctx, "zones", types.StringValue(reference), o.Client.Infrastructure.ZoneID, nil)
		if err != nil {
			return nil, err
		}
		zones = append(zones, api.Named{ID: id, Name: reference})
	}
	return zones, nil
}

func updateZones(ctx context.Context, o *kit.Operation, m *templateModel) error {
	zones, err := resolveZones(ctx, o, m.Zones)
	if err != nil {
		return err
	}
	projectID, err := o.Client.ProjectID(ctx, m.Project.ValueString())
	if err != nil {
		return err
	}
	return errs.OnAttribute("zones", o.Client.Images.SetTemplateZones(ctx, projectID, m.ID.ValueString(), zones))
}

func readZones(ctx context.Context, o *kit.Operation, m *templateModel, t *cloudstack.Template) error {
	if m.Zones.IsNull() {
		return nil
	}
	held, err := o.Client.Images.TemplateZones(ctx, t.Projectid, t.Id)
	if err != nil {
		return err
	}
	var zones []string
	for _, zone := range held {
		written := slices.DeleteFunc(values.ToSlice(m.Zones), func(reference string) bool { return !zone.Is(reference) })
		if len(written) == 0 {
			written = []string{zone.Name}
		}
		zones = append(zones, written...)
	}
	m.Zones = values.StringSet(types.SetValueMust(types.StringType, nil), zones)
	return nil
}
