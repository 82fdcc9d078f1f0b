package infrastructure

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

type vlanRangeModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	traits.AccountModel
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

var vlanRange = &lifecycle.Definition[vlanRangeModel, cloudstack.VlanIpRange]{
	Name:   "vlan_ip_range",
	Schema: vlanRangeSchema,
	Arguments: args.Join(
		// A range is dedicated, and not owned: it may have a domain alone, and does not go into the provider's project.
		args.All(args.Facts{Edit: args.Decided, Omitted: args.Planned}, "account", "domain_id", "project_id"),
		args.All(chosenOnce, "zone_id", "pod_id", "network_id", "physical_network_id"),
		args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses}, "gateway", "netmask", "ip6_gateway", "ip6_cidr"),
		args.All(irreversible, "start_ip", "start_ipv6"),
		args.Table{
			"vlan":                {Edit: args.Replaces, Omitted: args.Planned},
			"for_virtual_network": {Edit: args.Fixed, Omitted: args.ServerChooses},
			"for_system_vms":      offByDefault,
			"end_ip":              {Edit: args.InPlace, DefaultFrom: "start_ip"},
			"end_ipv6":            {Edit: args.InPlace, DefaultFrom: "start_ipv6"},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createVlanIpRange", "listVlanIpRanges"}, Delete: []string{"deleteVlanIpRange"},
		Edit: map[string][]string{"updateVlanIpRange": {
			"for_system_vms", "gateway", "netmask", "start_ip", "end_ip", "ip6_gateway", "ip6_cidr", "start_ipv6", "end_ipv6",
		}},
	},
	Plan:        planVLANRange,
	PlanDestroy: warnOfAddresses,
	Create:      createVLANRange,
	Find: func(ctx context.Context, o *kit.Operation, m *vlanRangeModel) (*cloudstack.VlanIpRange, error) {
		return o.Client.Infrastructure.VLANRange(ctx, m.ID.ValueString())
	},
	FromAPI: (*vlanRangeModel).fromAPI,
	Update:  updateVLANRange,
	Delete:  deleteVLANRange,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VlanIpRange, error) {
		return o.Client.Infrastructure.SearchVLANRanges(ctx, s)
	},
	Narrows: listing.WithinZone | listing.WithinAccount,
	Label: func(v *cloudstack.VlanIpRange) string {
		return cmp.Or(strings.Trim(v.Startip+"-"+v.Endip, "-"), v.Ip6cidr)
	},
}

func vlanRangeSchema() schema.Schema {
	const ownerNote = " On a public range it can be changed or removed in place. On any other, a new owner forces a replacement."
	account := attrs.Account()
	account.MarkdownDescription = "The account to dedicate the range to. Needs `domain_id`." + ownerNote
	return schema.Schema{
		MarkdownDescription: "A range of public addresses, or of a shared network's." +
			" A range cannot be deleted while any of its addresses is in use, and cannot shrink past those addresses." +
			" A network's source NAT address counts as in use.\n\n" +
			"A dedicated range keeps its owner while it has acquired addresses other than those for source NAT and static NAT," +
			" since the server may release them with the dedication." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"account":             account,
			"domain_id":           optionalID("The ID of the account's domain, or of the domain to dedicate the range to." + ownerNote),
			"project_id":          optionalID("The ID of the project to dedicate the range to. The provider's `project` does not apply." + ownerNote),
			"zone_id":             optionalID("The ID of the zone."),
			"pod_id":              optionalID("The ID of the pod, in a basic zone."),
			"network_id":          optionalID("The ID of the shared network. Defaults to the zone's public one."),
			"physical_network_id": optionalID("The ID of the physical network. Defaults to the one with public traffic."),
			"vlan": attrs.WithPlanModifiers(attrs.OptionalComputed("The VLAN, as `123` or `vlan://123`. Without it, the range is untagged."),
				modify.UseStateIfEquivalent("The scheme does not matter.", sameVLAN)),
			"for_virtual_network": attrs.OptionalComputedBool("Whether the addresses are public ones, and not a shared network's."),
			"for_system_vms":      attrs.OptionalComputedBool("Whether the range is reserved for system VMs."),
			"gateway":             attrs.OptionalComputed("The address of the subnet's gateway.", validate.IPv4),
			"netmask":             attrs.OptionalComputed("The subnet's mask.", validate.IPv4),
			"start_ip":            attrs.OptionalComputed("The first address of the range.", validate.IPv4),
			"end_ip":              attrs.OptionalComputed("The last address of the range.", validate.IPv4),
			"ip6_gateway":         ipv6("The IPv6 gateway."),
			"ip6_cidr": attrs.WithPlanModifiers(attrs.OptionalComputed("The IPv6 prefix.", validate.CIDR),
				modify.UseStateIfEquivalent("The way it is written does not matter.", samePrefix)),
			"start_ipv6": ipv6("The first IPv6 address."),
			"end_ipv6":   ipv6("The last IPv6 address."),
		},
	}
}

