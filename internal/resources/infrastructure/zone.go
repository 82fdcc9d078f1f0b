package infrastructure

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type zoneResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*zoneResource)(nil)
	_ resource.ResourceWithModifyPlan = (*zoneResource)(nil)
)

// NewZone returns the cloudstack_zone resource.
func NewZone() resource.Resource {
	return &zoneResource{kit.Resource{Name: "zone"}}
}

type zoneModel struct {
	kit.TimeoutsModel
	ID             types.String `tfsdk:"id"`
	Name           types.String `tfsdk:"name"`
	NetworkType    types.String `tfsdk:"network_type"`
	State          types.String `tfsdk:"allocation_state"`
	DHCPProvider   types.String `tfsdk:"dhcp_provider"`
	DNS1           types.String `tfsdk:"dns1"`
	DNS2           types.String `tfsdk:"dns2"`
	InternalDNS1   types.String `tfsdk:"internal_dns1"`
	InternalDNS2   types.String `tfsdk:"internal_dns2"`
	IP6DNS1        types.String `tfsdk:"ip6_dns1"`
	IP6DNS2        types.String `tfsdk:"ip6_dns2"`
	NetworkDomain  types.String `tfsdk:"domain"`
	DomainID       types.String `tfsdk:"domain_id"`
	GuestCIDR      types.String `tfsdk:"guest_cidr_address"`
	LocalStorage   types.Bool   `tfsdk:"local_storage_enabled"`
	SecurityGroups types.Bool   `tfsdk:"security_group_enabled"`
}

var zoneFixed = kit.Immutable{Arguments: []string{"network_type", "domain_id", "security_group_enabled"}}

