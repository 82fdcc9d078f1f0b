package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type volumeModel struct {
	dataVolume
	OfferingID types.String `tfsdk:"disk_offering_id"`
	ZoneID     types.String `tfsdk:"zone_id"`
}

var volume = &lifecycle.Definition[volumeModel, cloudstack.Volume]{
	Name: "volume",
	Schema: func() schema.Schema {
		return dataVolumeSchema("A data volume, which `cloudstack_attach_volume` can attach."+
			" For new configurations, prefer `cloudstack_disk`: it manages the same object, accepts names as well as IDs, and attaches the volume"+
			" itself.", map[string]schema.Attribute{
			"disk_offering_id": attrs.RequiredID("The ID of the disk offering."),
			"zone_id":          attrs.OptionalComputed("The ID of the zone. Defaults to the provider's `zone`.", validate.ID),
		})
	},
	Arguments: args.Join(dataVolumeArguments, args.Table{
		"disk_offering_id": {Edit: args.InPlace},
		"zone_id":          {Edit: args.Replaces, Omitted: args.Planned},
	}),
	Commands: kit.Commands{
		Create: []string{"createVolume", "listVolumes"}, Delete: []string{"deleteVolume"},
		With: map[string][]string{"updateVolume": {"delete_protection"}},
		Edit: map[string][]string{"updateVolume": {"name", "delete_protection"}, "resizeVolume": {"size", "disk_offering_id", "min_iops", "max_iops"}},
	},
	Owner:  volumeOwner,
	Tags:   volumeTags,
	Create: createVolume,
	Finish: editVolume,
	Find: func(ctx context.Context, o *kit.Operation, m *volumeModel) (*cloudstack.Volume, error) {
		return m.find(ctx, o)
	},
	FromAPI: (*volumeModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *volumeModel) error {
		v, err := m.find(ctx, o)
		if err != nil {
			return err
		}
		defer m.fromAPI(v)
		if err := transfer(ctx, o, v, &m.dataVolume, &plan.dataVolume, nil); err != nil {
			return err
		}
		return editVolume(ctx, o, m, plan, v)
	},
	Delete: deleteVolume,
	Plan:   planVolume,
	PlanDestroy: func(ctx context.Context, p *planning.Planner[volumeModel]) {
		planDestruction(ctx, p, &p.Prior.dataVolume)
	},
	Search:      searchDataVolumes,
	Narrows:     listing.WithinZone,
	Ungenerated: []string{"storage_id"},
}

func (m *volumeModel) fromAPI(v *cloudstack.Volume) {
	m.dataVolume.fromAPI(v)
	m.OfferingID, m.ZoneID = types.StringValue(v.Diskofferingid), types.StringValue(v.Zoneid)
}

func planVolume(ctx context.Context, p *planning.Planner[volumeModel]) {
	if p.Creating && values.IsEmpty(p.ZoneOrDefault(p.Config.ZoneID)) {
		p.AddError(errs.OnAttribute("zone_id", errors.New("`zone_id` must be set, or else the provider's `zone`")))
	}
	config, prior, plan := &p.Config.dataVolume, &p.Prior.dataVolume, &p.Plan.dataVolume
	newOffering := values.HasChange(p.Prior.OfferingID, p.Plan.OfferingID)
	planTransfer(ctx, p, config, prior, plan, false)
	planDataVolume(ctx, p, config, prior, plan, newOffering)
	warnOfLiveResize(ctx, p, prior, plan)
	if !newOffering {
		refuseSizeRemoval(ctx, p, prior)
	}
	if values.IsKnown(plan.MaxIOPS) && (newOffering || !plan.sameIOPS(prior)) {
		refuseFixedIOPS(ctx, p, p.Plan.OfferingID.ValueString())
	}
	planPool(ctx, p, prior, plan, p.ZoneOrDefault(p.Config.ZoneID))
}

func createVolume(ctx context.Context, o *kit.Operation, m *volumeModel) (*api.Creation[cloudstack.Volume], error) {
	zone := m.ZoneID
	if !values.IsSet(zone) {
		zone = o.DefaultZone
	}
	zoneID, err := kit.Resolve(ctx, "zone_id", zone, o.Client.Infrastructure.ZoneID, nil)
	if err != nil {
		return nil, err
	}
	return m.allocate(ctx, o, zoneID, m.OfferingID.ValueString())
}

func editVolume(ctx context.Context, o *kit.Operation, m, plan *volumeModel, v *cloudstack.Volume) error {
	if err := reshape(ctx, o, v, &m.dataVolume, &plan.dataVolume, plan.OfferingID.ValueString()); err != nil {
		return err
	}
	recordSize(ctx, o, storage.GiB(v))
	return relabel(ctx, o, v, &plan.dataVolume)
}

func deleteVolume(ctx context.Context, o *kit.Operation, m *volumeModel) error {
	v, err := deletable(ctx, o, &m.dataVolume)
	if err != nil {
		return err
	}
	if v.Virtualmachineid != "" {
		return fmt.Errorf("the volume is attached to instance %s; detach it first", instanceOf(v))
	}
	return o.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id)
}
