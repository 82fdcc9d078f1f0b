package offering

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/offering"
)

type vpcResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*vpcResource)(nil)
	_ resource.ResourceWithModifyPlan = (*vpcResource)(nil)
)

// NewVPCOffering returns the cloudstack_vpc_offering resource.
func NewVPCOffering() resource.Resource {
	return &vpcResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "vpc_offering"}}}
}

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

func (r *vpcResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = offeringSchema(ctx, "A VPC offering: the services that a VPC's tiers can have. The server adds `NetworkACL`, and `SourceNat` unless it is routed."+
		" It cannot be deleted while a VPC has it.", networkingFixed, networkingAttributes(), map[string]schema.Attribute{
		"zone_id":             sdkv2.OptionalList(zonesText, validate.ID),
		"is_default":          attrs.ComputedBool("Whether the server came with the offering."),
		"nsx_support_lb":      schema.BoolAttribute{MarkdownDescription: "Whether an offering for NSX has load balancing. Needs CloudStack 4.20." + kit.Unreported, Optional: true},
		"network_provider":    sdkv2.Optional("The external provider, such as `NSX` or `Netris`. Needs CloudStack 4.21." + kit.Unreported),
		"service_offering_id": sdkv2.Optional("The ID of the system offering that sizes the router."+kit.Unreported, validate.ID),
	})
	resp.Schema.Blocks["service_capability_list"] = schema.ListNestedBlock{
		MarkdownDescription: "A choice for one service, such as `RedundantRouter` for `SourceNat`." + kit.Unreported,
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"service":          attrs.Required("The service.", validate.NotEmpty),
			"capability_type":  attrs.Required("The capability.", validate.NotEmpty),
			"capability_value": attrs.Required("Its value.", validate.NotEmpty),
		}},
	}
}

func (m *vpcModel) fromAPI(o *cloudstack.VPCOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.routingFromAPI(o.State, o.Domainid, o.Internetprotocol, o.Networkmode, o.Routingmode)
	m.servicesFromAPI(offering.VPCServices(o), impliedInVPC)
	m.SpecifyASNumber, m.ForNSX, m.Default = types.BoolValue(o.Specifyasnumber), types.BoolValue(o.Fornsx), types.BoolValue(o.Isdefault)
	m.ZoneIDs = values.StringList(m.ZoneIDs, values.SplitList(o.Zoneid))
}

func (r *vpcResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[vpcModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if p.Creating {
		config.requireVersions(ctx, r.Provider, &resp.Diagnostics)
		r.RequireVersions(ctx, &resp.Diagnostics, "4.20", map[string]attr.Value{"nsx_support_lb": config.NSXBalancer})
		r.RequireVersions(ctx, &resp.Diagnostics, "4.21", map[string]attr.Value{"network_provider": config.NetworkProvider})
		if values.IsEmpty(config.Services) && values.IsEmpty(config.NetworkProvider) && !config.ForNSX.IsUnknown() && !config.ForNSX.ValueBool() {
			p.AddError(errs.OnAttribute("supported_services", errors.New("`supported_services` must be set to create a VPC offering")))
		}
		if config.ForNSX.ValueBool() && values.IsSet(config.NetworkProvider) && !strings.EqualFold(config.NetworkProvider.ValueString(), offering.NSX) {
			p.AddError(errs.OnAttribute("network_provider", errors.New("an offering with `for_nsx` can have no other `network_provider`")))
		}
		if values.IsEmpty(config.NetworkProvider) && !config.ForNSX.ValueBool() {
			p.AddError(config.checkProviders(impliedInVPC))
		}
	}
	plan.planServices(&prior.networking, impliedInVPC)
	p.RequiresReplaceUnreported(ctx, prior.NetworkProvider, plan.NetworkProvider, "network_provider")
	p.RequiresReplaceUnreported(ctx, prior.RouterOfferingID, plan.RouterOfferingID, "service_offering_id")
	p.RequiresReplaceUnreported(ctx, prior.Capabilities, plan.Capabilities, "service_capability_list")
	if prior.NSXBalancer.ValueBool() != plan.NSXBalancer.ValueBool() {
		p.RequiresReplaceUnreported(ctx, prior.NSXBalancer, plan.NSXBalancer, "nsx_support_lb")
	}
	if finishPlan(ctx, p, req, networkingFixed, &prior.names, &plan.names); p.Replacing() {
		p.WarnIfUsed("VPC offering "+prior.Name.String(), r.Client.Offerings.VPCOfferingUsers(ctx, prior.ID.ValueString()),
			"The server refuses to delete it until they are gone, and a VPC cannot change its offering, so each must be replaced too.")
		checkNewName(ctx, p, &prior.names, &plan.names, r.Client.Offerings.SearchVPCOfferings)
	}
}

func (r *vpcResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *vpcResource) create(ctx context.Context, m *vpcModel) error {
	p := &cloudstack.CreateVPCOfferingParams{}
	m.describe(p)
	setIDs(m.ZoneIDs, p.SetZoneid)
	values.SetTrue(m.NSXBalancer, p.SetNsxsupportlb)
	values.SetString(m.NetworkProvider, p.SetProvider)
	values.SetString(m.RouterOfferingID, p.SetServiceofferingid)
	var capabilities []offering.ServiceCapability
	for _, block := range values.Blocks[capabilityBlock](m.Capabilities) {
		capabilities = append(capabilities, offering.ServiceCapability{Service: block.Service.ValueString(), Type: block.Type.ValueString(), Value: block.Value.ValueString()})
	}
	creation, err := r.Client.Offerings.CreateVPCOffering(ctx, p, capabilities)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return explainTakenName(m.Name, err)
}

func (r *vpcResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
	networkingFixed.Refreshed(ctx, req, resp)
}

func (r *vpcResource) read(ctx context.Context, m *vpcModel) error {
	held, err := r.Client.Offerings.VPCOffering(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *vpcResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *vpcResource) update(ctx context.Context, m, plan *vpcModel) error {
	p := &cloudstack.UpdateVPCOfferingParams{}
	edits := m.change(&plan.networking, p)
	if editScope(&edits, m.ZoneIDs, plan.ZoneIDs, allZones, p.SetZoneid); !edits.Any {
		return nil
	}
	return r.Client.Offerings.UpdateVPCOffering(ctx, p)
}

func (r *vpcResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *vpcModel) error {
		return r.Client.Offerings.DeleteVPCOffering(ctx, m.ID.ValueString())
	})
}
