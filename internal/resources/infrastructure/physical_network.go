package infrastructure

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type physicalNetworkResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*physicalNetworkResource)(nil)
	_ resource.ResourceWithModifyPlan = (*physicalNetworkResource)(nil)
)

// NewPhysicalNetwork returns the cloudstack_physical_network resource.
func NewPhysicalNetwork() resource.Resource {
	return &physicalNetworkResource{kit.Resource{Name: "physical_network"}}
}

type physicalNetworkModel struct {
	kit.TimeoutsModel
	ID             types.String `tfsdk:"id"`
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

func (r *physicalNetworkResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	isolation := attrs.OptionalComputedList("How guest networks are kept apart: one method, such as `VLAN` or `VXLAN`. Changing it forces a replacement.", validate.NotEmpty)
	isolation.Validators = append(isolation.Validators, listvalidator.SizeAtMost(1))
	vlans := clearable("The VLANs for guest networks, such as `100-199,300-399`.")
	vlans.Validators = []validator.String{validate.String("must be ranges of VLANs", func(text string) error {
		_, err := parseVLANs(text)
		return err
	})}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A physical network of a zone. The server adds one only to a disabled zone; one without hosts is disabled for the while." +
			" Deleting it takes its providers, traffic types and IP ranges along." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"id":                     attrs.ID(),
			"name":                   attrs.Required("The name."+kit.Fixed, validate.NotEmpty),
			"zone_id":                attrs.ParentID("The ID of the zone."),
			"domain_id":              fixedID("The ID of the domain to dedicate the network to."),
			"broadcast_domain_range": attrs.RequiresReplace(attrs.OptionalWord("`ZONE`, or `POD` in a basic zone.", "ZONE", "POD")),
			"isolation_methods":      isolation,
			"network_speed":          clearable("The speed, `1G` or `10G`."),
			"tags":                   clearable("The one tag that network offerings select it by."),
			"vlan":                   attrs.WithPlanModifiers(vlans, modify.UseStateIfEquivalent("Order and splitting do not matter.", sameVLANs)),
			"state":                  state("A new network is disabled by default, and carries no guests until it is enabled."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *physicalNetworkModel) fromAPI(n *cloudstack.PhysicalNetwork) {
	m.ID, m.Name, m.ZoneID, m.DomainID = types.StringValue(n.Id), types.StringValue(n.Name), types.StringValue(n.Zoneid), values.String(m.DomainID, n.Domainid)
	m.BroadcastRange, m.State = values.StringIgnoreCase(m.BroadcastRange, n.Broadcastdomainrange), values.StringIgnoreCase(m.State, n.State)
	m.Isolation = values.StringList(m.Isolation, values.KeepCase(values.ToSlice(m.Isolation), values.SplitList(n.Isolationmethods)))
	m.Speed, m.Tag = values.String(m.Speed, n.Networkspeed), values.String(m.Tag, n.Tags)
	if !sameVLANs(m.VLANs.ValueString(), n.Vlan) {
		m.VLANs = values.String(m.VLANs, n.Vlan)
	}
}

func (r *physicalNetworkResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[physicalNetworkModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	if method := values.ToSlice(plan.Isolation); values.IsKnown(plan.Isolation) && len(method) == len(plan.Isolation.Elements()) &&
		(len(method) == 0 || slices.EqualFunc(values.ToSlice(prior.Isolation), method, strings.EqualFold)) && !prior.Isolation.IsNull() {
		plan.Isolation = prior.Isolation
	}
	p.RequiresReplaceIf(values.HasChange(prior.Isolation, plan.Isolation), "isolation_methods")
	if p.Replacing() {
		p.Warn("Physical network "+prior.Name.String()+" will be replaced", "Its providers, traffic types and IP ranges go with it. The server refuses while guests use it.")
		return
	}
	kit.KeepFixed(&resp.Diagnostics, "name", prior.Name, &plan.Name)
	p.Save(ctx)
}

func (r *physicalNetworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *physicalNetworkModel) error {
		defer enableIfDue(ctx, r.Client, &resp.Diagnostics, m.ZoneID.ValueString())
		return r.create(ctx, m)
	}, r.read)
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

func (r *physicalNetworkResource) create(ctx context.Context, m *physicalNetworkModel) error {
	p := &cloudstack.CreatePhysicalNetworkParams{}
	(&physicalNetworkModel{}).change(m, p)
	p.SetName(m.Name.ValueString())
	p.SetZoneid(m.ZoneID.ValueString())
	values.SetString(m.DomainID, p.SetDomainid)
	values.SetNonEmpty(strings.ToUpper(m.BroadcastRange.ValueString()), p.SetBroadcastdomainrange)
	if values.IsSet(m.Isolation) {
		p.SetIsolationmethods(values.ToSlice(m.Isolation))
	}
	creation, err := r.Client.Infrastructure.CreatePhysicalNetwork(ctx, p)
	n, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	return r.update(ctx, &physicalNetworkModel{ID: m.ID, State: types.StringValue(n.State)}, &physicalNetworkModel{State: m.State})
}

func (r *physicalNetworkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *physicalNetworkResource) read(ctx context.Context, m *physicalNetworkModel) error {
	held, err := r.Client.Infrastructure.PhysicalNetwork(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *physicalNetworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *physicalNetworkResource) update(ctx context.Context, m, plan *physicalNetworkModel) error {
	p := &cloudstack.UpdatePhysicalNetworkParams{}
	p.SetId(m.ID.ValueString())
	edits := m.change(plan, p)
	if editState(&edits, m.State, plan.State, p.SetState); !edits.Any {
		return nil
	}
	return r.Client.Infrastructure.UpdatePhysicalNetwork(ctx, p)
}

func (r *physicalNetworkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *physicalNetworkModel) error {
		return evicting(ctx, &r.Resource, &resp.Diagnostics, m.ZoneID, r.Client.Infrastructure.DeletePhysicalNetwork, m.ID)
	})
}
