package infrastructure

import (
	"cmp"
	"context"
	"fmt"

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

type managementRangeModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	PodID        types.String `tfsdk:"pod_id"`
	ZoneID       types.String `tfsdk:"zone_id"`
	StartIP      types.String `tfsdk:"start_ip"`
	EndIP        types.String `tfsdk:"end_ip"`
	VLAN         types.Int64  `tfsdk:"vlan"`
	ForSystemVMs types.Bool   `tfsdk:"for_system_vms"`
}

var managementRange = &lifecycle.Definition[managementRangeModel, infrastructure.ManagementRange]{
	Name:   "management_ip_range",
	Schema: managementRangeSchema,
	// The server's command to move a range can corrupt the pod's other ranges, so no edit is made in place.
	Arguments: args.Table{
		"pod_id":         replaces,
		"start_ip":       replaces,
		"end_ip":         {Edit: args.Replaces, DefaultFrom: "start_ip"},
		"vlan":           {Edit: args.Replaces, Default: types.Int64Value(0)},
		"for_system_vms": {Edit: args.Replaces, Default: types.BoolValue(false)},
	},
	Commands: kit.Commands{Create: []string{"createManagementNetworkIpRange", "listPods"}, Delete: []string{"deleteManagementNetworkIpRange"}},
	Plan:     planManagementRange,
	Create:   createManagementRange,
	Find:     findManagementRange,
	FromAPI: func(m *managementRangeModel, r *infrastructure.ManagementRange) {
		m.ID, m.PodID, m.ZoneID = types.StringValue(r.Key()), types.StringValue(r.PodID), types.StringValue(r.ZoneID)
		m.StartIP, m.EndIP = types.StringValue(r.Start), types.StringValue(r.End)
		m.VLAN, m.ForSystemVMs = types.Int64Value(int64(r.VLAN)), types.BoolValue(r.ForSystemVMs)
	},
	Delete: deleteManagementRange,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.ManagementRange, error) {
		return o.Client.Infrastructure.SearchManagementRanges(ctx, s)
	},
	Narrows: listing.WithinZone,
	Label:   func(r *infrastructure.ManagementRange) string { return r.Start + "-" + r.End },
}

const highestVLAN = 4094

func managementRangeSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A further range of a pod's management addresses, for system VMs and routers. It lies in the pod's subnet," +
			" and has the pod's gateway and netmask. The server refuses to delete it while any of its addresses is in use.\n\n" +
			"The list and the data sources also show the range that `cloudstack_pod` manages. Do not import that one." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"pod_id":         attrs.RequiredID("The ID of the pod."),
			"zone_id":        attrs.Computed("The ID of the pod's zone."),
			"start_ip":       attrs.Required("The first address of the range.", validate.NotEmpty, validate.IPv4),
			"end_ip":         attrs.OptionalComputed("The last address of the range.", validate.IPv4),
			"vlan":           attrs.OptionalComputedInt64("The VLAN, or 0 for an untagged range.", int64validator.Between(0, highestVLAN)),
			"for_system_vms": attrs.OptionalComputedBool("Whether the range is reserved for the console proxy and the secondary storage VM."),
		},
	}
}

func (m *managementRangeModel) described() *infrastructure.ManagementRange {
	return &infrastructure.ManagementRange{
		AddressRange: infrastructure.AddressRange{Start: m.StartIP.ValueString(), End: cmp.Or(m.EndIP.ValueString(), m.StartIP.ValueString())},
		PodID:        m.PodID.ValueString(), VLAN: int(m.VLAN.ValueInt64()), ForSystemVMs: m.ForSystemVMs.ValueBool(),
	}
}

// checkFits holds the range against a pod's subnet, and against its ranges but one.
func (m *managementRangeModel) checkFits(pod *cloudstack.Pod, exceptID string) error {
	wanted := m.described()
	if err := checkRange(types.StringValue(pod.Gateway), types.StringValue(pod.Netmask), m.StartIP, types.StringValue(wanted.End)); err != nil {
		return err
	}
	for _, other := range infrastructure.ManagementRanges(pod) {
		if other.Key() != exceptID && overlap(wanted.AddressRange, other.AddressRange) {
			return errs.OnAttribute("start_ip", fmt.Errorf("the range overlaps the pod's range %s-%s, whose ID for an import"+
				" is %s", other.Start, other.End, other.Key()))
		}
	}
	return nil
}

// planManagementRange leaves a new range to the apply, since the same plan may widen the pod's subnet, and nothing is lost.
func planManagementRange(ctx context.Context, p *planning.Planner[managementRangeModel]) {
	if !p.Replacing() || !values.IsSet(p.Config.PodID) || !values.IsSet(p.Config.StartIP) {
		return
	}
	if pod, err := p.Client.Infrastructure.Pod(ctx, p.Config.PodID.ValueString()); err == nil {
		if err := p.Config.checkFits(pod, p.Prior.ID.ValueString()); err != nil {
			p.AddError(fmt.Errorf("%w. %s", err, applyThatFirst))
		}
	}
}

func createManagementRange(ctx context.Context, o *kit.Operation, m *managementRangeModel) (*api.Creation[infrastructure.ManagementRange], error) {
	pod, err := o.Client.Infrastructure.Pod(ctx, m.PodID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("pod_id", err)
	}
	if err := m.checkFits(pod, ""); err != nil {
		return thenEnableIfDue[infrastructure.ManagementRange](ctx, o, pod.Zoneid, nil, err)
	}
	creation, err := o.Client.Infrastructure.CreateManagementRange(ctx, pod, m.described())
	return thenEnableIfDue(ctx, o, pod.Zoneid, creation, err)
}

// findManagementRange goes by the ID only in an import, since that is provisional while a create is under way.
func findManagementRange(ctx context.Context, o *kit.Operation, m *managementRangeModel) (_ *infrastructure.ManagementRange, err error) {
	like := m.described()
	if like.PodID == "" {
		if like, err = infrastructure.ParseManagementRange(m.ID.ValueString()); err != nil {
			return nil, err
		}
	}
	return o.Client.Infrastructure.ManagementRange(ctx, like, m.ID.ValueString())
}

func deleteManagementRange(ctx context.Context, o *kit.Operation, m *managementRangeModel) error {
	held, err := findManagementRange(ctx, o, m)
	if err != nil {
		return err
	}
	remove := func(ctx context.Context, _ string) error {
		return o.Client.Infrastructure.DeleteManagementRange(ctx, held)
	}
	return evicting(ctx, o, "management_ip_range", types.StringValue(held.ZoneID), remove, m.ID)
}
