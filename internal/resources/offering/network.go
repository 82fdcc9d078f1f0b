package offering

import (
	"context"
	"errors"
	"strings"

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
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/offering"
)

type networkModel struct {
	networking
	capabilities
	networkSettings
	GuestType      types.String `tfsdk:"guest_ip_type"`
	TrafficType    types.String `tfsdk:"traffic_type"`
	Rate           types.Int64  `tfsdk:"network_rate"`
	MaxConnections types.Int64  `tfsdk:"max_connections"`
	Conserve       types.Bool   `tfsdk:"conserve_mode"`
	ForVPC         types.Bool   `tfsdk:"for_vpc"`
	SpecifyVLAN    types.Bool   `tfsdk:"specify_vlan"`
	SpecifyRanges  types.Bool   `tfsdk:"specify_ip_ranges"`
	Egress         types.String `tfsdk:"egress_default_policy"`
	Persistent     types.Bool   `tfsdk:"is_persistent"`
}

var networkOffering = &lifecycle.Definition[networkModel, cloudstack.NetworkOffering]{
	Name:   "network_offering",
	Schema: networkSchema,
	Arguments: args.Join(networkingArguments, capabilityArguments, networkSettingArguments, args.Table{
		"for_vpc":               derived,
		"specify_vlan":          derived,
		"specify_ip_ranges":     derived,
		"guest_ip_type":         unapplied,
		"traffic_type":          {Edit: args.Fixed},
		"network_rate":          {Edit: args.Replaces, Unapplied: true, Omitted: args.ServerChooses},
		"max_connections":       {Edit: args.InPlace, Default: types.Int64Value(0), Irreversible: true},
		"conserve_mode":         unappliedOr(types.BoolValue(true)),
		"egress_default_policy": {Edit: args.Replaces, Default: types.StringValue(offering.EgressDeny)},
		"is_persistent":         {Edit: args.Replaces, Default: types.BoolValue(false)},
	}),
	Commands:     networkCommands(),
	ReferredToAs: "network offering",
	Plan:         planNetwork,
	Create:       createNetwork,
	Finish:       limitConnections,
	Find: func(ctx context.Context, o *kit.Operation, m *networkModel) (*cloudstack.NetworkOffering, error) {
		return o.Client.Offerings.NetworkOffering(ctx, m.ID.ValueString())
	},
	FromAPI: (*networkModel).fromAPI,
	Update:  updateNetwork,
	Delete: func(ctx context.Context, o *kit.Operation, m *networkModel) error {
		return o.Client.Offerings.DeleteNetworkOffering(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.NetworkOffering, error) {
		return o.Client.Offerings.SearchNetworkOfferings(ctx, s)
	},
	Narrows: listing.WithinZone,
	// The server reports its default for an offering that names none.
	Ungenerated: []string{"service_offering_id"},
	Complete: func(ctx context.Context, o *kit.Operation, m *networkModel, held *cloudstack.NetworkOffering) error {
		// A search must not warn of each offering that it passes.
		if !o.Importing {
			warnIfUnserved(o.Diagnostics, held.Name, offering.NetworkServices(held))
		}
		return m.schemeFromAPI(ctx, o, held)
	},
	Users: &lifecycle.Users[networkModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *networkModel) []string {
			return o.Client.Offerings.NetworkOfferingUsers(ctx, m.ID.ValueString())
		},
		Consequence: "The server refuses to delete it until they have another offering. Add the new offering as a resource of its own," +
			" under another name, move them there, and then remove this one.",
	},
}

func networkCommands() kit.Commands {
	declared := commandsOf("NetworkOffering", "enable", "domain_id", "max_connections", "zone_id", "tags", "availability")
	declared.With = map[string][]string{"updateNetworkOffering": {"max_connections"}}
	return declared
}

func networkSchema() schema.Schema {
	return offeringSchema("A network offering: the services that a network gets. It cannot be deleted while a network has it."+
		" The server adds `Firewall` if the virtual router provides `PortForwarding` or `StaticNat`.",
		networkingAttributes(), capabilityAttributes(), networkSettingAttributes(), map[string]schema.Attribute{
			"domain_id":     sdkv2.OptionalList(domainsText, validate.ID),
			"guest_ip_type": attrs.OneOf("`Isolated`, `Shared` or `L2`.", "Isolated", network.SharedNetwork, "L2"),
			"traffic_type":  attrs.OneOf("`Guest`, the only kind that the server takes.", "Guest"),
			"network_rate": attrs.OptionalComputedInt64("The limit on traffic in Mbit/s, or -1 for none."+
				" Omitted or 0, it is the server's `network.throttling.rate`.",
				int64validator.AtLeast(identity.Unlimited)),
			"max_connections": attrs.OptionalComputedInt64("The limit on a load balancer's connections, or 0 for the server's. It needs the service `Lb`.", notNegative),
			"egress_default_policy": attrs.OptionalWord("What a network's firewall does with outgoing traffic that no egress rule matches: `deny` or `allow`."+
				" Under `deny`, a `cloudstack_egress_firewall` allows traffic. Under `allow`, it blocks traffic.", offering.EgressDeny, offering.EgressAllow),
			"is_persistent": attrs.OptionalComputedBool("Whether a network keeps its router and its VLAN while it has no running instance."),
			"conserve_mode": attrs.OptionalComputedBool("Whether one public IP address may serve several purposes."),
			"for_vpc":       attrs.OptionalComputedBool("Whether the offering is for a VPC's tiers. The service `NetworkACL` implies it."),
			"specify_vlan":  attrs.OptionalComputedBool("Whether a network names its VLAN. Defaults to true for `Shared`."),
			"specify_ip_ranges": attrs.OptionalComputedBool("Whether a network names its range of addresses." +
				" It must be true for a `Shared` offering, and false for one with the service `SourceNat`."),
		})
}

