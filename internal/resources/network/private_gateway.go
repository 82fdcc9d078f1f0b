package network

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type privateGatewayModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	VPCID           types.String `tfsdk:"vpc_id"`
	Gateway         types.String `tfsdk:"gateway"`
	Address         types.String `tfsdk:"ip_address"`
	Netmask         types.String `tfsdk:"netmask"`
	VLAN            types.String `tfsdk:"vlan"`
	BypassVLANCheck types.Bool   `tfsdk:"bypass_vlan_overlap_check"`
	AssociatedID    types.String `tfsdk:"associated_network_id"`
	PhysicalID      types.String `tfsdk:"physical_network_id"`
	Offering        types.String `tfsdk:"network_offering"`
	ACLID           types.String `tfsdk:"acl_id"`
	SourceNAT       types.Bool   `tfsdk:"source_nat_supported"`
}

var privateGateway = &lifecycle.Definition[privateGatewayModel, cloudstack.PrivateGateway]{
	Name:   "private_gateway",
	Schema: privateGatewaySchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "vpc_id", "gateway", "ip_address", "netmask", "associated_network_id"),
		args.All(args.Facts{Edit: args.Replaces, Unreported: true}, "vlan", "network_offering"),
		args.Table{
			"acl_id":                    {Edit: args.InPlace, Omitted: args.Planned},
			"physical_network_id":       {Edit: args.Decided},
			"bypass_vlan_overlap_check": {Edit: args.Local},
			"source_nat_supported":      {Edit: args.Replaces, Default: types.BoolValue(false)},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createPrivateGateway", "listPrivateGateways"}, Delete: []string{"deletePrivateGateway"},
		Edit: map[string][]string{"replaceNetworkACLList": {"acl_id"}},
	},
	Owner: func(g *cloudstack.PrivateGateway) traits.Holder {
		return traits.Holder{ProjectID: g.Projectid, Project: g.Project}
	},
	Inherits: true,
	Create:   createPrivateGateway,
	Find: func(ctx context.Context, o *kit.Operation, m *privateGatewayModel) (*cloudstack.PrivateGateway, error) {
		return o.Client.Networks.PrivateGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*privateGatewayModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *privateGatewayModel) error {
		if !values.IsSet(plan.ACLID) || plan.ACLID.Equal(m.ACLID) {
			return nil
		}
		return errs.OnAttribute("acl_id", o.Client.Networks.SetPrivateGatewayACL(ctx, m.ID.ValueString(), plan.ACLID.ValueString()))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *privateGatewayModel) error {
		return o.Client.Networks.DeletePrivateGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planPrivateGateway,
	Users: &lifecycle.Users[privateGatewayModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *privateGatewayModel) []string {
			return o.Client.Networks.RoutesThrough(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.PrivateGateway, error) {
		return o.Client.Networks.SearchPrivateGateways(ctx, s)
	},
	Label:   func(g *cloudstack.PrivateGateway) string { return g.Ipaddress },
	Narrows: listing.WithinZone,
}

func sameVLAN(a, b string) bool {
	return strings.TrimPrefix(a, "vlan://") == strings.TrimPrefix(b, "vlan://")
}

func privateGatewaySchema() schema.Schema {
	address := func(description string) schema.StringAttribute {
		return attrs.Required(description, validate.NotEmpty, validate.IPv4)
	}
	vlan := sdkv2.Optional("The private network's VLAN, which only a root administrator may give or see.",
		stringvalidator.ExactlyOneOf(path.MatchRoot("associated_network_id")))
	return schema.Schema{
		MarkdownDescription: "A VPC's link to a private network: a VLAN outside the cloud, or one of the cloud's own networks.",
		Attributes: map[string]schema.Attribute{
			"vpc_id":                    attrs.RequiredID("The ID of the VPC."),
			"gateway":                   address("The address of the router on the private network."),
			"ip_address":                address("The VPC's own address on the private network."),
			"netmask":                   address("The private network's mask, such as `255.255.255.0`."),
			"vlan":                      attrs.WithPlanModifiers(vlan, modify.UseStateIfEquivalent("The prefix vlan:// does not matter.", sameVLAN)),
			"bypass_vlan_overlap_check": bypassVLANCheck(),
			"associated_network_id":     sdkv2.Optional("The ID of an isolated or layer 2 network to link to, in place of `vlan`.", validate.ID),
			"physical_network_id": sdkv2.Optional("The ID of the physical network that carries the VLAN."+
				" Naming another forces a replacement.", validate.ID),
			"source_nat_supported": attrs.OptionalComputedBool("Whether traffic that leaves by the link gets `ip_address` as its source," +
				" so that the private network needs no routes to the tiers."),
			"network_offering": sdkv2.Optional("The name or ID of the offering for the link."),
			"acl_id":           attrs.OptionalComputed("The ID of the ACL list that filters the link. Defaults to that of `default_deny`.", validate.ID),
		},
	}
}

// fromAPI leaves physical_network_id alone: 0.6.0 never sent it, so the server's may differ.
func (m *privateGatewayModel) fromAPI(g *cloudstack.PrivateGateway) {
	m.ID, m.VPCID, m.ACLID = types.StringValue(g.Id), types.StringValue(g.Vpcid), values.String(m.ACLID, g.Aclid)
	m.Gateway, m.Address, m.Netmask = types.StringValue(g.Gateway), types.StringValue(g.Ipaddress), types.StringValue(g.Netmask)
	if m.AssociatedID = values.String(m.AssociatedID, g.Associatednetworkid); g.Associatednetworkid == "" {
		m.VLAN = sameAs(m.VLAN, strings.TrimPrefix(g.Vlan, "vlan://"), sameVLAN)
	}
	m.BypassVLANCheck, m.SourceNAT = values.Coalesce(m.BypassVLANCheck, types.BoolValue(false)), types.BoolValue(g.Sourcenatsupported)
}

func planPrivateGateway(ctx context.Context, p *planning.Planner[privateGatewayModel]) {
	prior, plan := &p.Prior, &p.Plan
	physical := planning.Current[cloudstack.PrivateGateway](p).Named(func(g *cloudstack.PrivateGateway) api.Named { return api.Named{ID: g.Physicalnetworkid} })
	p.RequiresReplaceIf(!values.IsEmpty(plan.PhysicalID) && p.ReferenceChanged(prior.PhysicalID, &plan.PhysicalID, physical), "physical_network_id")
	if p.Creating && values.IsSet(plan.VLAN) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("vlan",
			errors.New("only a root administrator may name a VLAN; link to a network of your own with `associated_network_id`")))
	}
	if p.Replacing() {
		p.PlannedID(ctx, "network_offering", plan.Offering, kit.InZone("", p.Client.Offerings.NetworkOfferingID))
	} else if p.Removed("acl_id") {
		if id, err := p.Client.Networks.DenyingACL(ctx); !p.AddError(errs.OnAttribute("acl_id", err)) {
			plan.ACLID = types.StringValue(id)
		}
	}
}

