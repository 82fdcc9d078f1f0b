package network

import (
	"cmp"
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type vpcResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*vpcResource)(nil)
	_ resource.ResourceWithModifyPlan = (*vpcResource)(nil)
)

// NewVPC returns the cloudstack_vpc resource.
func NewVPC() resource.Resource {
	return &vpcResource{kit.Resource{Name: "vpc"}}
}

type vpcModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	dnsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"display_text"`
	CIDR        types.String `tfsdk:"cidr"`
	CIDRSize    types.Int64  `tfsdk:"cidr_size"`
	Offering    types.String `tfsdk:"vpc_offering"`
	Domain      types.String `tfsdk:"network_domain"`
	SourceNAT   types.String `tfsdk:"source_nat_ip"`
	PublicMTU   types.Int64  `tfsdk:"public_mtu"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
	Zone types.String `tfsdk:"zone"`
}

func (r *vpcResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A VPC: a router and an address space, divided into tiers by `cloudstack_network`.",
		Attributes: map[string]schema.Attribute{
			"id":           attrs.ID(),
			"name":         attrs.Required("The name.", validate.NotEmpty),
			"display_text": attrs.OptionalComputed("The description. Defaults to the name."),
			"cidr":         attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The IPv4 range that holds all the tiers. Required, unless `cidr_size` is set.", validate.NotEmpty, isIPv4Subnet), keepSameSubnet)),
			"cidr_size": subnetSize("The prefix length of a range that the server picks, in place of `cidr`, under a routed offering. Only a root"+
				" administrator may give such a VPC a `cidr`.", vpcSizes, int64validator.ExactlyOneOf(path.MatchRoot("cidr"))),
			"vpc_offering":   attrs.Required("The name or ID of the VPC offering. Changing it forces a replacement.", validate.NotEmpty),
			"network_domain": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The DNS suffix of the instances in all the tiers."), modify.IgnoreCase)),
			"source_nat_ip":  attrs.Computed("The public IP address that the VPC's traffic leaves by."),
			"public_mtu": attrs.OptionalComputedInt64("The MTU of the router's public side, up to the zone's limit. The server takes an edit only if"+
				" `allow.end.users.to.specify.vr.mtu` is off. One that it ignores is reported after the apply.", int64validator.AtLeast(68)),
			"project":   attrs.Project(),
			"account":   attrs.Account(),
			"domain_id": attrs.DomainID(),
			"zone":      attrs.Zone(),
			"tags":      attrs.Tags(),
			"tags_all":  attrs.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
	maps.Copy(resp.Schema.Attributes, dnsAttributes(attrs.RequiresReplace))
}

func (m *vpcModel) fromAPI(provider *kit.Provider, v *cloudstack.VPC) {
	m.ID, m.Name = types.StringValue(v.Id), types.StringValue(v.Name)
	m.DisplayText, m.Domain = values.String(m.DisplayText, v.Displaytext), values.StringIgnoreCase(m.Domain, v.Networkdomain)
	m.CIDR, m.PublicMTU = sameAs(m.CIDR, v.Cidr, sameSubnet), reportedMTU(v.Publicmtu)
	m.dnsModel.fromAPI(v.Dns1, v.Dns2, v.Ip6dns1, v.Ip6dns2)
	m.Offering = values.StableNameOrID(m.Offering, api.Named{ID: v.Vpcofferingid, Name: v.Vpcofferingname})
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: v.Projectid, Name: v.Project})
	m.Zone = values.StableNameOrID(m.Zone, api.Named{ID: v.Zoneid, Name: v.Zonename})
	provider.ReadTags(&m.TagsModel, api.TagMap(v.Tags))
}

