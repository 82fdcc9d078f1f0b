package infrastructure

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type trafficTypeResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*trafficTypeResource)(nil)
	_ resource.ResourceWithModifyPlan = (*trafficTypeResource)(nil)
)

// NewTrafficType returns the cloudstack_traffic_type resource.
func NewTrafficType() resource.Resource {
	return &trafficTypeResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "traffic_type"}}}
}

type trafficTypeModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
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

func (r *trafficTypeResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A kind of traffic that a physical network carries. A zone has each kind but `Guest` once." +
			" Enabling a zone that has no `Storage` traffic adds it to the management network; import that one to change it." +
			" While any zone has a guest network, the server deletes `Guest` traffic only with its physical network, so a destroy leaves it there.",
		Attributes: map[string]schema.Attribute{
			"id":                   attrs.ID(),
			"physical_network_id":  attrs.ParentID("The ID of the physical network."),
			"traffic_type":         attrs.RequiresReplace(attrs.Required("`Public`, `Guest`, `Management` or `Storage`.", stringvalidator.OneOf("Public", "Guest", "Management", "Storage"))),
			"isolation_method":     attrs.OptionalComputed("How public traffic is isolated, where the network has several methods: `vlan` or `vxlan`." + kit.Unreported),
			"vlan":                 attrs.OptionalComputed("The VLAN of management traffic on VMware." + kit.Fixed),
			"hyperv_network_label": clearable("The network's name on Hyper-V hosts."),
			"kvm_network_label":    clearable("The bridge on KVM hosts, such as `cloudbr0`."),
			"ovm3_network_label":   clearable("The network's name on Oracle VM 3 hosts."),
			"vmware_network_label": clearable("The virtual switch on VMware hosts."),
			"xen_network_label":    clearable("The network's name label on XenServer hosts."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (r *trafficTypeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[trafficTypeModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	if p.RequiresReplaceUnreported(ctx, p.Prior.Isolation, p.Plan.Isolation, "isolation_method"); !p.Replacing() {
		kit.KeepFixed(&resp.Diagnostics, "vlan", p.Prior.VLAN, &p.Plan.VLAN)
		p.Save(ctx)
	}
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

func (r *trafficTypeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *trafficTypeModel) error {
		network, err := r.Client.Infrastructure.PhysicalNetwork(ctx, m.NetworkID.ValueString())
		if err != nil {
			return errs.OnAttribute("physical_network_id", err)
		}
		defer enableIfDue(ctx, r.Client, &resp.Diagnostics, network.Zoneid)
		return r.create(ctx, m, network)
	}, r.read)
}

func (r *trafficTypeResource) create(ctx context.Context, m *trafficTypeModel, network *cloudstack.PhysicalNetwork) error {
	p := &cloudstack.AddTrafficTypeParams{}
	(&trafficTypeModel{}).change(m, p)
	p.SetPhysicalnetworkid(network.Id)
	p.SetTraffictype(m.Type.ValueString())
	values.SetString(m.Isolation, p.SetIsolationmethod)
	values.SetString(m.VLAN, p.SetVlan)
	creation, err := r.Client.Infrastructure.AddTrafficType(ctx, network, p)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); api.IsRefusal(err, "already") {
		return errs.OnAttribute("traffic_type", fmt.Errorf("%w. If that is the one you mean, import it", err))
	}
	return err
}

func (r *trafficTypeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *trafficTypeResource) read(ctx context.Context, m *trafficTypeModel) error {
	t, err := r.Client.Infrastructure.TrafficType(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.NetworkID, m.Type = types.StringValue(t.PhysicalNetworkID), types.StringValue(t.Type)
		m.HyperV, m.KVM, m.OVM3 = values.String(m.HyperV, t.HyperVLabel), values.String(m.KVM, t.KVMLabel), values.String(m.OVM3, t.OVM3Label)
		m.VMware, m.Xen = values.String(m.VMware, t.VMwareLabel), values.String(m.Xen, t.XenLabel)
	}
	return err
}

func (r *trafficTypeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *trafficTypeResource) update(ctx context.Context, m, plan *trafficTypeModel) error {
	p := &cloudstack.UpdateTrafficTypeParams{}
	if p.SetId(m.ID.ValueString()); !m.change(plan, p).Any {
		return nil
	}
	return r.Client.Infrastructure.UpdateTrafficType(ctx, p)
}

func (r *trafficTypeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *trafficTypeModel) error {
		err := r.Client.Infrastructure.DeleteTrafficType(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
		if !r.Client.Infrastructure.IsKeptForOtherZones(ctx, m.NetworkID.ValueString(), err) {
			return err
		}
		resp.Diagnostics.AddWarning("Guest traffic stays on physical network "+m.NetworkID.ValueString(),
			"The server keeps it while any zone has a guest network. It goes with the physical network. To manage it again before then, import "+m.ID.ValueString()+".")
		return nil
	})
}