func (m *networkModel) fromAPI(o *cloudstack.NetworkOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.routingFromAPI(o.State, o.Domainid, o.Internetprotocol, o.Networkmode, o.Routingmode)
	services := offering.NetworkServices(o)
	m.servicesFromAPI(services, impliedInNetwork(services))
	m.SpecifyASNumber, m.ForNSX = types.BoolValue(o.Specifyasnumber), types.BoolValue(o.Fornsx)
	m.GuestType, m.TrafficType = values.StringIgnoreCase(m.GuestType, o.Guestiptype), values.StringIgnoreCase(m.TrafficType, o.Traffictype)
	m.Rate, m.MaxConnections = types.Int64Value(int64(o.Networkrate)), values.Int64(m.MaxConnections, o.Maxconnections)
	m.Egress, m.Persistent = values.StringIgnoreCase(m.Egress, offering.EgressPolicy(o.Egressdefaultpolicy)), types.BoolValue(o.Ispersistent)
	m.Conserve, m.ForVPC = types.BoolValue(o.Conservemode), types.BoolValue(o.Forvpc)
	m.SpecifyVLAN, m.SpecifyRanges = types.BoolValue(o.Specifyvlan), types.BoolValue(o.Specifyipranges)
	m.capabilitiesFromAPI(o)
	m.settingsFromAPI(o)
}

func planNetwork(ctx context.Context, p *planning.Planner[networkModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		p.AddError(p.Config.checkServices())
	}
	plan.planServices(&prior.networking, impliedInNetwork(prior.allProviders()))
	plan.Rate, plan.MaxConnections = values.ZeroIsOmitted(prior.Rate, plan.Rate), values.ZeroIsOmitted(prior.MaxConnections, plan.MaxConnections)
	if p.Config.MaxConnections.ValueInt64() > 0 && !prior.MaxConnections.Equal(plan.MaxConnections) &&
		p.Config.knowsServices() && !p.Config.has("Lb") && !plan.has("Lb") {
		p.AddError(errs.OnAttribute("max_connections", errors.New("`max_connections` needs `Lb` in `supported_services`")))
	}
	shared := prior.isGuestType(network.SharedNetwork)
	refuseServiceRemovals(p, &prior.networking)
	p.RefuseRemovalIf(prior.ForVPC.ValueBool() && p.Config.router() != vpcRouter, "for_vpc")
	p.RefuseRemovalIf(prior.SpecifyVLAN.ValueBool() != shared, "specify_vlan")
	p.RefuseRemovalIf(prior.SpecifyRanges.ValueBool() != shared, "specify_ip_ranges")
	planCapabilities(ctx, p)
	planNetworkSettings(ctx, p)
	if p.Replacing() {
		checkNewName(ctx, p, &prior.names, &plan.names, p.Client.Offerings.SearchNetworkOfferings)
	}
}

func createNetwork(ctx context.Context, o *kit.Operation, m *networkModel) (*api.Creation[cloudstack.NetworkOffering], error) {
	p := &cloudstack.CreateNetworkOfferingParams{}
	described := m.networking
	if !m.isGuestType("Isolated") {
		// The server refuses these for any other type, even at their defaults.
		described.InternetProtocol, described.NetworkMode = types.StringNull(), types.StringNull()
	}
	described.describe(p)
	p.SetServiceproviderlist(m.allProviders())
	p.SetGuestiptype(m.GuestType.ValueString())
	p.SetTraffictype(m.TrafficType.ValueString())
	values.SetInt(values.NonZero(m.Rate), p.SetNetworkrate)
	values.SetBool(m.Conserve, p.SetConservemode)
	values.SetTrue(m.ForVPC, p.SetForvpc)
	values.SetTrue(m.Persistent, p.SetIspersistent)
	// The server's own default is to allow.
	p.SetEgressdefaultpolicy(strings.EqualFold(m.Egress.ValueString(), offering.EgressAllow))
	shared := m.isGuestType(network.SharedNetwork)
	p.SetSpecifyipranges(shared || m.SpecifyRanges.ValueBool())
	p.SetSpecifyvlan(shared)
	values.SetBool(m.SpecifyVLAN, p.SetSpecifyvlan)
	m.setSettings(p)
	var chosen []offering.ServiceCapability
	for _, choice := range m.chosen() {
		chosen = append(chosen, choice.ServiceCapability)
	}
	creation, err := o.Client.Offerings.CreateNetworkOffering(ctx, p, chosen)
	return creation, explainTakenName(m.Name, err)
}

// limitConnections is a call of its own, since a create reads the limit only beside a capability of the balancer.
func limitConnections(ctx context.Context, o *kit.Operation, _, plan *networkModel, made *cloudstack.NetworkOffering) error {
	limit := int(plan.MaxConnections.ValueInt64())
	if limit == 0 {
		return nil
	}
	p := &cloudstack.UpdateNetworkOfferingParams{}
	p.SetId(made.Id)
	p.SetMaxconnections(limit)
	if err := o.Client.Offerings.UpdateNetworkOffering(ctx, p); err != nil {
		return errs.OnAttribute("max_connections", err)
	}
	made.Maxconnections = limit
	return nil
}

func updateNetwork(ctx context.Context, o *kit.Operation, m, plan *networkModel) error {
	p := &cloudstack.UpdateNetworkOfferingParams{}
	edits := m.change(&plan.networking, p)
	m.changeSettings(&edits, &plan.networkSettings, p)
	if values.SetChangedInt(&edits, m.MaxConnections, values.NonZero(plan.MaxConnections), p.SetMaxconnections); !edits.Any {
		return nil
	}
	return o.Client.Offerings.UpdateNetworkOffering(ctx, p)
}
