package image

import (
	"context"
	"errors"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/image"
)

func zonesAttribute() schema.Attribute {
	return schema.SetAttribute{
		MarkdownDescription: "The names or IDs of all the zones that hold the image, in place of `zone`." +
			" The image keeps its ID when this changes: it is copied to the new zones, and then deleted from those that are no longer listed.",
		ElementType: types.StringType, Optional: true,
		Validators: []validator.Set{
			setvalidator.SizeAtLeast(1), setvalidator.NoNullValues(), setvalidator.ConflictsWith(path.MatchRoot("zone")),
			setvalidator.ValueStringsAre(validate.NotEmpty, stringvalidator.NoneOf(allZones, allZonesID)),
		},
	}
}

// planZones plans `zone` and `zones`. A new image that is not downloaded starts in the zone of its source.
func planZones[M any](ctx context.Context, p *planning.Planner[M], kind *image.Kind, config, prior, plan *imageModel, downloaded bool) {
	current := planning.Current[cloudstack.Template](p)
	switch {
	case !config.Zones.IsNull():
		plan.Zone = types.StringNull()
		if !p.Creating && !plan.Zones.Equal(prior.Zones) {
			t, err := current()
			p.RequiresReplaceIf(err == nil && t.CrossZones, "zones")
		}
	case p.Creating && config.Zone.IsNull() && downloaded:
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
			held, err := p.Client.Images.Zones(ctx, kind, t.Projectid, t.Id)
			if at := slices.IndexFunc(held, func(zone api.Named) bool { return zone.Is(plan.Zone.ValueString()) }); at >= 0 && !t.CrossZones {
				return held[at], nil
			}
			return zoneOf(t), err
		}
		p.ReplaceIfMoved(ctx, planning.Reference{Argument: "zone", Prior: prior.Zone, Planned: &plan.Zone, Current: holding, Resolve: zoneOrAll(p.Client)})
	}
}

// checkZones refuses the zones that the image cannot get to. It goes after all that may replace the image.
func checkZones[M any](ctx context.Context, p *planning.Planner[M], kind *image.Kind, prior, plan *imageModel) {
	// The rest is checked when the replacement is planned again as a create.
	if p.Replacing() {
		for _, zone := range values.ToSlice(plan.Zones) {
			p.CheckName(ctx, planning.Reference{Argument: "zones", Planned: new(types.StringValue(zone)), Resolve: p.Client.Infrastructure.ZoneID})
		}
		return
	}
	if !values.IsSet(plan.Zones) || plan.Zones.Equal(prior.Zones) {
		return
	}
	// A new image starts in one zone.
	held := make([]api.Named, 1)
	if !p.Creating {
		t, err := planning.Current[cloudstack.Template](p)()
		if err == nil {
			held, err = p.Client.Images.Zones(ctx, kind, t.Projectid, t.Id)
		}
		if err != nil {
			return
		}
	}
	switch {
	case len(plan.Zones.Elements()) <= len(held):
	case plan.Direct.ValueBool():
		p.AddError(errs.OnAttribute("zones", errors.New("with `direct_download` the cloud holds nothing to copy to another zone;"+
			" name one zone, or set `zone = \"all\"`")))
	default:
		p.RequireCommand(ctx, p.Diagnostics, path.Root("zones"), kind.CopyCommand())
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

// updateZones takes the image from the zones of m to the planned ones.
func (m *imageModel) updateZones(ctx context.Context, o *kit.Operation, kind *image.Kind, planned types.Set) error {
	if !values.IsSet(planned) || planned.Equal(m.Zones) {
		return nil
	}
	m.Zones = planned
	zones, err := resolveZones(ctx, o, m.Zones)
	if err != nil {
		return err
	}
	projectID, err := o.Client.ProjectID(ctx, m.Project.ValueString())
	if err != nil {
		return err
	}
	return errs.OnAttribute("zones", o.Client.Images.SetZones(ctx, kind, projectID, m.ID.ValueString(), zones))
}

func (m *imageModel) readZones(ctx context.Context, o *kit.Operation, kind *image.Kind, t *cloudstack.Template) error {
	if m.Zones.IsNull() {
		return nil
	}
	held, err := o.Client.Images.Zones(ctx, kind, t.Projectid, t.Id)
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
