package infrastructure

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type physicalNetworkModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.TimeoutsModel
	Name           types.String `tfsdk:"name"`
	ZoneID         types.String `tfsdk:"zone_id"`
	DomainID       types.String `tfsdk:"domain_id"`
	BroadcastRange types.String `tfsdk:"broadcast_domain_range"`
	Isolation      types.List   `tfsdk:"isolation_methods"`
	Speed          types.String `tfsdk:"network_speed"`
	Tag            types.String `tfsdk:"tags"`
	VLANs          types.String `tfsdk:"vlan"`
	State          types.String `tfsdk:"state"`
}

var physicalNetwork = &lifecycle.Definition[physicalNetworkModel, cloudstack.PhysicalNetwork]{
	Name:   "physical_network",
	Schema: physicalNetworkSchema,
	Arguments: args.Join(args.All(inPlaceOr(""), "network_speed", "tags", "vlan"), args.Table{
		"name":                   {Edit: args.Fixed},
		"zone_id":                replaces,
		"domain_id":              {Edit: args.Replaces, Default: none},
		"broadcast_domain_range": chosenOnce,
		"isolation_methods":      {Edit: args.Decided, Omitted: args.Planned},
		"state":                  inPlaceOr(infrastructure.Disabled),
	}),
	Commands: kit.Commands{
		Create: []string{"createPhysicalNetwork", "listPhysicalNetworks"}, Delete: []string{"deletePhysicalNetwork"},
		Edit: map[string][]string{"updatePhysicalNetwork": {"network_speed", "tags", "vlan", "state"}},
	},
	Plan:   planPhysicalNetwork,
	Finish: finishPhysicalNetwork,
	Create: createPhysicalNetwork,
	Find: func(ctx context.Context, o *kit.Operation, m *physicalNetworkModel) (*cloudstack.PhysicalNetwork, error) {
		return o.Client.Infrastructure.PhysicalNetwork(ctx, m.ID.ValueString())
	},
	FromAPI: (*physicalNetworkModel).fromAPI,
	Update:  updatePhysicalNetwork,
	Delete: func(ctx context.Context, o *kit.Operation, m *physicalNetworkModel) error {
		return evicting(ctx, o, "physical_network", m.ZoneID, o.Client.Infrastructure.DeletePhysicalNetwork, m.ID)
	},
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *physicalNetworkModel) ([]string, error) {
		return o.Client.Infrastructure.PhysicalNetworkContents(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.PhysicalNetwork, error) {
		return o.Client.Infrastructure.SearchPhysicalNetworks(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func physicalNetworkSchema() schema.Schema {
	isolation := attrs.OptionalComputedList("How guest networks are kept apart: one method, such as `VLAN` or `VXLAN`. Another method forces a replacement.",
		validate.NotEmpty)
	isolation.Validators = append(isolation.Validators, listvalidator.SizeAtMost(1))
	vlans := clearable("The VLANs for guest networks, such as `100-199,300-399`.")
	vlans.Validators = []validator.String{validate.String("must be ranges of VLANs", func(text string) error {
		_, err := parseVLANs(text)
		return err
	})}
	return schema.Schema{
		MarkdownDescription: "A physical network of a zone. CloudStack adds one only to a disabled zone, so the provider disables a zone that has no hosts" +
			" and enables it again afterwards." +
			" CloudStack deletes its traffic types and IP ranges with it, so destroying one that still has any needs `force_destroy`." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"name":                   attrs.Required("Name of the physical network.", validate.NotEmpty),
			"zone_id":                attrs.RequiredID("The ID of the zone."),
			"domain_id":              optionalID("The ID of the domain to dedicate the network to."),
			"broadcast_domain_range": attrs.OptionalWord("`ZONE`, or `POD` in a basic zone.", "ZONE", "POD"),
			"isolation_methods":      isolation,
			"network_speed":          clearable("The speed, `1G` or `10G`."),
			"tags":                   clearable("The one tag that network offerings select it by."),
			"vlan":                   attrs.WithPlanModifiers(vlans, modify.UseStateIfEquivalent("Order and splitting do not matter.", sameVLANs)),
			"state":                  state("The network carries no guests until it is enabled."),
		},
	}
}

func (m *physicalNetworkModel) fromAPI(n *cloudstack.PhysicalNetwork) {
	m.ID, m.Name = types.StringValue(n.Id), types.StringValue(n.Name)
	m.ZoneID, m.DomainID = types.StringValue(n.Zoneid), values.String(m.DomainID, n.Domainid)
	m.BroadcastRange, m.State = values.StringIgnoreCase(m.BroadcastRange, n.Broadcastdomainrange), values.StringIgnoreCase(m.State, n.State)
	m.Isolation = values.StringList(m.Isolation, values.KeepCase(values.ToSlice(m.Isolation), values.SplitList(n.Isolationmethods)))
	m.Speed, m.Tag = values.String(m.Speed, n.Networkspeed), values.String(m.Tag, n.Tags)
	if !sameVLANs(m.VLANs.ValueString(), n.Vlan) {
		m.VLANs = values.String(m.VLANs, n.Vlan)
	}
}

func planPhysicalNetwork(_ context.Context, p *planning.Planner[physicalNetworkModel]) {
	prior, plan := &p.Prior, &p.Plan
	if method := values.ToSlice(plan.Isolation); values.IsKnown(plan.Isolation) && len(method) == len(plan.Isolation.Elements()) &&
		(len(method) == 0 || slices.EqualFunc(values.ToSlice(prior.Isolation), method, strings.EqualFold)) && !prior.Isolation.IsNull() {
		plan.Isolation = prior.Isolation
	}
	p.RequiresReplaceIf(values.HasChange(prior.Isolation, plan.Isolation), "isolation_methods")
	p.RefuseRemovalIf(values.IsSet(prior.Isolation), "isolation_methods")
	if p.Replacing() {
		p.Warn("Physical network "+prior.Name.String()+" will be replaced",
			"Its providers, traffic types and IP ranges go with it. The server refuses while guests use it.")
	}
}

// physicalNetworkParams are those that a create and an update share.
type physicalNetworkParams interface {
	SetNetworkspeed(string)
	SetTags([]string)
	SetVlan(string)
}

func (m *physicalNetworkModel) change(plan *physicalNetworkModel, p physicalNetworkParams) (edits values.Changes) {
	edits.String(m.Speed, plan.Speed, p.SetNetworkspeed)
	edits.String(m.Tag, plan.Tag, func(tag string) { p.SetTags([]string{tag}) })
	edits.String(m.VLANs, plan.VLANs, func(text string) {
		ranges, _ := parseVLANs(text)
		p.SetVlan(ranges.String())
	})
	return edits
}

func createPhysicalNetwork(ctx context.Context, o *kit.Operation, m *physicalNetworkModel) (*api.Creation[cloudstack.PhysicalNetwork], error) {
	p := &cloudstack.CreatePhysicalNetworkParams{}
	(&physicalNetworkModel{}).change(m, p)
	p.SetName(m.Name.ValueString())
	p.SetZoneid(m.ZoneID.ValueString())
	values.SetString(m.DomainID, p.SetDomainid)
	values.SetNonEmpty(strings.ToUpper(m.BroadcastRange.ValueString()), p.SetBroadcastdomainrange)
	if values.IsSet(m.Isolation) {
		p.SetIsolationmethods(values.ToSlice(m.Isolation))
	}
	creation, err := o.Client.Infrastructure.CreatePhysicalNetwork(ctx, p)
	return thenEnableIfDue(ctx, o, m.ZoneID.ValueString(), creation, err)
}

func finishPhysicalNetwork(ctx context.Context, o *kit.Operation, m, plan *physicalNetworkModel, made *cloudstack.PhysicalNetwork) error {
	if !changesState(m.State, plan.State) {
		return nil
	}
	err := updatePhysicalNetwork(ctx, o, &physicalNetworkModel{IDModel: m.IDModel, State: m.State}, &physicalNetworkModel{State: plan.State})
	if err == nil {
		made.State = infrastructure.StateOf(isEnabled(plan.State))
	}
	return err
}

func updatePhysicalNetwork(ctx context.Context, o *kit.Operation, m, plan *physicalNetworkModel) error {
	p := &cloudstack.UpdatePhysicalNetworkParams{}
	p.SetId(m.ID.ValueString())
	edits := m.change(plan, p)
	if editState(&edits, m.State, plan.State, p.SetState); !edits.Any {
		return nil
	}
	return o.Client.Infrastructure.UpdatePhysicalNetwork(ctx, p)
}
