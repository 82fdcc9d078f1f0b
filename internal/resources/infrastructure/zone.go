package infrastructure

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type zoneModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	switchesModel
	accessModel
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
	Edge           types.Bool   `tfsdk:"is_edge"`
}

var zone = &lifecycle.Definition[zoneModel, cloudstack.Zone]{
	Name:   "zone",
	Schema: zoneSchema,
	Arguments: args.Join(
		args.All(inPlace, "name", "dns1", "internal_dns1"),
		args.All(inPlaceOr(""), "dns2", "internal_dns2", "ip6_dns1", "ip6_dns2", "domain"),
		switchArguments,
		args.Table{
			accessArgument:           accessFacts,
			"is_edge":                {Edit: args.Replaces, Default: types.BoolValue(false)},
			"network_type":           {Edit: args.Replaces, Unapplied: true},
			"domain_id":              {Edit: args.InPlace, Unapplied: true, Default: none},
			"security_group_enabled": {Edit: args.Replaces, Unapplied: true, Omitted: args.Planned},
			"allocation_state":       inPlaceOr(infrastructure.Disabled),
			"dhcp_provider":          inPlaceOr("VirtualRouter"),
			"guest_cidr_address":     irreversible,
			"local_storage_enabled":  offByDefault,
		},
	),
	Commands: kit.Commands{
		Create: []string{"createZone", "listZones"}, Delete: []string{"deleteZone"},
		Edit: map[string][]string{"configureStorageAccess": {accessArgument}, "updateZone": {
			"name", "allocation_state", "dhcp_provider", "dns1", "dns2", "internal_dns1", "internal_dns2", "ip6_dns1", "ip6_dns2",
			"domain", "guest_cidr_address", "local_storage_enabled",
		}},
	},
	ReferredToAs: "zone",
	Plan:         planZone,
	Finish:       finishZone,
	Create:       createZone,
	Find: func(ctx context.Context, o *kit.Operation, m *zoneModel) (*cloudstack.Zone, error) {
		return o.Client.Infrastructure.Zone(ctx, m.ID.ValueString())
	},
	FromAPI: (*zoneModel).fromAPI,
	Update:  updateZone,
	Delete: func(ctx context.Context, o *kit.Operation, m *zoneModel) error {
		return o.Client.Infrastructure.DeleteZone(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Zone, error) {
		return o.Client.Infrastructure.SearchZones(ctx, s)
	},
}

func zoneSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A zone, which usually stands for one data centre. CloudStack deletes a zone only when it is empty.",
		Attributes: map[string]schema.Attribute{
			"name":         attrs.Required("Name of the zone, unique in the cloud.", validate.NotEmpty),
			"network_type": attrs.OneOf("`Basic` or `Advanced`.", "Basic", "Advanced"),
			"allocation_state": state("An enabled zone is disabled while the same apply adds its physical networks," +
				" and enabled again once it has `Management` traffic, and `Public` traffic unless it has security groups."),
			"dhcp_provider": attrs.OptionalComputed("What serves DHCP."),
			"dns1":          attrs.Required("The first DNS server for guests.", validate.NotEmpty, validate.IPv4),
			"dns2":          attrs.OptionalComputed("The second DNS server for guests.", validate.IPv4),
			"internal_dns1": attrs.Required("The first DNS server for system VMs.", validate.NotEmpty, validate.IPv4),
			"internal_dns2": attrs.OptionalComputed("The second DNS server for system VMs.", validate.IPv4),
			"ip6_dns1":      ipv6("The first IPv6 DNS server."),
			"ip6_dns2":      ipv6("The second IPv6 DNS server."),
			"domain":        attrs.OptionalComputed("The DNS suffix of the zone's networks."),
			"domain_id": attrs.OptionalComputed("The ID of the domain to dedicate the zone to."+
				" The server refuses while other domains have instances there.", validate.ID),
			"guest_cidr_address":     attrs.OptionalComputed("The default CIDR of guest networks, in an advanced zone.", validate.CIDR),
			"local_storage_enabled":  attrs.OptionalComputedBool("Whether volumes may use hosts' own disks."),
			"security_group_enabled": attrs.OptionalComputedBool("Whether the zone has security groups. A basic zone always has them."),
			"is_edge": attrs.OptionalComputedBool("Whether it is an edge zone: an advanced one without system VMs, secondary storage or" +
				" management addresses."),
			"ha_enabled":          switchAttribute("high availability", "host_ha"),
			"out_of_band_enabled": switchAttribute("out-of-band management", "host_out_of_band"),
			accessArgument:        hostAccessGroups(""),
		},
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
	m.Edge = types.BoolValue(infrastructure.IsEdge(z))
	m.readSwitches(z.Resourcedetails)
	m.readGroups(z.Storageaccessgroups)
}