func (r *vpcResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[vpcModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.VPC, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(vpcProject))
	p.Account(ctx, p.Config.AccountModel, prior.AccountModel, plan.AccountModel, p.Config.Project, &plan.Project, current.Field(func(v *cloudstack.VPC) (string, string) { return v.Domainid, v.Account }))
	p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, current.Field(func(v *cloudstack.VPC) (string, string) { return v.Zoneid, v.Zonename }))
	offering := current.Field(func(v *cloudstack.VPC) (string, string) { return v.Vpcofferingid, v.Vpcofferingname })
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Offering, &plan.Offering, offering), "vpc_offering")
	planSubnetSize(p, vpcSizes, prior.CIDR, plan.CIDRSize)
	if p.Creating {
		p.AddError(r.checkRange(ctx, &p.Config, plan.Zone))
	}
	plan.TagsModel = p.PlanTags(p.Config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		_, zoneID := p.WarnIfMisplaced(ctx, plan.Project, plan.Zone)
		p.WarnIfUnresolved(ctx, "vpc_offering", plan.Offering, kit.InZone(zoneID, r.Client.Offerings.VPCOfferingID))
		p.WarnIfUsed("VPC "+prior.Name.String(), r.Client.Networks.Tiers(ctx, prior.Project.ValueString(), prior.ID.ValueString(), ""),
			"It cannot be deleted until they are, so the apply fails unless this plan destroys them first.")
	}
	p.Save(ctx)
}

// checkRange refuses a choice of cidr or cidr_size that the offering of a new VPC does not take.
func (r *vpcResource) checkRange(ctx context.Context, m *vpcModel, zone types.String) error {
	offering := plannedOffering(ctx, r.Client, zone, m.Offering, r.Client.Offerings.VPCOfferingID, r.Client.Offerings.CachedVPCOffering)
	if err := requireSubnetSize(ctx, r.Client, m.CIDRSize); err != nil || offering == nil {
		return err
	}
	return vpcRouting(offering).check(ctx, r.Client, m.CIDR, m.CIDRSize)
}

func vpcProject(v *cloudstack.VPC) (id, name string) {
	return v.Projectid, v.Project
}

func (r *vpcResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *vpcResource) create(ctx context.Context, m *vpcModel) error {
	p := &cloudstack.CreateVPCParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	values.SetString(m.CIDR, p.SetCidr)
	values.SetInt(m.CIDRSize, p.SetCidrsize)
	values.SetString(m.Domain, p.SetNetworkdomain)
	values.SetInt(m.PublicMTU, p.SetPublicmtu)
	m.set(p)
	m.Named().Set(p)
	_, projectErr := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", r.ZoneOrDefault(m.Zone), r.Client.Infrastructure.ZoneID, p.SetZoneid)
	_, err := kit.Resolve(ctx, "vpc_offering", m.Offering, kit.InZone(zoneID, r.Client.Offerings.VPCOfferingID), p.SetVpcofferingid)
	if err := cmp.Or(projectErr, zoneErr, err); err != nil {
		return err
	}
	tags := m.TagsModel
	creation, err := r.Client.Networks.CreateVPC(ctx, p)
	v, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	return cmp.Or(r.load(ctx, m, v), r.UpdateTags(ctx, &m.TagsModel, tags, "Vpc", m.ID, m.Project))
}

func (r *vpcResource) load(ctx context.Context, m *vpcModel, v *cloudstack.VPC) error {
	m.fromAPI(r.Provider, v)
	address, err := r.Client.Networks.SourceNATAddress(ctx, v.Projectid, v.Id, "")
	if err == nil {
		m.SourceNAT = values.String(m.SourceNAT, cmp.Or(address, &cloudstack.PublicIpAddress{}).Ipaddress)
	}
	return err
}

func (r *vpcResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *vpcResource) read(ctx context.Context, m *vpcModel) error {
	v, err := r.Client.Networks.VPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	return r.load(ctx, m, v)
}

func (r *vpcResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *vpcResource) update(ctx context.Context, m, plan *vpcModel) error {
	p := &cloudstack.UpdateVPCParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	values.SetChangedInt(&edits, m.PublicMTU, plan.PublicMTU, p.SetPublicmtu)
	if edits.Any {
		if err := r.Client.Networks.UpdateVPC(ctx, p); err != nil {
			return err
		}
	}
	return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Vpc", m.ID, m.Project)
}

func (r *vpcResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *vpcModel) error {
		return r.Client.Networks.DeleteVPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