func createPrivateGateway(ctx context.Context, o *kit.Operation, m *privateGatewayModel) (*api.Creation[cloudstack.PrivateGateway], error) {
	parent, err := traits.InheritFromVPC(ctx, o.Client, &m.Project, m.VPCID)
	if err != nil {
		return nil, err
	}
	p := &cloudstack.CreatePrivateGatewayParams{}
	values.SetString(m.Gateway, p.SetGateway)
	values.SetString(m.Address, p.SetIpaddress)
	values.SetString(m.Netmask, p.SetNetmask)
	values.SetString(m.VLAN, p.SetVlan)
	values.SetString(m.AssociatedID, p.SetAssociatednetworkid)
	values.SetString(m.PhysicalID, p.SetPhysicalnetworkid)
	values.SetString(m.ACLID, p.SetAclid)
	values.SetTrue(m.SourceNAT, p.SetSourcenatsupported)
	values.SetTrue(m.BypassVLANCheck, p.SetBypassvlanoverlapcheck)
	offerings := kit.InZone(parent.Zoneid, o.Client.Offerings.NetworkOfferingID)
	if _, err := kit.Resolve(ctx, "network_offering", m.Offering, offerings, p.SetNetworkofferingid); err != nil {
		return nil, err
	}
	return o.Client.Networks.CreatePrivateGateway(ctx, parent, p)
}
