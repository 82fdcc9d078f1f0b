package offering

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/identity"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/offering"
)

type networkResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*networkResource)(nil)
	_ resource.ResourceWithModifyPlan = (*networkResource)(nil)
)

// NewNetworkOffering returns the cloudstack_network_offering resource.
func NewNetworkOffering() resource.Resource {
	return &networkResource{kit.Resource{Name: "network_offering"}}
}

type networkModel struct {
	networking
	GuestType      types.String `tfsdk:"guest_ip_type"`
	TrafficType    types.String `tfsdk:"traffic_type"`
	Rate           types.Int64  `tfsdk:"network_rate"`
	MaxConnections types.Int64  `tfsdk:"max_connections"`
	Conserve       types.Bool   `tfsdk:"conserve_mode"`
	ForVPC         types.Bool   `tfsdk:"for_vpc"`
	SpecifyVLAN    types.Bool   `tfsdk:"specify_vlan"`
	SpecifyRanges  types.Bool   `tfsdk:"specify_ip_ranges"`
}

var networkFixed = networkingFixed.With("guest_ip_type", "network_rate", "conserve_mode", "for_vpc", "specify_vlan", "specify_ip_ranges")

func (r *networkResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = offeringSchema(ctx, "A network offering: the services that a network gets. It cannot be deleted while a network has it."+
		" The server adds `Firewall` if the virtual router provides `PortForwarding` or `StaticNat`.", networkFixed,
		networkingAttributes(), map[string]schema.Attribute{
			"guest_ip_type": attrs.OneOf("`Isolated`, `Shared` or `L2`.", "Isolated", network.SharedNetwork, "L2"),
			"traffic_type":  attrs.OneOf("`Guest`, the only kind that the server takes.", "Guest"),
			"network_rate": attrs.OptionalComputedInt64("The limit on traffic in Mbit/s, or -1 for none."+
				" Omitted or 0, it is the server's `network.throttling.rate`.",
				int64validator.AtLeast(identity.Unlimited)),
			"max_connections":   attrs.OptionalComputedInt64("The limit on a load balancer's connections. It needs the service `Lb`.", notNegative),
			"conserve_mode":     attrs.OptionalComputedBool("Whether one public IP address may serve several purposes. Defaults to true."),
			"for_vpc":           attrs.OptionalComputedBool("Whether the offering is for a VPC's tiers. The service `NetworkACL` implies it."),
			"specify_vlan":      attrs.OptionalComputedBool("Whether a network names its VLAN. Defaults to true for `Shared`."),
			"specify_ip_ranges": attrs.OptionalComputedBool("Whether a network names its range of addresses. It is always true for `Shared`, and never with `SourceNat`."),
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
	m.Conserve, m.ForVPC = types.BoolValue(o.Conservemode), types.BoolValue(o.Forvpc)
	m.SpecifyVLAN, m.SpecifyRanges = types.BoolValue(o.Specifyvlan), types.BoolValue(o.Specifyipranges)
}

func (r *networkResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[networkModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		p.Config.requireVersions(ctx, r.Provider, &resp.Diagnostics)
		p.AddError(p.Config.checkServices())
	}
	plan.planServices(&prior.networking, impliedInNetwork(prior.allProviders()))
	plan.Rate, plan.MaxConnections = values.ZeroIsOmitted(prior.Rate, plan.Rate), values.ZeroIsOmitted(prior.MaxConnections, plan.MaxConnections)
	if p.Config.MaxConnections.ValueInt64() > 0 && !prior.MaxConnections.Equal(plan.MaxConnections) &&
		p.Config.knowsServices() && !p.Config.has("Lb") && !plan.has("Lb") {
		p.AddError(errs.OnAttribute("max_connections", errors.New("`max_connections` needs `Lb` in `supported_services`")))
	}
	if finishPlan(ctx, p, req, networkFixed, &prior.names, &plan.names); p.Replacing() {
		p.WarnIfUsed("Network offering "+prior.Name.String(), r.Client.Offerings.NetworkOfferingUsers(ctx, prior.ID.ValueString()),
			kit.MustBeUnused+" The new one then needs another name.")
		checkNewName(ctx, p, &prior.names, &plan.names, r.Client.Offerings.SearchNetworkOfferings)
	}
}

func (r *networkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *networkResource) create(ctx context.Context, m *networkModel) error {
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
	shared := m.isGuestType(network.SharedNetwork)
	p.SetSpecifyipranges(shared || m.SpecifyRanges.ValueBool())
	p.SetSpecifyvlan(shared)
	values.SetBool(m.SpecifyVLAN, p.SetSpecifyvlan)
	creation, err := r.Client.Offerings.CreateNetworkOffering(ctx, p)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); err != nil || m.MaxConnections.ValueInt64() == 0 {
		return explainTakenName(m.Name, err)
	}
	// A create reads this only beside a capability of the balancer.
	limit := &cloudstack.UpdateNetworkOfferingParams{}
	limit.SetId(m.ID.ValueString())
	values.SetInt(m.MaxConnections, limit.SetMaxconnections)
	return errs.OnAttribute("max_connections", r.Client.Offerings.UpdateNetworkOffering(ctx, limit))
}

func (r *networkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *networkModel) error {
		held, err := r.Client.Offerings.NetworkOffering(ctx, m.ID.ValueString())
		if err == nil {
			m.fromAPI(held)
			warnIfUnserved(&resp.Diagnostics, held.Name, offering.NetworkServices(held))
		}
		return err
	})
	networkFixed.Refreshed(ctx, req, resp)
}

func (r *networkResource) read(ctx context.Context, m *networkModel) error {
	held, err := r.Client.Offerings.NetworkOffering(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *networkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *networkResource) update(ctx context.Context, m, plan *networkModel) error {
	p := &cloudstack.UpdateNetworkOfferingParams{}
	edits := m.change(&plan.networking, p)
	if values.SetChangedInt(&edits, m.MaxConnections, values.NonZero(plan.MaxConnections), p.SetMaxconnections); !edits.Any {
		return nil
	}
	return r.Client.Offerings.UpdateNetworkOffering(ctx, p)
}

func (r *networkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *networkModel) error {
		return r.Client.Offerings.DeleteNetworkOffering(ctx, m.ID.ValueString())
	})
}
