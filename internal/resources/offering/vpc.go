package offering

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/offering"
)

type vpcModel struct {
	networking
	ZoneIDs          types.List   `tfsdk:"zone_id"`
	Default          types.Bool   `tfsdk:"is_default"`
	NSXBalancer      types.Bool   `tfsdk:"nsx_support_lb"`
	NetworkProvider  types.String `tfsdk:"network_provider"`
	RouterOfferingID types.String `tfsdk:"service_offering_id"`
	Capabilities     types.List   `tfsdk:"service_capability_list"`
}

type capabilityBlock struct {
	Service types.String `tfsdk:"service"`
	Type    types.String `tfsdk:"capability_type"`
	Value   types.String `tfsdk:"capability_value"`
}

// impliedInVPC are the services that the server adds.
var impliedInVPC = []string{"NetworkACL", "SourceNat"}

var vpcOffering = &lifecycle.Definition[vpcModel, cloudstack.VPCOffering]{
	Name:   "vpc_offering",
	Schema: vpcSchema,
	Arguments: args.Join(networkingArguments, args.Table{
		"zone_id":                 inPlace,
		"nsx_support_lb":          {Edit: args.Replaces, Unreported: true, Since: "4.20"},
		"network_provider":        {Edit: args.Replaces, Unreported: true, Since: "4.21"},
		"service_offering_id":     {Edit: args.Replaces, Unreported: true},
		"service_capability_list": {Edit: args.Replaces, Unreported: true},
	}),
	Commands:     commandsOf("VPCOffering", "enable", "domain_id", "zone_id"),
	ReferredToAs: "VPC offering",
	Plan:         planVPC,
	Create:       createVPC,
	Find: func(ctx context.Context, o *kit.Operation, m *vpcModel) (*cloudstack.VPCOffering, error) {
		return o.Client.Offerings.VPCOffering(ctx, m.ID.ValueString())
	},
	FromAPI: (*vpcModel).fromAPI,
	Update:  updateVPC,
	Delete: func(ctx context.Context, o *kit.Operation, m *vpcModel) error {
		return o.Client.Offerings.DeleteVPCOffering(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VPCOffering, error) {
		return o.Client.Offerings.SearchVPCOfferings(ctx, s)
	},
	Narrows: listing.WithinZone,
	Users: &lifecycle.Users[vpcModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *vpcModel) []string {
			return o.Client.Offerings.VPCOfferingUsers(ctx, m.ID.ValueString())
		},
		Consequence: "The server refuses to delete it until they are gone, and a VPC cannot change its offering, so each must be replaced too.",
	},
}

func vpcSchema() schema.Schema {
	const description = "A VPC offering: the services that a VPC's tiers can have. The server adds `NetworkACL`, and `SourceNat` unless it is routed." +
		" It cannot be deleted while a VPC has it."
	s := offeringSchema(description, networkingAttributes(), map[string]schema.Attribute{
		"zone_id":             attrs.OptionalList(zonesText, validate.ID),
		"is_default":          attrs.ComputedBool("Whether the server came with the offering."),
		"nsx_support_lb":      schema.BoolAttribute{MarkdownDescription: "Whether an offering for NSX has load balancing.", Optional: true},
		"network_provider":    attrs.Optional("The external provider, such as `NSX` or `Netris`."),
		"service_offering_id": attrs.Optional("The ID of the system offering that sizes the router.", validate.ID),
	})
	s.Blocks = map[string]schema.Block{"service_capability_list": schema.ListNestedBlock{
		MarkdownDescription: "A choice for one service, such as `RedundantRouter` for `SourceNat`. Changing it forces a replacement." +
			" CloudStack does not report this value, so an import cannot check it.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"service":          attrs.Required("The service.", validate.NotEmpty),
			"capability_type":  attrs.Required("The name of the capability.", validate.NotEmpty),
			"capability_value": attrs.Required("The value of the capability.", validate.NotEmpty),
		}},
	}}
	return s
}

func (m *vpcModel) fromAPI(o *cloudstack.VPCOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.routingFromAPI(o.State, o.Domainid, o.Internetprotocol, o.Networkmode, o.Routingmode)
	m.servicesFromAPI(offering.VPCServices(o), impliedInVPC)
	m.SpecifyASNumber, m.ForNSX, m.Default = types.BoolValue(o.Specifyasnumber), types.BoolValue(o.Fornsx), types.BoolValue(o.Isdefault)
	m.ZoneIDs = values.StringList(m.ZoneIDs, values.SplitList(o.Zoneid))
}

func planVPC(ctx context.Context, p *planning.Planner[vpcModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		p.AddError(p.Config.checkServices())
	}
	plan.planServices(&prior.networking, impliedInVPC)
	refuseServiceRemovals(p, &prior.networking)
	if p.Replacing() {
		checkNewName(ctx, p, &prior.names, &plan.names, p.Client.Offerings.SearchVPCOfferings)
	}
}

func (m *vpcModel) checkServices() error {
	switch external := !values.IsEmpty(m.NetworkProvider) || m.ForNSX.ValueBool(); {
	case m.ForNSX.ValueBool() && values.IsSet(m.NetworkProvider) && !strings.EqualFold(m.NetworkProvider.ValueString(), offering.NSX):
		return errs.OnAttribute("network_provider", errors.New("an offering with `for_nsx` can have no other `network_provider`"))
	case external:
		return nil
	case values.IsEmpty(m.Services) && !m.ForNSX.IsUnknown():
		return errs.OnAttribute("supported_services", errors.New("`supported_services` must be set to create a VPC offering"))
	}
	return m.checkProviders(impliedInVPC)
}

func createVPC(ctx context.Context, o *kit.Operation, m *vpcModel) (*api.Creation[cloudstack.VPCOffering], error) {
	p := &cloudstack.CreateVPCOfferingParams{}
	m.describe(p)
	setIDs(m.ZoneIDs, p.SetZoneid)
	values.SetTrue(m.NSXBalancer, p.SetNsxsupportlb)
	values.SetString(m.NetworkProvider, p.SetProvider)
	values.SetString(m.RouterOfferingID, p.SetServiceofferingid)
	var capabilities []offering.ServiceCapability
	for _, block := range values.Blocks[capabilityBlock](m.Capabilities) {
		capabilities = append(capabilities, offering.ServiceCapability{
			Service: block.Service.ValueString(), Type: block.Type.ValueString(), Value: block.Value.ValueString(),
		})
	}
	creation, err := o.Client.Offerings.CreateVPCOffering(ctx, p, capabilities)
	return creation, explainTakenName(m.Name, err)
}

func updateVPC(ctx context.Context, o *kit.Operation, m, plan *vpcModel) error {
	p := &cloudstack.UpdateVPCOfferingParams{}
	edits := m.change(&plan.networking, p)
	if editScope(&edits, m.ZoneIDs, plan.ZoneIDs, allZones, p.SetZoneid); !edits.Any {
		return nil
	}
	return o.Client.Offerings.UpdateVPCOffering(ctx, p)
}
