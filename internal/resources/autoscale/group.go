package autoscale

import (
	"context"
	"fmt"
	"regexp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/service/core"
)

const enable, disable = "enable", "disable"

type groupResource struct{ kit.Resource }

var (
	_ kit.NativeResource                  = (*groupResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*groupResource)(nil)
	_ resource.ResourceWithValidateConfig = (*groupResource)(nil)
)

// NewGroup returns the cloudstack_autoscale_vm_group resource.
func NewGroup() resource.Resource {
	return &groupResource{kit.Resource{Name: "autoscale_vm_group"}}
}

type groupModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	Name      types.String `tfsdk:"name"`
	RuleID    types.String `tfsdk:"lbrule_id"`
	ProfileID types.String `tfsdk:"vm_profile_id"`
	Min       types.Int64  `tfsdk:"min_members"`
	Max       types.Int64  `tfsdk:"max_members"`
	Interval  types.Int64  `tfsdk:"interval"`
	UpIDs     types.Set    `tfsdk:"scaleup_policy_ids"`
	DownIDs   types.Set    `tfsdk:"scaledown_policy_ids"`
	Display   types.Bool   `tfsdk:"display"`
	State     types.String `tfsdk:"state"`
	Cleanup   types.Bool   `tfsdk:"cleanup"`
	Project   types.String `tfsdk:"project"`
}

var isGroupName = stringvalidator.RegexMatches(regexp.MustCompile(`^[[:alnum:]-]{0,255}$`), "must be letters, digits and hyphens")

func (r *groupResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Instances that the server adds to and takes from a load balancer rule as their load changes." +
			" For an edit of the bounds, the interval or the policies, the group is disabled and then enabled again; its instances keep running." +
			" Such an edit, and a destroy, first wait until the group has finished scaling.",
		Attributes: map[string]schema.Attribute{
			"id":                   attrs.ID(),
			"name":                 attrs.OptionalComputed("The name: letters, digits and hyphens. The server makes one up if it is omitted.", isGroupName),
			"lbrule_id":            attrs.ParentID("The ID of the load balancer rule, which must have no members of its own."),
			"vm_profile_id":        attrs.ParentID("The ID of the profile, which must have the rule's owner."),
			"min_members":          attrs.RequiredInt64("The fewest instances.", int64validator.AtLeast(1)),
			"max_members":          attrs.RequiredInt64("The most instances.", int64validator.AtLeast(1)),
			"interval":             attrs.OptionalComputedInt64("The seconds between measurements; at most the `duration` of each policy. Defaults to 30.", int64validator.AtLeast(0)),
			"scaleup_policy_ids":   attrs.IDs("The IDs of the policies that add an instance.", setvalidator.SizeAtLeast(1)),
			"scaledown_policy_ids": attrs.IDs("The IDs of the policies that take one away.", setvalidator.SizeAtLeast(1)),
			"display":              displayAttribute(),
			"state": schema.StringAttribute{
				MarkdownDescription: "`enable` (the default), or `disable` to keep the instances as they are.", Optional: true, Computed: true,
				Default: stringdefault.StaticString(enable), Validators: []validator.String{stringvalidator.OneOf(enable, disable)},
			},
			"cleanup": attrs.BoolWithDefault("Whether destroying the group expunges its instances, stopped ones too."+
				" Without it, a group that has any cannot be destroyed. Defaults to `false`.", false),
			"project": attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *groupModel) fromAPI(g *cloudstack.AutoScaleVmGroup) {
	m.ID, m.Name = types.StringValue(g.Id), values.String(m.Name, g.Name)
	m.RuleID, m.ProfileID = types.StringValue(g.Lbruleid), types.StringValue(g.Vmprofileid)
	m.Min, m.Max, m.Interval = types.Int64Value(int64(g.Minmembers)), types.Int64Value(int64(g.Maxmembers)), types.Int64Value(int64(g.Interval))
	m.UpIDs, m.DownIDs = values.StringSet(m.UpIDs, autoscale.PolicyIDs(g.Scaleuppolicies)), values.StringSet(m.DownIDs, autoscale.PolicyIDs(g.Scaledownpolicies))
	m.Display, m.Cleanup = types.BoolValue(g.Fordisplay), values.Coalesce(m.Cleanup, types.BoolValue(false))
	if m.State = types.StringValue(enable); g.State == autoscale.GroupDisabled {
		m.State = types.StringValue(disable)
	}
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: g.Projectid, Name: g.Project})
}

func (r *groupResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m groupModel
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) && values.IsKnown(m.Max) && m.Min.ValueInt64() > m.Max.ValueInt64() {
		resp.Diagnostics.AddAttributeError(path.Root("min_members"), "Invalid min_members", fmt.Sprintf("%s is more than `max_members`, which is %s.", m.Min, m.Max))
	}
}

