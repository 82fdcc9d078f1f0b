package network

import (
	"cmp"
	"context"
	"net/netip"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type internalBalancerModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TagsModel
	traits.TimeoutsModel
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
}

const internalScheme = "Internal"

var internalBalancer = &lifecycle.Definition[internalBalancerModel, cloudstack.LoadBalancer]{
	Name:   "loadbalancer",
	Schema: internalBalancerSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "name", "description", "algorithm", "networkid", "sourceport", "instanceport"),
		args.Table{
			"scheme":                   {Edit: args.InPlace, Default: types.StringValue(internalScheme)},
			"sourceipaddressnetworkid": {Edit: args.Decided, DefaultFrom: "networkid", Irreversible: true},
			"sourceipaddress":          {Edit: args.Replaces, Omitted: args.ServerChooses},
			"virtualmachineids":        {Edit: args.InPlace},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createLoadBalancer", "listLoadBalancers"}, Delete: []string{"deleteLoadBalancer"},
		With: map[string][]string{"assignToLoadBalancerRule": {"virtualmachineids"}},
	},
	Owner: func(b *cloudstack.LoadBalancer) traits.Holder {
		return traits.Holder{ProjectID: b.Projectid, Project: b.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.LoadBalancer]{Kind: "LoadBalancer", Of: func(b *cloudstack.LoadBalancer) []cloudstack.Tags { return b.Tags }},
	Create:   createInternalBalancer,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *internalBalancerModel, made *cloudstack.LoadBalancer) error {
		if err := updateInternalMembers(ctx, o, m, plan); err != nil {
			return err
		}
		for _, id := range values.ToSlice(plan.Members) {
			made.Loadbalancerinstance = append(made.Loadbalancerinstance, cloudstack.LoadBalancerLoadbalancerinstance{Id: id})
		}
		return nil
	},
	Find: func(ctx context.Context, o *kit.Operation, m *internalBalancerModel) (*cloudstack.LoadBalancer, error) {
		return o.Client.Networks.InternalBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*internalBalancerModel).fromAPI,
	Update:  updateInternalMembers,
	Plan:    planSourceNetwork,
	Delete: func(ctx context.Context, o *kit.Operation, m *internalBalancerModel) error {
		return o.Client.Networks.DeleteInternalBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Users: &lifecycle.Users[internalBalancerModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *internalBalancerModel) []string {
			return o.Client.Networks.BalancerUsers(ctx, m.ID.ValueString())
		},
		Consequence: "They get no traffic until the new one is there, which has another address unless `sourceipaddress` is set.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.LoadBalancer, error) {
		return o.Client.Networks.SearchInternalBalancers(ctx, s)
	},
}

func internalBalancerSchema() schema.Schema {
	members := attrs.IDs("The IDs of the instances. New members join before old ones leave.")
	members.Required, members.Optional = false, true
	scheme := attrs.OptionalComputed("The kind of balancer. CloudStack has only `Internal`.", validate.OneOfOrEmpty(internalScheme))
	return schema.Schema{
		MarkdownDescription: "A TCP balancer with an address inside a VPC. Its tier's offering must have the internal balancer." +
			" Only its members and tags change in place. For a public address, use `cloudstack_loadbalancer_rule`.",
		Attributes: map[string]schema.Attribute{
			"name":                     attrs.Required("Name of the balancer.", validate.NotEmpty),
			"description":              attrs.Optional("Description of the balancer."),
			"algorithm":                algorithmAttribute(),
			"scheme":                   attrs.WithPlanModifiers(scheme, modify.IgnoreCase),
			"networkid":                attrs.RequiredID("The ID of the members' tier."),
			"sourceipaddressnetworkid": attrs.OptionalComputed("The ID of the tier that the balancer's address is in. Another tier forces a replacement.", validate.ID),
			"sourceipaddress": attrs.OptionalComputed("The balancer's address."+
				" Several balancers can share one address if their ports differ."+picksFree, validate.IPv4),
			"sourceport":        attrs.RequiredPort("The port on that address."),
			"instanceport":      attrs.RequiredPort("The port on the members."),
			"virtualmachineids": members,
		},
	}
}

func (m *internalBalancerModel) fromAPI(b *cloudstack.LoadBalancer) {
	m.ID, m.Name, m.Description = types.StringValue(b.Id), types.StringValue(b.Name), values.String(m.Description, b.Description)
	m.Algorithm, m.Scheme = values.StringIgnoreCase(m.Algorithm, b.Algorithm), values.Stable(m.Scheme, internalScheme)
	m.NetworkID, m.SourceAddress = types.StringValue(b.Networkid), types.StringValue(b.Sourceipaddress)
	// The reply repeats the members' tier in place of the address's.
	m.SourceNetworkID = values.Stable(m.SourceNetworkID, b.Sourceipaddressnetworkid)
	for _, ports := range b.Loadbalancerrule {
		m.SourcePort, m.InstancePort = types.Int64Value(int64(ports.Sourceport)), types.Int64Value(int64(ports.Instanceport))
	}
	var members []string
	for _, vm := range b.Loadbalancerinstance {
		members = append(members, vm.Id)
	}
	m.Members = values.StringSet(m.Members, members)
}

func createInternalBalancer(ctx context.Context, o *kit.Operation, m *internalBalancerModel) (*api.Creation[cloudstack.LoadBalancer], error) {
	tier, err := o.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("networkid", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: tier.Projectid, Name: tier.Project}, "network"); err != nil {
		return nil, err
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
	creation, err := o.Client.Networks.CreateInternalBalancer(ctx, tier, p)
	if api.IsRefusal(err, "Scheme Internal is not supported") {
		return nil, errs.OnAttribute("networkid", err)
	}
	return creation, err
}

func updateInternalMembers(ctx context.Context, o *kit.Operation, m, plan *internalBalancerModel) error {
	return errs.OnAttribute("virtualmachineids", changeMembers(ctx, o, m.ID, &m.Members, plan.Members))
}

// planSourceNetwork spares an imported balancer whose address is in the tier. The server reports the members' tier in place of that.
func planSourceNetwork(ctx context.Context, p *planning.Planner[internalBalancerModel]) {
	prior, planned := &p.Prior, p.Plan.SourceNetworkID
	if p.Creating || !values.HasChange(prior.SourceNetworkID, planned) {
		return
	}
	var holdsAddress bool
	if tier, _ := p.Client.Networks.Network(ctx, prior.Project.ValueString(), planned.ValueString()); tier != nil && tier.Vpcid != "" && p.Imported(ctx) {
		subnet, _ := netip.ParsePrefix(tier.Cidr)
		address, _ := netip.ParseAddr(prior.SourceAddress.ValueString())
		holdsAddress = subnet.Contains(address)
	}
	p.RequiresReplaceIf(!holdsAddress, "sourceipaddressnetworkid")
}