func planZone(ctx context.Context, p *planning.Planner[zoneModel]) {
	basic := strings.EqualFold(p.Config.NetworkType.ValueString(), "Basic")
	if basic {
		if values.IsSet(p.Config.GuestCIDR) && !p.Config.GuestCIDR.Equal(p.Prior.GuestCIDR) {
			p.AddError(errs.OnAttribute("guest_cidr_address", errors.New("a basic zone has no guest CIDR")))
		}
		if p.Config.Edge.ValueBool() {
			p.AddError(errs.OnAttribute("is_edge", errors.New("only an advanced zone can be an edge zone")))
		}
		// The server overrules false.
		if !p.Creating && p.Prior.NetworkType.Equal(p.Plan.NetworkType) {
			p.Plan.SecurityGroups = p.Prior.SecurityGroups
		}
	}
	p.RefuseRemovalIf(!basic && p.Prior.SecurityGroups.ValueBool(), "security_group_enabled")
	if !p.Creating && !p.Replacing() && values.HasChange(p.Prior.DomainID, p.Plan.DomainID) && values.IsSet(p.Plan.DomainID) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("domain_id"), "dedicateZone")
	}
	if p.Replacing() {
		p.Warn("Zone "+p.Prior.Name.String()+" will be replaced",
			"So will all that refers to it: its networks, pods, hosts and storage. The server deletes only an empty zone.")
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

func createZone(ctx context.Context, o *kit.Operation, m *zoneModel) (*api.Creation[cloudstack.Zone], error) {
	p := &cloudstack.CreateZoneParams{}
	(&zoneModel{}).change(m, p)
	p.SetNetworktype(m.NetworkType.ValueString())
	setState(m.State, p.SetAllocationstate)
	values.SetString(m.DomainID, p.SetDomainid)
	values.SetTrue(m.SecurityGroups, p.SetSecuritygroupenabled)
	values.SetTrue(m.Edge, p.SetIsedge)
	m.setGroups(p.SetStorageaccessgroups)
	creation, err := o.Client.Infrastructure.CreateZone(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}

// finishZone sets what only an update takes.
func finishZone(ctx context.Context, o *kit.Operation, m, plan *zoneModel, made *cloudstack.Zone) error {
	if err := m.flipSwitches(ctx, o, placeOf(infrastructure.ZoneLevel, m.ID), &plan.switchesModel); err != nil {
		return err
	}
	wanted := plan.DHCPProvider.ValueString()
	if wanted == "" || wanted == made.Dhcpprovider {
		return nil
	}
	p := &cloudstack.UpdateZoneParams{}
	p.SetId(made.Id)
	p.SetDhcpprovider(wanted)
	if err := o.Client.Infrastructure.UpdateZone(ctx, p); err != nil {
		return errs.OnAttribute("dhcp_provider", err)
	}
	made.Dhcpprovider = wanted
	return nil
}

func updateZone(ctx context.Context, o *kit.Operation, m, plan *zoneModel) error {
	at := placeOf(infrastructure.ZoneLevel, m.ID)
	if values.HasChange(m.DomainID, plan.DomainID) {
		if err := rededicate(ctx, o, m, plan); err != nil {
			return errs.OnAttribute("domain_id", err)
		}
	}
	if err := m.flipSwitches(ctx, o, at, &plan.switchesModel); err != nil {
		return err
	}
	if err := m.updateGroups(ctx, o, at, &plan.accessModel); err != nil {
		return err
	}
	p := &cloudstack.UpdateZoneParams{}
	p.SetId(m.ID.ValueString())
	edits := m.change(plan, p)
	if edits.String(m.DHCPProvider, plan.DHCPProvider, p.SetDhcpprovider); edits.Any {
		if err := o.Client.Infrastructure.UpdateZone(ctx, p); err != nil {
			return err
		}
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	due, err := o.Client.Infrastructure.SetZoneEnabled(ctx, m.ID.ValueString(), isEnabled(plan.State))
	if due {
		o.Postpone("allocation_state")
		o.Diagnostics.AddAttributeWarning(path.Root("allocation_state"), "Zone "+plan.Name.String()+" waits for its traffic types",
			"It is still disabled, and state says so until the next refresh. It is enabled as soon as this apply gives it"+
				" `Management` traffic, and `Public` traffic unless it has security groups.")
	}
	return errs.OnAttribute("allocation_state", err)
}

// rededicate owes the zone its DNS suffix, which a release clears for a moment.
func rededicate(ctx context.Context, o *kit.Operation, m, plan *zoneModel) error {
	if values.IsSet(m.DomainID) {
		o.Owe(ctx, "domain", m.NetworkDomain.ValueString())
	}
	return o.Client.Infrastructure.Rededicate(ctx, placeOf(infrastructure.ZoneLevel, m.ID), api.Owner{DomainID: plan.DomainID.ValueString()}, false)
}
