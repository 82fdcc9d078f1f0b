package infrastructure

import (
	"context"
	"net/netip"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
)

type vlanRangeResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*vlanRangeResource)(nil)
	_ resource.ResourceWithModifyPlan = (*vlanRangeResource)(nil)
)

// NewVLANRange returns the cloudstack_vlan_ip_range resource.
func NewVLANRange() resource.Resource {
	return &vlanRangeResource{kit.Resource{Name: "vlan_ip_range"}}
}

type vlanRangeModel struct {
	kit.TimeoutsModel
	kit.AccountModel
	ID                types.String `tfsdk:"id"`
	ProjectID         types.String `tfsdk:"project_id"`
	ZoneID            types.String `tfsdk:"zone_id"`
	PodID             types.String `tfsdk:"pod_id"`
	NetworkID         types.String `tfsdk:"network_id"`
	PhysicalNetworkID types.String `tfsdk:"physical_network_id"`
	VLAN              types.String `tfsdk:"vlan"`
	Public            types.Bool   `tfsdk:"for_virtual_network"`
	ForSystemVMs      types.Bool   `tfsdk:"for_system_vms"`
	Gateway           types.String `tfsdk:"gateway"`
	Netmask           types.String `tfsdk:"netmask"`
	StartIP           types.String `tfsdk:"start_ip"`
	EndIP             types.String `tfsdk:"end_ip"`
	IP6Gateway        types.String `tfsdk:"ip6_gateway"`
	IP6CIDR           types.String `tfsdk:"ip6_cidr"`
	StartIPv6         types.String `tfsdk:"start_ipv6"`
	EndIPv6           types.String `tfsdk:"end_ipv6"`
}

