package infrastructure

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type trafficTypeModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	NetworkID types.String `tfsdk:"physical_network_id"`
	Type      types.String `tfsdk:"traffic_type"`
	Isolation types.String `tfsdk:"isolation_method"`
	VLAN      types.String `tfsdk:"vlan"`
	HyperV    types.String `tfsdk:"hyperv_network_label"`
	KVM       types.String `tfsdk:"kvm_network_label"`
	OVM3      types.String `tfsdk:"ovm3_network_label"`
	VMware    types.String `tfsdk:"vmware_network_label"`
	Xen       types.String `tfsdk:"xen_network_label"`
}

var labels = []string{"hyperv_network_label", "kvm_network_label", "ovm3_network_label", "vmware_network_label", "xen_network_label"}

var trafficType = &lifecycle.Definition[trafficTypeModel, infrastructure.TrafficType]{
	Name:   "traffic_type",
	Schema: trafficTypeSchema,
	Arguments: args.Join(args.All(inPlaceOr(""), labels...), args.Table{
		"physical_network_id": replaces,
		"traffic_type":        replaces,
		"isolation_method":    {Edit: args.Replaces, Unreported: true, Omitted: args.ServerChooses},
		"vlan":                {Edit: args.Fixed, Unreported: true, Default: none},
	}),
	Commands: kit.Commands{
		Create: []string{"addTrafficType", "listTrafficTypes"}, Delete: []string{"deleteTrafficType"},
		Edit: map[string][]string{"updateTrafficType": labels},
	},
	Create: createTrafficType,
	Find: func(ctx context.Context, o *kit.Operation, m *trafficTypeModel) (*infrastructure.TrafficType, error) {
		return o.Client.Infrastructure.TrafficType(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*trafficTypeModel).fromAPI,
	Update:  updateTrafficType,
	Delete:  deleteTrafficType,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.TrafficType, error) {
		return o.Client.Infrastructure.SearchTrafficTypes(ctx, s)
	},
	Narrows: listing.WithinZone,
	Label:   func(t *infrastructure.TrafficType) string { return t.Type },
}

func trafficTypeSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A kind of traffic that a physical network carries. A zone can have each kind only once, except `Guest`." +
			" Enabling a zone that has no `Storage` traffic adds it to the management network; import that one to change it." +
			" While any zone has a guest network, the server deletes `Guest` traffic only with its physical network, so a destroy leaves it there.",
		Attributes: map[string]schema.Attribute{
			"physical_network_id": attrs.RequiredID("The ID of the physical network."),
			"traffic_type": attrs.Required("`Public`, `Guest`, `Management` or `Storage`.",
				stringvalidator.OneOf("Public", "Guest", "Management", "Storage")),
			"isolation_method":     attrs.OptionalComputed("How public traffic is isolated, where the network has several methods: `vlan` or `vxlan`."),
			"vlan":                 attrs.OptionalComputed("The VLAN of management traffic on VMware."),
			"hyperv_network_label": clearable("The network's name on Hyper-V hosts."),
			"kvm_network_label":    clearable("The bridge on KVM hosts, such as `cloudbr0`."),
			"ovm3_network_label":   clearable("The network's name on Oracle VM 3 hosts."),
			"vmware_network_label": clearable("The virtual switch on VMware hosts."),
			"xen_network_label":    clearable("The network's name label on XenServer hosts."),
		},
	}
}

func (m *trafficTypeModel) fromAPI(t *infrastructure.TrafficType) {
	m.ID, m.NetworkID, m.Type = types.StringValue(t.ID), types.StringValue(t.PhysicalNetworkID), types.StringValue(t.Type)
	m.HyperV, m.KVM, m.OVM3 = values.String(m.HyperV, t.HyperVLabel), values.String(m.KVM, t.KVMLabel), values.String(m.OVM3, t.OVM3Label)
	m.VMware, m.Xen = values.String(m.VMware, t.VMwareLabel), values.String(m.Xen, t.XenLabel)
}

// labelParams are those that a create and an update share.
type labelParams interface {
	SetHypervnetworklabel(string)
	SetKvmnetworklabel(string)
	SetOvm3networklabel(string)
	SetVmwarenetworklabel(string)
	SetXennetworklabel(string)
}

func (m *trafficTypeModel) change(plan *trafficTypeModel, p labelParams) (edits values.Changes) {
	edits.String(m.HyperV, plan.HyperV, p.SetHypervnetworklabel)
	edits.String(m.KVM, plan.KVM, p.SetKvmnetworklabel)
	edits.String(m.OVM3, plan.OVM3, p.SetOvm3networklabel)
	edits.String(m.VMware, plan.VMware, p.SetVmwarenetworklabel)
	edits.String(m.Xen, plan.Xen, p.SetXennetworklabel)
	return edits
}

func createTrafficType(ctx context.Context, o *kit.Operation, m *trafficTypeModel) (*api.Creation[infrastructure.TrafficType], error) {
	network, err := o.Client.Infrastructure.PhysicalNetwork(ctx, m.NetworkID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("physical_network_id", err)
	}
	p := &cloudstack.AddTrafficTypeParams{}
	(&trafficTypeModel{}).change(m, p)
	p.SetPhysicalnetworkid(network.Id)
	p.SetTraffictype(m.Type.ValueString())
	values.SetString(m.Isolation, p.SetIsolationmethod)
	values.SetString(m.VLAN, p.SetVlan)
	creation, err := o.Client.Infrastructure.AddTrafficType(ctx, network, p)
	if api.IsRefusal(err, "already") {
		err = errs.OnAttribute("traffic_type", fmt.Errorf("%w. If that is the one you mean, import it", err))
	}
	return thenEnableIfDue(ctx, o, network.Zoneid, creation, err)
}

func updateTrafficType(ctx context.Context, o *kit.Operation, m, plan *trafficTypeModel) error {
	p := &cloudstack.UpdateTrafficTypeParams{}
	if p.SetId(m.ID.ValueString()); !m.change(plan, p).Any {
		return nil
	}
	return o.Client.Infrastructure.UpdateTrafficType(ctx, p)
}

func deleteTrafficType(ctx context.Context, o *kit.Operation, m *trafficTypeModel) error {
	networkID, id := m.NetworkID.ValueString(), m.ID.ValueString()
	network, err := o.Client.Infrastructure.PhysicalNetwork(ctx, networkID)
	if api.IsNotFound(err) {
		return nil
	}
	if err == nil {
		err = o.Client.Infrastructure.CheckTrafficUnused(ctx, network, m.Type.ValueString())
	}
	if err == nil {
		err = o.Client.Infrastructure.DeleteTrafficType(ctx, networkID, id)
	}
	if !o.Client.Infrastructure.IsKeptForOtherZones(ctx, networkID, err) {
		return err
	}
	o.Diagnostics.AddWarning("Guest traffic stays on physical network "+networkID,
		"The server keeps it while any zone has a guest network. It goes with the physical network. To manage it again before then, import "+id+".")
	return o.Client.Infrastructure.AbandonTrafficType(ctx, network, id)
}
