package network

import (
	"cmp"
	"context"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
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

type internalBalancerResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*internalBalancerResource)(nil)
	_ resource.ResourceWithModifyPlan = (*internalBalancerResource)(nil)
)

// NewLoadBalancer returns the cloudstack_loadbalancer resource.
func NewLoadBalancer() resource.Resource {
	return &internalBalancerResource{kit.Resource{Name: "loadbalancer"}}
}

type internalBalancerModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID              types.String `tfsdk:"id"`
	Name            types.String `tfsdk:"name"`
	Description     types.String `tfsdk:"description"`
	Algorithm       types.String `tfsdk:"algorithm"`
	Scheme          types.String `tfsdk:"scheme"`
	NetworkID       types.String `tfsdk:"networkid"`
	SourceNetworkID types.String `tfsdk:"sourceipaddressnetworkid"`
	SourceAddress   types.String `tfsdk:"sourceipaddress"`
	SourcePort      types.Int64  `tfsdk:"sourceport"`
	InstancePort    types.Int64  `tfsdk:"instanceport"`
	Members         types.Set    `tfsdk:"virtualmachineids"`
	Project         types.String `tfsdk:"project"`
}

const internalScheme = "Internal"

func (r *internalBalancerResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	members := attrs.IDs("The IDs of the instances. New members join before old ones leave.")
	members.Required, members.Optional = false, true
	resp.Schema = schema.Schema{
		MarkdownDescription: "A TCP balancer with an address inside a VPC. Its tier's offering must have the internal balancer." +
			" Only its members and tags change in place. For a public address, use `cloudstack_loadbalancer_rule`.",
		Attributes: map[string]schema.Attribute{
			"id":                       attrs.ID(),
			"name":                     attrs.RequiresReplace(attrs.Required("The name.", validate.NotEmpty)),
			"description":              attrs.RequiresReplace(sdkv2.Optional("The description.")),
			"algorithm":                attrs.RequiresReplace(algorithmAttribute()),
			"scheme":                   attrs.WithPlanModifiers(attrs.OptionalComputed("`Internal`, which is the only one.", stringvalidator.OneOfCaseInsensitive(internalScheme)), modify.IgnoreCase),
			"networkid":                attrs.ParentID("The ID of the members' tier."),
			"sourceipaddressnetworkid": attrs.RequiresReplace(attrs.OptionalComputed("The ID of the tier that the balancer's address is in. Defaults to `networkid`.", validate.ID)),
			"sourceipaddress":          attrs.RequiresReplace(attrs.OptionalComputed("The balancer's address, which others may share on other ports. Defaults to a free one.", validate.IPv4)),
			"sourceport":               attrs.Port("The port on that address."),
			"instanceport":             attrs.Port("The port on the members."),
			"virtualmachineids":        members,
			"project":                  attrs.Project(),
			"tags":                     attrs.Tags(),
			"tags_all":                 attrs.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *internalBalancerModel) fromAPI(provider *kit.Provider, b *cloudstack.LoadBalancer) {
	m.ID, m.Name, m.Description = types.StringValue(b.Id), types.StringValue(b.Name), values.String(m.Description, b.Description)
	m.Algorithm, m.Scheme = values.StringIgnoreCase(m.Algorithm, b.Algorithm), values.Stable(m.Scheme, internalScheme)
	// The reply repeats the members' tier in place of the address's.
	m.NetworkID, m.SourceNetworkID, m.SourceAddress = types.StringValue(b.Networkid), values.Stable(m.SourceNetworkID, b.Sourceipaddressnetworkid), types.StringValue(b.Sourceipaddress)
	for _, ports := range b.Loadbalancerrule {
		m.SourcePort, m.InstancePort = types.Int64Value(int64(ports.Sourceport)), types.Int64Value(int64(ports.Instanceport))
	}
	var members []string
	for _, vm := range b.Loadbalancerinstance {
		members = append(members, vm.Id)
	}
	m.Members = values.StringSet(m.Members, members)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: b.Projectid, Name: b.Project})
	provider.ReadTags(&m.TagsModel, api.TagMap(b.Tags))
}

func (r *internalBalancerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[internalBalancerModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.InternalBalancer, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(func(b *cloudstack.LoadBalancer) (string, string) { return b.Projectid, b.Project }))
	plan.TagsModel = p.PlanTags(p.Config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		p.WarnIfUsed("Internal load balancer "+prior.Name.String(), r.Client.Networks.BalancerUsers(ctx, prior.ID.ValueString()),
			"They get no traffic until the new one is there, which has another address unless `sourceipaddress` is set.")
	}
	p.Save(ctx)
}

func (r *internalBalancerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *internalBalancerResource) create(ctx context.Context, m *internalBalancerModel) error {
	tier, err := r.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
	if err != nil {
		return errs.OnAttribute("networkid", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: tier.Projectid, Name: tier.Project}, "network"); err != nil {
		return err
	}
	p := &cloudstack.CreateLoadBalancerParams{}
	p.SetScheme(internalScheme)
	p.SetNetworkid(tier.Id)
	p.SetSourceipaddressnetworkid(cmp.Or(m.SourceNetworkID.ValueString(), tier.Id))
	values.SetString(m.Name, p.SetName)
	values.SetString(m.Description, p.SetDescription)
	values.SetString(m.Algorithm, lowered(p.SetAlgorithm))
	values.SetString(m.SourceAddress, p.SetSourceipaddress)
	values.SetInt(m.SourcePort, p.SetSourceport)
	values.SetInt(m.InstancePort, p.SetInstanceport)
	creation, err := r.Client.Networks.CreateInternalBalancer(ctx, tier, p)
	if api.IsRefusal(err, "Scheme Internal is not supported") {
		return errs.OnAttribute("networkid", err)
	}
	balancer, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	plan := *m
	m.fromAPI(r.Provider, balancer)
	return r.update(ctx, m, &plan)
}

func (r *internalBalancerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *internalBalancerResource) read(ctx context.Context, m *internalBalancerModel) error {
	balancer, err := r.Client.Networks.InternalBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, balancer)
	}
	return err
}

func (r *internalBalancerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *internalBalancerResource) update(ctx context.Context, m, plan *internalBalancerModel) error {
	if values.HasChange(m.Members, plan.Members) {
		if err := r.Client.Networks.ChangeBalancerMembers(ctx, m.ID.ValueString(), values.ToSlice(m.Members), values.ToSlice(plan.Members)); err != nil {
			return errs.OnAttribute("virtualmachineids", err)
		}
		m.Members = plan.Members
	}
	return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "LoadBalancer", m.ID, m.Project)
}

func (r *internalBalancerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *internalBalancerModel) error {
		return r.Client.Networks.DeleteInternalBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