func samePrefix(a, b string) bool {
	first, err := netip.ParsePrefix(a)
	second, _ := netip.ParsePrefix(b)
	return err == nil && first == second
}

func (m *vlanRangeModel) fromAPI(v *cloudstack.VlanIpRange) {
	m.ID, m.ZoneID, m.PodID = types.StringValue(v.Id), values.Stable(m.ZoneID, v.Zoneid), values.Stable(m.PodID, v.Podid)
	// The owner of any other range cannot change, so a rename made elsewhere must not replace it.
	owner := values.Stable
	if v.Forvirtualnetwork {
		owner = values.StringIgnoreCase
	}
	account := v.Account
	if v.Projectid != "" {
		// The server names the project's hidden account too, which no configuration can.
		account = ""
	}
	m.Account, m.DomainID, m.ProjectID = owner(m.Account, account), owner(m.DomainID, v.Domainid), owner(m.ProjectID, v.Projectid)
	m.NetworkID, m.PhysicalNetworkID = values.Stable(m.NetworkID, v.Networkid), values.Stable(m.PhysicalNetworkID, v.Physicalnetworkid)
	m.VLAN, m.Public, m.ForSystemVMs = values.Stable(m.VLAN, v.Vlan), types.BoolValue(v.Forvirtualnetwork), types.BoolValue(v.Forsystemvms)
	m.Gateway, m.Netmask = values.String(m.Gateway, v.Gateway), values.String(m.Netmask, v.Netmask)
	m.StartIP, m.EndIP = values.String(m.StartIP, v.Startip), values.String(m.EndIP, v.Endip)
	m.IP6Gateway, m.StartIPv6, m.EndIPv6 = address(m.IP6Gateway, v.Ip6gateway), address(m.StartIPv6, v.Startipv6), address(m.EndIPv6, v.Endipv6)
	if !samePrefix(m.IP6CIDR.ValueString(), v.Ip6cidr) {
		m.IP6CIDR = values.String(m.IP6CIDR, v.Ip6cidr)
	}
}

func planVLANRange(ctx context.Context, p *planning.Planner[vlanRangeModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		p.AddError(p.Config.checkDedication())
	}
	if prior.Public.ValueBool() {
		planPublicOwner(ctx, p)
	} else {
		planFixedOwner(ctx, p)
	}
	if p.Replacing() {
		warnOfAddresses(ctx, p)
		return
	}
	p.RefuseRemovalIf(prior.Public.ValueBool() && !sameVLAN(prior.VLAN.ValueString(), "untagged"), "vlan")
	p.AddError(checkRange(plan.Gateway, plan.Netmask, plan.StartIP, plan.EndIP))
}

// warnOfAddresses is no error, since this very plan may release them. The deletion checks again.
func warnOfAddresses(ctx context.Context, p *planning.Planner[vlanRangeModel]) {
	if acquired, _ := p.Client.Infrastructure.DedicatedAddresses(ctx, p.Prior.ID.ValueString()); len(acquired) > 0 {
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

func createVLANRange(ctx context.Context, o *kit.Operation, m *vlanRangeModel) (*api.Creation[cloudstack.VlanIpRange], error) {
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
	creation, err := o.Client.Infrastructure.CreateVLANRange(ctx, p)
	return thenEnableIfDue(ctx, o, m.ZoneID.ValueString(), creation, err)
}

func updateVLANRange(ctx context.Context, o *kit.Operation, m, plan *vlanRangeModel) error {
	edit := func() error {
		p := &cloudstack.UpdateVlanIpRangeParams{}
		if p.SetId(m.ID.ValueString()); !m.change(plan, p).Any {
			return nil
		}
		// From 4.22.1 the server fails on a dedicated range unless it gets both bounds.
		values.SetString(plan.StartIP, p.SetStartip)
		values.SetString(plan.EndIP, p.SetEndip)
		return o.Client.Infrastructure.UpdateVLANRange(ctx, p)
	}
	if !m.Public.ValueBool() || m.owner() == plan.owner() {
		return edit()
	}
	// A dedicated range cannot be for system VMs.
	first, second := func() error {
		return o.Client.Infrastructure.RededicateVLANRange(ctx, m.ID.ValueString(), plan.owner())
	}, edit
	if m.ForSystemVMs.ValueBool() {
		first, second = second, first
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}

func deleteVLANRange(ctx context.Context, o *kit.Operation, m *vlanRangeModel) error {
	// The addresses of a shared network are in use by its guests and its router, and not by system VMs.
	if !m.Public.ValueBool() && !values.IsSet(m.PodID) {
		return o.Client.Infrastructure.DeleteVLANRange(ctx, m.ID.ValueString())
	}
	return evicting(ctx, o, "vlan_ip_range", m.ZoneID, o.Client.Infrastructure.DeleteVLANRange, m.ID)
}
