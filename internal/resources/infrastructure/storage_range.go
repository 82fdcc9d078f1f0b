package infrastructure

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type storageRangeModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	PodID     types.String `tfsdk:"pod_id"`
	ZoneID    types.String `tfsdk:"zone_id"`
	NetworkID types.String `tfsdk:"network_id"`
	Gateway   types.String `tfsdk:"gateway"`
	Netmask   types.String `tfsdk:"netmask"`
	StartIP   types.String `tfsdk:"start_ip"`
	EndIP     types.String `tfsdk:"end_ip"`
	VLAN      types.Int64  `tfsdk:"vlan"`
}

var storageRange = &lifecycle.Definition[storageRangeModel, infrastructure.StorageRange]{
	Name:   "storage_network_ip_range",
	Schema: storageRangeSchema,
	Arguments: args.Table{
		"pod_id":  replaces,
		"gateway": replaces,
		"netmask": inPlace,
		// The server refuses new bounds that overlap the old ones.
		"start_ip": replaces,
		"end_ip":   {Edit: args.Replaces, DefaultFrom: "start_ip"},
		"vlan":     {Edit: args.InPlace, Default: types.Int64Value(0), Irreversible: true},
	},
	Commands: kit.Commands{
		Create: []string{"createStorageNetworkIpRange", "listStorageNetworkIpRange"}, Delete: []string{"deleteStorageNetworkIpRange"},
		Edit: map[string][]string{"updateStorageNetworkIpRange": {"netmask", "vlan"}},
	},
	Plan:   planStorageRange,
	Create: createStorageRange,
	Finish: finishStorageRange,
	Find: func(ctx context.Context, o *kit.Operation, m *storageRangeModel) (*infrastructure.StorageRange, error) {
		return o.Client.Infrastructure.StorageRange(ctx, m.ID.ValueString())
	},
	FromAPI: (*storageRangeModel).fromAPI,
	Update:  updateStorageRange,
	Delete:  deleteStorageRange,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.StorageRange, error) {
		return o.Client.Infrastructure.SearchStorageRanges(ctx, s)
	},
	Narrows: listing.WithinZone,
	Label:   func(r *infrastructure.StorageRange) string { return r.Startip + "-" + r.Endip },
}

func storageRangeSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A pod's addresses for storage traffic. The server refuses to change or delete it while they are in use." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"pod_id":     attrs.RequiredID("The ID of the pod."),
			"zone_id":    attrs.Computed("The ID of the pod's zone."),
			"network_id": attrs.Computed("The ID of the zone's storage network."),
			"gateway":    attrs.Required("The address of the subnet's gateway.", validate.NotEmpty, validate.IPv4),
			"netmask":    attrs.Required("The subnet's mask.", validate.NotEmpty, validate.IPv4),
			"start_ip":   attrs.Required("The first address of the range.", validate.NotEmpty, validate.IPv4),
			"end_ip":     attrs.OptionalComputed("The last address of the range.", validate.IPv4),
			"vlan":       attrs.OptionalComputedInt64("The VLAN, or 0 for an untagged range.", int64validator.AtLeast(0)),
		},
	}
}

func (m *storageRangeModel) fromAPI(s *infrastructure.StorageRange) {
	m.ID, m.PodID = types.StringValue(s.Id), values.Stable(m.PodID, s.Podid)
	m.ZoneID, m.NetworkID = values.String(m.ZoneID, s.Zoneid), values.String(m.NetworkID, s.Networkid)
	m.Gateway, m.Netmask = types.StringValue(s.Gateway), types.StringValue(s.Netmask)
	m.StartIP, m.EndIP = types.StringValue(s.Startip), types.StringValue(s.Endip)
	m.VLAN = values.Int64(m.VLAN, s.Vlan)
}

func planStorageRange(_ context.Context, p *planning.Planner[storageRangeModel]) {
	if !p.Replacing() {
		p.AddError(checkRange(p.Plan.Gateway, p.Plan.Netmask, p.Plan.StartIP, p.Plan.EndIP))
	}
}

func createStorageRange(ctx context.Context, o *kit.Operation, m *storageRangeModel) (*api.Creation[infrastructure.StorageRange], error) {
	p := &cloudstack.CreateStorageNetworkIpRangeParams{}
	p.SetPodid(m.PodID.ValueString())
	p.SetGateway(m.Gateway.ValueString())
	p.SetNetmask(m.Netmask.ValueString())
	p.SetStartip(m.StartIP.ValueString())
	values.SetString(m.EndIP, p.SetEndip)
	values.SetInt(values.NonZero(m.VLAN), p.SetVlan)
	pod, err := o.Client.Infrastructure.Pod(ctx, m.PodID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("pod_id", err)
	}
	creation, err := o.Client.Infrastructure.CreateStorageRange(ctx, p)
	return thenEnableIfDue(ctx, o, pod.Zoneid, creation, err)
}

// finishStorageRange reads the range, since the job's result lacks its pod, its zone and its network.
func finishStorageRange(ctx context.Context, o *kit.Operation, _, _ *storageRangeModel, made *infrastructure.StorageRange) error {
	held, err := o.Client.Infrastructure.StorageRange(ctx, made.Id)
	if err == nil {
		*made = *held
	}
	return err
}

func updateStorageRange(ctx context.Context, o *kit.Operation, m, plan *storageRangeModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateStorageNetworkIpRangeParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Netmask, plan.Netmask, p.SetNetmask)
	if values.SetChangedInt(&edits, m.VLAN, plan.VLAN, p.SetVlan); !edits.Any {
		return nil
	}
	return o.Client.Infrastructure.UpdateStorageRange(ctx, p)
}

func deleteStorageRange(ctx context.Context, o *kit.Operation, m *storageRangeModel) error {
	// This settles a provisional ID.
	held, err := o.Client.Infrastructure.StorageRange(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	m.fromAPI(held)
	return evicting(ctx, o, "storage_network_ip_range", m.ZoneID, o.Client.Infrastructure.DeleteStorageRange, m.ID)
}