func (r *vlanRangeResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	ipv6 := func(description string) schema.StringAttribute {
		return attrs.WithPlanModifiers(attrs.OptionalComputed(description, validate.IPv6), sameAddress)
	}
	account := attrs.Account()
	account.MarkdownDescription = "The account to dedicate the range to. Needs `domain_id`. Another account forces a replacement; a renamed one does not."
	resp.Schema = schema.Schema{
		MarkdownDescription: "A range of public addresses, or of a shared network's. Addresses that are in use must stay inside it, and keep it from being deleted." +
			" That includes the source NAT address of a network of the account that it is dedicated to." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"account":             account,
			"domain_id":           attrs.OptionalComputed("The ID of the account's domain, or of the domain to dedicate the range to. Another domain forces a replacement.", validate.ID),
			"project_id":          fixedID("The ID of the project to dedicate the range to. The provider's `project` does not apply."),
			"zone_id":             fixedID("The ID of the zone."),
			"pod_id":              fixedID("The ID of the pod, in a basic zone."),
			"network_id":          fixedID("The ID of the shared network. Defaults to the zone's public one."),
			"physical_network_id": fixedID("The ID of the physical network. Defaults to the one with public traffic."),
			"vlan": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The VLAN, as `123` or `vlan://123`. Defaults to untagged."),
				modify.UseStateIfEquivalent("The scheme does not matter.", sameVLAN))),
			"for_virtual_network": attrs.OptionalComputedBool("Whether the addresses are public ones, and not a shared network's." + kit.Fixed),
			"for_system_vms":      attrs.OptionalComputedBool("Whether the range is reserved for system VMs."),
			"gateway":             attrs.OptionalComputed("The gateway.", validate.IPv4),
			"netmask":             attrs.OptionalComputed("The subnet's mask.", validate.IPv4),
			"start_ip":            attrs.OptionalComputed("The first address.", validate.IPv4),
			"end_ip":              attrs.OptionalComputed("The last address. Defaults to the first.", validate.IPv4),
			"ip6_gateway":         ipv6("The IPv6 gateway."),
			"ip6_cidr":            attrs.WithPlanModifiers(attrs.OptionalComputed("The IPv6 prefix.", validate.CIDR), modify.UseStateIfEquivalent("The way it is written does not matter.", samePrefix)),
			"start_ipv6":          ipv6("The first IPv6 address."),
			"end_ipv6":            ipv6("The last IPv6 address."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func samePrefix(a, b string) bool {
	first, err := netip.ParsePrefix(a)
	second, _ := netip.ParsePrefix(b)
	return err == nil && first == second
}

func (m *vlanRangeModel) fromAPI(v *cloudstack.VlanIpRange) {
	m.ID, m.ZoneID, m.PodID = types.StringValue(v.Id), values.Stable(m.ZoneID, v.Zoneid), values.Stable(m.PodID, v.Podid)
	m.Account, m.DomainID, m.ProjectID = values.Stable(m.Account, v.Account), values.Stable(m.DomainID, v.Domainid), values.Stable(m.ProjectID, v.Projectid)
	m.NetworkID, m.PhysicalNetworkID = values.Stable(m.NetworkID, v.Networkid), values.Stable(m.PhysicalNetworkID, v.Physicalnetworkid)
	m.VLAN, m.Public, m.ForSystemVMs = values.Stable(m.VLAN, v.Vlan), types.BoolValue(v.Forvirtualnetwork), types.BoolValue(v.Forsystemvms)
	m.Gateway, m.Netmask = values.String(m.Gateway, v.Gateway), values.String(m.Netmask, v.Netmask)
	m.StartIP, m.EndIP = values.String(m.StartIP, v.Startip), values.String(m.EndIP, v.Endip)
	m.IP6Gateway, m.StartIPv6, m.EndIPv6 = address(m.IP6Gateway, v.Ip6gateway), address(m.StartIPv6, v.Startipv6), address(m.EndIPv6, v.Endipv6)
	if !samePrefix(m.IP6CIDR.ValueString(), v.Ip6cidr) {
		m.IP6CIDR = values.String(m.IP6CIDR, v.Ip6cidr)
	}
}

func (r *vlanRangeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[vlanRangeModel](ctx, r.Provider, req, resp); p != nil {
		r.warnOfAddresses(ctx, p)
	}
	p := kit.NewPlanner[vlanRangeModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	p.CheckOwner("account", p.Config.ProjectID, p.Config.Account, p.Config.DomainID)
	owner := kit.FindOnceByID(ctx, r.Client.Infrastructure.VLANRange, prior.ID).Field(func(v *cloudstack.VlanIpRange) (id, name string) { return v.Domainid, v.Account })
	if p.RequiresReplaceAccount(ctx, "account", prior.AccountModel, plan.AccountModel, owner); !p.Replacing() {
		kit.KeepFixed(&resp.Diagnostics, "for_virtual_network", prior.Public, &plan.Public)
		p.AddError(checkRange(plan.Gateway, plan.Netmask, plan.StartIP, plan.EndIP))
		p.Save(ctx)
	} else {
		r.warnOfAddresses(ctx, p)
	}
}

// warnOfAddresses is no error, since this very plan may release them. The deletion checks again.
func (r *vlanRangeResource) warnOfAddresses(ctx context.Context, p *kit.Planner[vlanRangeModel]) {
	if acquired, _ := r.Client.Infrastructure.DedicatedAddresses(ctx, p.Prior.ID.ValueString()); len(acquired) > 0 {
		p.Warn("The range from "+p.Prior.StartIP.ValueString()+" is in use, and will be removed",
			"Its owner holds "+core.Enumerate(acquired)+". The apply fails unless they are released by then, and leaves the range as it is.")
	}
}

// rangeParams are those that a create and an update share.
type rangeParams interface {
	SetForsystemvms(bool)
	SetGateway(string)
	SetNetmask(string)
	SetStartip(string)
	SetEndip(string)
	SetIp6gateway(string)
	SetIp6cidr(string)
	SetStartipv6(string)
	SetEndipv6(string)
}

func (m *vlanRangeModel) change(plan *vlanRangeModel, p rangeParams) (edits values.Changes) {
	edits.Bool(m.ForSystemVMs, plan.ForSystemVMs, p.SetForsystemvms)
	edits.String(m.Gateway, plan.Gateway, p.SetGateway)
	edits.String(m.Netmask, plan.Netmask, p.SetNetmask)
	edits.String(m.StartIP, plan.StartIP, p.SetStartip)
	edits.String(m.EndIP, plan.EndIP, p.SetEndip)
	edits.String(m.IP6Gateway, plan.IP6Gateway, p.SetIp6gateway)
	edits.String(m.IP6CIDR, plan.IP6CIDR, p.SetIp6cidr)
	edits.String(m.StartIPv6, plan.StartIPv6, p.SetStartipv6)
	edits.String(m.EndIPv6, plan.EndIPv6, p.SetEndipv6)
	return edits
}

func (r *vlanRangeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *vlanRangeResource) create(ctx context.Context, m *vlanRangeModel) error {
	p := &cloudstack.CreateVlanIpRangeParams{}
	(&vlanRangeModel{}).change(m, p)
	values.SetString(m.Account, p.SetAccount)
	values.SetString(m.DomainID, p.SetDomainid)
	values.SetString(m.ProjectID, p.SetProjectid)
	values.SetString(m.ZoneID, p.SetZoneid)
	values.SetString(m.PodID, p.SetPodid)
	values.SetString(m.NetworkID, p.SetNetworkid)
	values.SetString(m.PhysicalNetworkID, p.SetPhysicalnetworkid)
	values.SetString(m.VLAN, p.SetVlan)
	values.SetBool(m.Public, p.SetForvirtualnetwork)
	creation, err := r.Client.Infrastructure.CreateVLANRange(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *vlanRangeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *vlanRangeResource) read(ctx context.Context, m *vlanRangeModel) error {
	held, err := r.Client.Infrastructure.VLANRange(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *vlanRangeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *vlanRangeResource) update(ctx context.Context, m, plan *vlanRangeModel) error {
	p := &cloudstack.UpdateVlanIpRangeParams{}
	if p.SetId(m.ID.ValueString()); !m.change(plan, p).Any {
		return nil
	}
	// From 4.22.1 the server fails on a dedicated range unless it gets both bounds.
	values.SetString(plan.StartIP, p.SetStartip)
	values.SetString(plan.EndIP, p.SetEndip)
	return r.Client.Infrastructure.UpdateVLANRange(ctx, p)
}

func (r *vlanRangeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *vlanRangeModel) error {
		// The addresses of a shared network are in use by its guests and its router, and not by system VMs.
		if !m.Public.ValueBool() && !values.IsSet(m.PodID) {
			return r.Client.Infrastructure.DeleteVLANRange(ctx, m.ID.ValueString())
		}
		return evicting(ctx, &r.Resource, &resp.Diagnostics, m.ZoneID, r.Client.Infrastructure.DeleteVLANRange, m.ID)
	})
}
