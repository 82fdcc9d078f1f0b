package network

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type privateGatewayResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*privateGatewayResource)(nil)
	_ resource.ResourceWithModifyPlan = (*privateGatewayResource)(nil)
)

// NewPrivateGateway returns the cloudstack_private_gateway resource.
func NewPrivateGateway() resource.Resource {
	return &privateGatewayResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "private_gateway"}}}
}

type privateGatewayModel struct {
	kit.TimeoutsModel
	ID              types.String `tfsdk:"id"`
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
	Project         types.String `tfsdk:"project"`
}

func sameVLAN(a, b string) bool {
	return strings.TrimPrefix(a, "vlan://") == strings.TrimPrefix(b, "vlan://")
}

func (r *privateGatewayResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	address := func(description string) schema.StringAttribute {
		return attrs.RequiresReplace(attrs.Required(description, validate.NotEmpty, validate.IPv4))
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A VPC's link to a private network: a VLAN outside the cloud, or one of the cloud's own networks.",
		Attributes: map[string]schema.Attribute{
			"id":         attrs.ID(),
			"vpc_id":     attrs.ParentID("The ID of the VPC."),
			"gateway":    address("The address of the router on the private network."),
			"ip_address": address("The VPC's own address on the private network."),
			"netmask":    address("The private network's mask, such as `255.255.255.0`."),
			"vlan": attrs.WithPlanModifiers(sdkv2.Optional("The private network's VLAN, which only a root administrator may give or see."+kit.Unreported,
				stringvalidator.ExactlyOneOf(path.MatchRoot("associated_network_id"))), modify.UseStateIfEquivalent("The prefix vlan:// does not matter.", sameVLAN)),
			"bypass_vlan_overlap_check": attrs.BoolWithDefault("Whether `vlan` may be one that is already in use. Only creation is checked. Defaults to `false`.", false),
			"associated_network_id":     attrs.RequiresReplace(sdkv2.Optional("The ID of an isolated or layer 2 network to link to, in place of `vlan`.", validate.ID)),
			"physical_network_id":       sdkv2.Optional("The ID of the physical network that carries the VLAN. Naming another forces a replacement.", validate.ID),
			"network_offering":          sdkv2.Optional("The name or ID of the offering for the link." + kit.Unreported),
			"acl_id":                    attrs.OptionalComputed("The ID of the ACL list that filters the link. Defaults to `default_deny`. It changes in place.", validate.ID),
			"project":                   attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

// fromAPI leaves physical_network_id alone: 0.6.0 never sent it, so the server's may differ.
func (m *privateGatewayModel) fromAPI(g *cloudstack.PrivateGateway) {
	m.ID, m.VPCID, m.ACLID = types.StringValue(g.Id), types.StringValue(g.Vpcid), values.String(m.ACLID, g.Aclid)
	m.Gateway, m.Address, m.Netmask = types.StringValue(g.Gateway), types.StringValue(g.Ipaddress), types.StringValue(g.Netmask)
	if m.AssociatedID = values.String(m.AssociatedID, g.Associatednetworkid); g.Associatednetworkid == "" {
		m.VLAN = sameAs(m.VLAN, strings.TrimPrefix(g.Vlan, "vlan://"), sameVLAN)
	}
	m.BypassVLANCheck = values.Coalesce(m.BypassVLANCheck, types.BoolValue(false))
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: g.Projectid, Name: g.Project})
}

func privateGatewayProject(g *cloudstack.PrivateGateway) (id, name string) {
	return g.Projectid, g.Project
}

func (r *privateGatewayResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[privateGatewayModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.PrivateGateway, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(privateGatewayProject))
	p.RequiresReplaceUnreported(ctx, prior.VLAN, plan.VLAN, "vlan")
	p.RequiresReplaceUnreported(ctx, prior.Offering, plan.Offering, "network_offering")
	physical := current.Field(func(g *cloudstack.PrivateGateway) (string, string) { return g.Physicalnetworkid, "" })
	p.RequiresReplaceIf(!values.IsEmpty(plan.PhysicalID) && p.ReferenceChanged(prior.PhysicalID, &plan.PhysicalID, physical), "physical_network_id")
	if p.Creating && values.IsSet(plan.VLAN) && r.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("vlan", errors.New("only a root administrator may name a VLAN; link to a network of your own with `associated_network_id`")))
	}
	if p.Replacing() {
		p.WarnIfUnresolved(ctx, "network_offering", plan.Offering, kit.InZone("", r.Client.Offerings.NetworkOfferingID))
		p.WarnIfUsed("Private gateway "+prior.Address.ValueString(), r.Client.Networks.RoutesThrough(ctx, prior.Project.ValueString(), prior.ID.ValueString()), kit.MustBeUnused)
	}
	p.Save(ctx)
}

func (r *privateGatewayResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *privateGatewayResource) create(ctx context.Context, m *privateGatewayModel) error {
	vpc, err := kit.InheritFromVPC(ctx, r.Client, &m.Project, m.VPCID)
	if err != nil {
		return err
	}
	p := &cloudstack.CreatePrivateGatewayParams{}
	values.SetString(m.Gateway, p.SetGateway)
	values.SetString(m.Address, p.SetIpaddress)
	values.SetString(m.Netmask, p.SetNetmask)
	values.SetString(m.VLAN, p.SetVlan)
	values.SetString(m.AssociatedID, p.SetAssociatednetworkid)
	values.SetString(m.PhysicalID, p.SetPhysicalnetworkid)
	values.SetString(m.ACLID, p.SetAclid)
	if m.BypassVLANCheck.ValueBool() {
		p.SetBypassvlanoverlapcheck(true)
	}
	if _, err := kit.Resolve(ctx, "network_offering", m.Offering, kit.InZone(vpc.Zoneid, r.Client.Offerings.NetworkOfferingID), p.SetNetworkofferingid); err != nil {
		return err
	}
	creation, err := r.Client.Networks.CreatePrivateGateway(ctx, vpc, p)
	g, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(g)
	}
	return err
}

func (r *privateGatewayResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *privateGatewayResource) read(ctx context.Context, m *privateGatewayModel) error {
	g, err := r.Client.Networks.PrivateGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(g)
	}
	return err
}

func (r *privateGatewayResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *privateGatewayResource) update(ctx context.Context, m, plan *privateGatewayModel) error {
	if !values.IsSet(plan.ACLID) || plan.ACLID.Equal(m.ACLID) {
		return nil
	}
	return errs.OnAttribute("acl_id", r.Client.Networks.SetPrivateGatewayACL(ctx, m.ID.ValueString(), plan.ACLID.ValueString()))
}

func (r *privateGatewayResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *privateGatewayModel) error {
		return r.Client.Networks.DeletePrivateGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