func (r *zoneResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	ipv6 := func(description string) schema.StringAttribute {
		return attrs.WithPlanModifiers(attrs.OptionalComputed(description, validate.IPv6), sameAddress)
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A zone: a data centre. The server deletes only an empty one.",
		Attributes: zoneFixed.Describe(map[string]schema.Attribute{
			"id":           attrs.ID(),
			"name":         attrs.Required("The name, unique in the cloud.", validate.NotEmpty),
			"network_type": attrs.OneOf("`Basic` or `Advanced`.", "Basic", "Advanced"),
			"allocation_state": state("A new zone is disabled by default. An enabled one is disabled while the same apply adds its physical networks," +
				" and enabled again once it has `Management` traffic, and `Public` traffic unless it has security groups."),
			"dhcp_provider":          attrs.OptionalComputed("What serves DHCP."),
			"dns1":                   attrs.Required("The first DNS server for guests.", validate.NotEmpty, validate.IPv4),
			"dns2":                   attrs.OptionalComputed("The second DNS server for guests.", validate.IPv4),
			"internal_dns1":          attrs.Required("The first DNS server for system VMs.", validate.NotEmpty, validate.IPv4),
			"internal_dns2":          attrs.OptionalComputed("The second DNS server for system VMs.", validate.IPv4),
			"ip6_dns1":               ipv6("The first IPv6 DNS server."),
			"ip6_dns2":               ipv6("The second IPv6 DNS server."),
			"domain":                 attrs.OptionalComputed("The DNS suffix of the zone's networks."),
			"domain_id":              attrs.OptionalComputed("The ID of the domain to dedicate the zone to.", validate.ID),
			"guest_cidr_address":     attrs.OptionalComputed("The default CIDR of guest networks, in an advanced zone.", validate.CIDR),
			"local_storage_enabled":  attrs.OptionalComputedBool("Whether volumes may use hosts' own disks."),
			"security_group_enabled": attrs.OptionalComputedBool("Whether the zone has security groups. A basic one always has."),
		}),
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *zoneModel) fromAPI(z *cloudstack.Zone) {
	m.ID, m.Name, m.NetworkType = types.StringValue(z.Id), types.StringValue(z.Name), values.StringIgnoreCase(m.NetworkType, z.Networktype)
	m.State, m.DHCPProvider = values.StringIgnoreCase(m.State, z.Allocationstate), values.String(m.DHCPProvider, z.Dhcpprovider)
	m.DNS1, m.DNS2 = values.String(m.DNS1, z.Dns1), values.String(m.DNS2, z.Dns2)
	m.InternalDNS1, m.InternalDNS2 = values.String(m.InternalDNS1, z.Internaldns1), values.String(m.InternalDNS2, z.Internaldns2)
	m.IP6DNS1, m.IP6DNS2 = address(m.IP6DNS1, z.Ip6dns1), address(m.IP6DNS2, z.Ip6dns2)
	m.NetworkDomain, m.DomainID = values.String(m.NetworkDomain, z.Domain), values.String(m.DomainID, z.Domainid)
	m.GuestCIDR = values.String(m.GuestCIDR, z.Guestcidraddress)
	m.LocalStorage, m.SecurityGroups = types.BoolValue(z.Localstorageenabled), types.BoolValue(z.Securitygroupsenabled)
}

func (r *zoneResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[zoneModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	if strings.EqualFold(p.Config.NetworkType.ValueString(), "Basic") {
		if values.IsSet(p.Config.GuestCIDR) && !p.Config.GuestCIDR.Equal(p.Prior.GuestCIDR) {
			p.AddError(errs.OnAttribute("guest_cidr_address", errors.New("a basic zone has no guest CIDR")))
		}
		// The server overrules false.
		if !p.Creating && p.Prior.NetworkType.Equal(p.Plan.NetworkType) {
			p.Plan.SecurityGroups = p.Prior.SecurityGroups
		}
	}
	p.Renames(p.Prior.ID.ValueString(), p.Prior.Name, p.Plan.Name)
	p.Save(ctx)
	if zoneFixed.Plan(ctx, req, resp); p.Replacing() {
		p.Warn("Zone "+p.Prior.Name.String()+" will be replaced", "So will all that refers to it: its networks, pods, hosts and storage. The server deletes only an empty zone.")
	}
}

// zoneParams are those that a create and an update share.
type zoneParams interface {
	SetName(string)
	SetDns1(string)
	SetDns2(string)
	SetInternaldns1(string)
	SetInternaldns2(string)
	SetIp6dns1(string)
	SetIp6dns2(string)
	SetDomain(string)
	SetGuestcidraddress(string)
	SetLocalstorageenabled(bool)
}

func (m *zoneModel) change(plan *zoneModel, p zoneParams) (edits values.Changes) {
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DNS1, plan.DNS1, p.SetDns1)
	edits.String(m.DNS2, plan.DNS2, p.SetDns2)
	edits.String(m.InternalDNS1, plan.InternalDNS1, p.SetInternaldns1)
	edits.String(m.InternalDNS2, plan.InternalDNS2, p.SetInternaldns2)
	edits.String(m.IP6DNS1, plan.IP6DNS1, p.SetIp6dns1)
	edits.String(m.IP6DNS2, plan.IP6DNS2, p.SetIp6dns2)
	edits.String(m.NetworkDomain, plan.NetworkDomain, p.SetDomain)
	edits.String(m.GuestCIDR, plan.GuestCIDR, p.SetGuestcidraddress)
	edits.Bool(m.LocalStorage, plan.LocalStorage, p.SetLocalstorageenabled)
	return edits
}

func (r *zoneResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *zoneResource) create(ctx context.Context, m *zoneModel) error {
	p := &cloudstack.CreateZoneParams{}
	(&zoneModel{}).change(m, p)
	p.SetNetworktype(m.NetworkType.ValueString())
	setState(m.State, p.SetAllocationstate)
	values.SetString(m.DomainID, p.SetDomainid)
	values.SetTrue(m.SecurityGroups, p.SetSecuritygroupenabled)
	creation, err := r.Client.Infrastructure.CreateZone(ctx, p)
	z, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil || !values.IsSet(m.DHCPProvider) || m.DHCPProvider.ValueString() == z.Dhcpprovider {
		return kit.AdviseImport("name", err)
	}
	update := &cloudstack.UpdateZoneParams{}
	update.SetId(z.Id)
	update.SetDhcpprovider(m.DHCPProvider.ValueString())
	return errs.OnAttribute("dhcp_provider", r.Client.Infrastructure.UpdateZone(ctx, update))
}

func (r *zoneResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
	zoneFixed.Refreshed(ctx, req, resp)
}

func (r *zoneResource) read(ctx context.Context, m *zoneModel) error {
	held, err := r.Client.Infrastructure.Zone(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	// The rest of this apply is to enable it. If that does not happen, the next refresh tells.
	if r.Client.Infrastructure.IsZoneDue(ctx, held.Id) {
		held.Allocationstate = infrastructure.Enabled
	}
	m.fromAPI(held)
	return nil
}

func (r *zoneResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *zoneModel) error {
		err := r.update(ctx, m, plan)
		if err == nil && r.Client.Infrastructure.IsZoneDue(ctx, m.ID.ValueString()) {
			resp.Diagnostics.AddAttributeWarning(path.Root("allocation_state"), "Zone "+plan.Name.String()+" waits for its traffic types",
				"It is enabled as soon as this apply gives it `Management` traffic, and `Public` traffic unless it has security groups. Otherwise the next plan shows it disabled.")
		}
		return err
	}, r.read)
}

func (r *zoneResource) update(ctx context.Context, m, plan *zoneModel) error {
	p := &cloudstack.UpdateZoneParams{}
	p.SetId(m.ID.ValueString())
	edits := m.change(plan, p)
	if edits.String(m.DHCPProvider, plan.DHCPProvider, p.SetDhcpprovider); edits.Any {
		if err := r.Client.Infrastructure.UpdateZone(ctx, p); err != nil {
			return err
		}
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	return errs.OnAttribute("allocation_state", r.Client.Infrastructure.SetZoneEnabled(ctx, m.ID.ValueString(), isEnabled(plan.State)))
}

func (r *zoneResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *zoneModel) error {
		return r.Client.Infrastructure.DeleteZone(ctx, m.ID.ValueString())
	})
}
