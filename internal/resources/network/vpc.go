package network

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type vpcResource struct{ kit.Resource }

// NewVPC returns the cloudstack_vpc resource.
func NewVPC() resource.Resource {
	return &vpcResource{kit.Resource{Name: "vpc"}}
}

type vpcModel struct {
	kit.Timed
	kit.Tagging
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"display_text"`
	CIDR        types.String `tfsdk:"cidr"`
	Offering    types.String `tfsdk:"vpc_offering"`
	Domain      types.String `tfsdk:"network_domain"`
	SourceNAT   types.String `tfsdk:"source_nat_ip"`
	Project     types.String `tfsdk:"project"`
	Zone        types.String `tfsdk:"zone"`
}

func (r *vpcResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A VPC: a router and an address space, divided into tiers by `cloudstack_network`.",
		Attributes: map[string]schema.Attribute{
			"id":             kit.ID(),
			"name":           kit.Required("The name.", kit.NotEmpty),
			"display_text":   kit.Chosen("The description. Defaults to the name."),
			"cidr":           kit.Immutable(kit.Modified(kit.Required("The IPv4 range that holds all the tiers.", kit.NotEmpty, isIPv4Subnet), keepSameSubnet)),
			"vpc_offering":   kit.Required("The name or ID of the VPC offering. Changing it forces a replacement.", kit.NotEmpty),
			"network_domain": kit.Immutable(kit.Modified(kit.Chosen("The DNS suffix of the machines in all the tiers."), kit.IgnoreCase)),
			"source_nat_ip":  kit.Reported("The public address that the VPC's traffic leaves by."),
			"project":        kit.Project(),
			"zone":           kit.Zone(),
			"tags":           kit.Tags(),
			"tags_all":       kit.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

func (m *vpcModel) fill(provider *kit.Provider, v *cloudstack.VPC) {
	m.ID, m.Name = types.StringValue(v.Id), types.StringValue(v.Name)
	m.DisplayText, m.Domain = kit.Text(m.DisplayText, v.Displaytext), kit.Spelling(m.Domain, v.Networkdomain)
	m.CIDR = sameAs(m.CIDR, v.Cidr, sameSubnet)
	m.Offering = kit.Home(m.Offering, service.Named{ID: v.Vpcofferingid, Name: v.Vpcofferingname})
	m.Project = kit.Home(m.Project, service.Named{ID: v.Projectid, Name: v.Project})
	m.Zone = kit.Home(m.Zone, service.Named{ID: v.Zoneid, Name: v.Zonename})
	provider.ReadTags(&m.Tagging, service.TagMap(v.Tags))
}

func (r *vpcResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[vpcModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.Lazily(ctx, r.Client.VPC, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(vpcProject))
	p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, current.Field(func(v *cloudstack.VPC) (string, string) { return v.Zoneid, v.Zonename }))
	offering := current.Field(func(v *cloudstack.VPC) (string, string) { return v.Vpcofferingid, v.Vpcofferingname })
	p.ReplaceIf(p.Retargeted(prior.Offering, &plan.Offering, offering), "vpc_offering")
	plan.Tagging = p.PlanTags(p.Config.Tagging, prior.Tagging)
	p.Save(ctx)
}

func vpcProject(v *cloudstack.VPC) (id, name string) {
	return v.Projectid, v.Project
}

func (r *vpcResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *vpcResource) create(ctx context.Context, m *vpcModel) error {
	p := &cloudstack.CreateVPCParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	p.SetCidr(m.CIDR.ValueString())
	kit.SetString(m.Domain, p.SetNetworkdomain)
	_, projectErr := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", m.Zone, r.Client.ZoneID, p.SetZoneid)
	_, err := kit.Resolve(ctx, "vpc_offering", m.Offering, kit.InZone(zoneID, r.Client.VPCOfferingID), p.SetVpcofferingid)
	if err := cmp.Or(projectErr, zoneErr, err); err != nil {
		return err
	}
	tags := m.Tagging
	creation, err := r.Client.CreateVPC(ctx, p)
	v, err := kit.Await(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	return cmp.Or(r.load(ctx, m, v), r.Retag(ctx, &m.Tagging, tags, "Vpc", m.ID, m.Project))
}

func (r *vpcResource) load(ctx context.Context, m *vpcModel, v *cloudstack.VPC) error {
	m.fill(r.Provider, v)
	address, err := r.Client.SourceNATAddress(ctx, v.Projectid, v.Id, "")
	if err == nil {
		m.SourceNAT = kit.Text(m.SourceNAT, cmp.Or(address, &cloudstack.PublicIpAddress{}).Ipaddress)
	}
	return err
}

func (r *vpcResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.refresh)
}

func (r *vpcResource) refresh(ctx context.Context, m *vpcModel) error {
	v, err := r.Client.VPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	return r.load(ctx, m, v)
}

func (r *vpcResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdateAndRead(ctx, &r.Resource, req, resp, r.update, r.refresh)
}

func (r *vpcResource) update(ctx context.Context, m, plan *vpcModel) error {
	p := &cloudstack.UpdateVPCParams{}
	p.SetId(m.ID.ValueString())
	var edits kit.Edits
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	if edits.Any {
		if err := r.Client.UpdateVPC(ctx, p); err != nil {
			return err
		}
	}
	return r.Retag(ctx, &m.Tagging, plan.Tagging, "Vpc", m.ID, m.Project)
}

func (r *vpcResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *vpcModel) error {
		return r.Client.DeleteVPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