func (r *groupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[groupModel](ctx, r.Provider, req, resp); p != nil {
		r.planRemoval(ctx, p)
	}
	p := kit.NewPlanner[groupModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Autoscale.AutoscaleGroup, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(func(g *cloudstack.AutoScaleVmGroup) (string, string) { return g.Projectid, g.Project }))
	plan.Interval = values.ZeroIsOmitted(prior.Interval, plan.Interval)
	planDisplay(ctx, p, prior.Display, &plan.Display)
	if p.Replacing() {
		r.planRemoval(ctx, p)
	}
	r.planSwitches(ctx, p)
	p.Save(ctx)
}

// planRemoval says what becomes of the instances, which no resource stands for.
func (r *groupResource) planRemoval(ctx context.Context, p *kit.Planner[groupModel]) {
	g, err := r.Client.Autoscale.AutoscaleGroup(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString())
	if err != nil {
		return
	}
	if autoscale.GroupIsActive(g) {
		r.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "disableAutoScaleVmGroup")
	}
	members, _ := r.Client.Autoscale.GroupInstances(ctx, g)
	if len(members) > 0 && !p.AddError(errs.OnAttribute("cleanup", autoscale.CheckRemovable(g, members, p.Prior.Cleanup.ValueBool()))) {
		p.Warn(fmt.Sprintf("The instances of autoscale group %q will be expunged", g.Name),
			fmt.Sprintf("It has %d, and their disks go with them: %s.", len(members), core.Enumerate(members)))
	}
}

// planSwitches asks for the commands that take the group to its state, and through a pause where an edit needs one.
func (r *groupResource) planSwitches(ctx context.Context, p *kit.Planner[groupModel]) {
	prior, plan := &p.Prior, &p.Plan
	edited := func(old, now attr.Value) bool { return values.IsKnown(now) && values.HasChange(old, now) }
	fresh := p.Creating || p.Replacing()
	was, will := fresh || prior.State.ValueString() == enable, plan.State.ValueString()
	pauses := !fresh && was && (edited(prior.Min, plan.Min) || edited(prior.Max, plan.Max) || edited(prior.Interval, plan.Interval) ||
		edited(prior.UpIDs, plan.UpIDs) || edited(prior.DownIDs, plan.DownIDs))
	if pauses || was && will == disable {
		r.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "disableAutoScaleVmGroup")
	}
	if will == enable && (pauses || !was) {
		r.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "enableAutoScaleVmGroup")
	}
}

func (r *groupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *groupResource) create(ctx context.Context, m *groupModel) error {
	rule, err := r.Client.Networks.Balancer(ctx, m.Project.ValueString(), m.RuleID.ValueString())
	if err != nil {
		return errs.OnAttribute("lbrule_id", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: rule.Projectid, Name: rule.Project}, "load balancer rule"); err != nil {
		return err
	}
	p := &cloudstack.CreateAutoScaleVmGroupParams{}
	p.SetLbruleid(rule.Id)
	p.SetVmprofileid(m.ProfileID.ValueString())
	p.SetScaleuppolicyids(values.ToSlice(m.UpIDs))
	p.SetScaledownpolicyids(values.ToSlice(m.DownIDs))
	values.SetString(m.Name, p.SetName)
	values.SetInt(m.Min, p.SetMinmembers)
	values.SetInt(m.Max, p.SetMaxmembers)
	values.SetInt(values.NonZero(m.Interval), p.SetInterval)
	values.SetBool(m.Display, p.SetFordisplay)
	creation, err := r.Client.Autoscale.CreateAutoscaleGroup(ctx, rule, p)
	if api.IsRefusal(err, "permission") || api.IsRefusal(err, "different accounts") {
		return fmt.Errorf("%w\nThe profile and the policies' conditions need the rule's owner: check their `project_id`", err)
	}
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); err != nil || m.State.ValueString() == enable {
		return err
	}
	return r.update(ctx, m, m)
}

func (r *groupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *groupResource) read(ctx context.Context, m *groupModel) error {
	group, err := r.Client.Autoscale.AutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(group)
	}
	return err
}

func (r *groupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *groupResource) update(ctx context.Context, m, plan *groupModel) error {
	p := &cloudstack.UpdateAutoScaleVmGroupParams{}
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.Bool(m.Display, plan.Display, p.SetFordisplay)
	values.SetChangedInt(&edits, m.Min, plan.Min, p.SetMinmembers)
	values.SetChangedInt(&edits, m.Max, plan.Max, p.SetMaxmembers)
	values.SetChangedInt(&edits, m.Interval, plan.Interval, p.SetInterval)
	setChangedIDs(&edits, m.UpIDs, plan.UpIDs, p.SetScaleuppolicyids)
	setChangedIDs(&edits, m.DownIDs, plan.DownIDs, p.SetScaledownpolicyids)
	return r.Client.Autoscale.UpdateAutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString(), p, plan.State.ValueString() == enable)
}

func (r *groupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *groupModel) error {
		return r.Client.Autoscale.DeleteAutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString(), m.Cleanup.ValueBool())
	})
}
