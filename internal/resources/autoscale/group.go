package autoscale

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/service/core"
)

const enable, disable = "enable", "disable"

type groupModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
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
	Refresh   types.String `tfsdk:"refresh_trigger"`
}

var isGroupName = stringvalidator.RegexMatches(regexp.MustCompile(`^[[:alnum:]-]{0,255}$`), "must be letters, digits and hyphens")

var group = &lifecycle.Definition[groupModel, cloudstack.AutoScaleVmGroup]{
	Name:   "autoscale_vm_group",
	Schema: groupSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "lbrule_id", "vm_profile_id"),
		args.All(args.Facts{Edit: args.InPlace}, "min_members", "max_members", "scaleup_policy_ids", "scaledown_policy_ids"),
		args.Table{
			"name":            {Edit: args.InPlace, Omitted: args.ServerChooses},
			"interval":        {Edit: args.InPlace, Default: types.Int64Value(30)},
			"display":         displayFacts,
			"state":           {Edit: args.InPlace, Default: types.StringValue(enable)},
			"cleanup":         {Edit: args.Local},
			"refresh_trigger": {Edit: args.Local},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createAutoScaleVmGroup", "listAutoScaleVmGroups", "listLoadBalancerRules"}, Delete: []string{"deleteAutoScaleVmGroup"},
		Edit: map[string][]string{"updateAutoScaleVmGroup": {
			"name", "display", "min_members", "max_members", "interval", "scaleup_policy_ids", "scaledown_policy_ids",
		}},
	},
	Owner: func(g *cloudstack.AutoScaleVmGroup) traits.Holder {
		return traits.Holder{ProjectID: g.Projectid, Project: g.Project}
	},
	Inherits: true,
	Timeouts: traits.Timeouts{Create: scalingTimeout, Update: scalingTimeout, Delete: scalingTimeout},
	Create:   createGroup,
	Finish:   finishGroup,
	Find: func(ctx context.Context, o *kit.Operation, m *groupModel) (*cloudstack.AutoScaleVmGroup, error) {
		return o.Client.Autoscale.AutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*groupModel).fromAPI,
	Update:  updateGroup,
	Delete: func(ctx context.Context, o *kit.Operation, m *groupModel) error {
		return o.Client.Autoscale.DeleteAutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString(), m.Cleanup.ValueBool())
	},
	Validate:    validateGroup,
	Plan:        planGroup,
	PlanDestroy: planRemoval,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.AutoScaleVmGroup, error) {
		return o.Client.Autoscale.SearchAutoscaleGroups(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func validateGroup(m *groupModel, diags *diag.Diagnostics) {
	if values.IsKnown(m.Max) && m.Min.ValueInt64() > m.Max.ValueInt64() {
		diags.AddAttributeError(path.Root("min_members"), "Invalid min_members", fmt.Sprintf("%s is more than `max_members`, which is %s.", m.Min, m.Max))
	}
}

func groupSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An autoscale group: instances behind a load balancer rule, which CloudStack adds and removes as their load changes." +
			" For an edit of the bounds, the interval or the policies, the group is disabled and then enabled again; its instances keep running." +
			" Such an edit, and a destroy, first wait until the group has finished scaling.",
		Attributes: map[string]schema.Attribute{
			"name":          attrs.OptionalComputed("The name: letters, digits and hyphens. The server makes one up if it is omitted.", isGroupName),
			"lbrule_id":     attrs.RequiredID("The ID of the load balancer rule, which must have no members of its own."),
			"vm_profile_id": attrs.RequiredID("The ID of the profile, which must have the rule's owner."),
			"min_members":   attrs.RequiredInt64("The smallest number of instances.", int64validator.AtLeast(1)),
			"max_members":   attrs.RequiredInt64("The largest number of instances.", int64validator.AtLeast(1)),
			"interval": attrs.OptionalComputedInt64("The seconds between measurements. It must not exceed the `duration` of any of the group's policies.",
				int64validator.AtLeast(0)),
			"scaleup_policy_ids":   attrs.IDs("The IDs of the policies that add an instance.", setvalidator.SizeAtLeast(1)),
			"scaledown_policy_ids": attrs.IDs("The IDs of the policies that remove an instance.", setvalidator.SizeAtLeast(1)),
			"display":              displayAttribute(),
			"state": schema.StringAttribute{
				MarkdownDescription: "`enable`, or `disable` to keep the instances as they are.", Optional: true, Computed: true,
				Default: stringdefault.StaticString(enable), Validators: []validator.String{stringvalidator.OneOf(enable, disable)},
			},
			"refresh_trigger": attrs.Optional("Any text, such as the ID of the profile's template. A new value replaces the group's instances one" +
				" at a time: each is destroyed, with its disks, once an additional one is running. Meanwhile the bounds are raised by one."),
			"cleanup": attrs.BoolWithDefault("Whether destroying the group expunges its instances, stopped ones too."+
				" Without it, a group that has any cannot be destroyed. Defaults to `false`.", false),
		},
	}
}

func (m *groupModel) fromAPI(g *cloudstack.AutoScaleVmGroup) {
	m.ID, m.Name = types.StringValue(g.Id), values.String(m.Name, g.Name)
	m.RuleID, m.ProfileID = types.StringValue(g.Lbruleid), types.StringValue(g.Vmprofileid)
	m.Min, m.Max, m.Interval = types.Int64Value(int64(g.Minmembers)), types.Int64Value(int64(g.Maxmembers)), types.Int64Value(int64(g.Interval))
	m.UpIDs = values.StringSet(m.UpIDs, autoscale.PolicyIDs(g.Scaleuppolicies))
	m.DownIDs = values.StringSet(m.DownIDs, autoscale.PolicyIDs(g.Scaledownpolicies))
	m.Display, m.Cleanup = types.BoolValue(g.Fordisplay), values.Coalesce(m.Cleanup, types.BoolValue(false))
	if m.State = types.StringValue(enable); g.State == autoscale.GroupDisabled {
		m.State = types.StringValue(disable)
	}
}

func planGroup(ctx context.Context, p *planning.Planner[groupModel]) {
	prior, plan := &p.Prior, &p.Plan
	plan.Interval = values.ZeroIsOmitted(prior.Interval, plan.Interval)
	planDisplay(ctx, p, prior.Display, &plan.Display)
	if p.Replacing() {
		planRemoval(ctx, p)
	}
	planSwitches(ctx, p)
	if p.Creating || p.Replacing() || !prior.refreshesFor(plan) {
		return
	}
	for _, command := range []string{"disableAutoScaleVmGroup", "updateAutoScaleVmGroup", "enableAutoScaleVmGroup", "destroyVirtualMachine"} {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("refresh_trigger"), command)
	}
	if plan.State.ValueString() == disable {
		p.AddError(errs.OnAttribute("refresh_trigger", errors.New("a disabled group makes no instances, so it cannot be refreshed. Enable it")))
	}
	p.Warn("The instances of autoscale group "+prior.Name.String()+" will be replaced", "Each is destroyed, with its disks, once an additional one is running.")
}

func (m *groupModel) refreshesFor(plan *groupModel) bool {
	return !values.IsEmpty(plan.Refresh) && !m.Refresh.Equal(plan.Refresh)
}

// planRemoval says what becomes of the instances, which no resource stands for.
func planRemoval(ctx context.Context, p *planning.Planner[groupModel]) {
	g, err := p.Client.Autoscale.AutoscaleGroup(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString())
	if err != nil {
		return
	}
	if autoscale.GroupIsActive(g) {
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "disableAutoScaleVmGroup")
	}
	members, _ := p.Client.Autoscale.GroupInstances(ctx, g)
	if len(members) > 0 && !p.AddError(errs.OnAttribute("cleanup", autoscale.CheckRemovable(g, members, p.Prior.Cleanup.ValueBool()))) {
		p.Warn(fmt.Sprintf("The instances of autoscale group %q will be expunged", g.Name),
			fmt.Sprintf("It has %d, and their disks go with them: %s.", len(members), core.Enumerate(members)))
	}
}

// planSwitches asks for the commands that take the group to its state, and through a pause where an edit needs one.
func planSwitches(ctx context.Context, p *planning.Planner[groupModel]) {
	prior, plan := &p.Prior, &p.Plan
	edited := func(old, now attr.Value) bool { return values.IsKnown(now) && values.HasChange(old, now) }
	fresh := p.Creating || p.Replacing()
	was, will := fresh || prior.State.ValueString() == enable, plan.State.ValueString()
	pauses := !fresh && was && (edited(prior.Min, plan.Min) || edited(prior.Max, plan.Max) || edited(prior.Interval, plan.Interval) ||
		edited(prior.UpIDs, plan.UpIDs) || edited(prior.DownIDs, plan.DownIDs))
	if pauses || was && will == disable {
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "disableAutoScaleVmGroup")
	}
	if will == enable && (pauses || !was) {
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "enableAutoScaleVmGroup")
	}
}

func createGroup(ctx context.Context, o *kit.Operation, m *groupModel) (*api.Creation[cloudstack.AutoScaleVmGroup], error) {
	rule, err := o.Client.Networks.Balancer(ctx, m.Project.ValueString(), m.RuleID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("lbrule_id", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: rule.Projectid, Name: rule.Project}, "load balancer rule"); err != nil {
		return nil, err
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
	creation, err := o.Client.Autoscale.CreateAutoscaleGroup(ctx, rule, p)
	if api.IsRefusal(err, "permission") || api.IsRefusal(err, "different accounts") {
		return nil, fmt.Errorf("%w\nThe profile and the policies' conditions need the rule's owner: check their `project_id`", err)
	}
	return creation, err
}

// finishGroup disables a group that is to be so, since every group starts enabled.
func finishGroup(ctx context.Context, o *kit.Operation, _, plan *groupModel, made *cloudstack.AutoScaleVmGroup) error {
	// Only a root administrator is sent this field, and only it can hide a group.
	made.Fordisplay = made.Fordisplay || !o.Client.IsRootAdmin(ctx)
	if plan.State.ValueString() == enable {
		return nil
	}
	return o.Client.Autoscale.UpdateAutoscaleGroup(ctx, made.Projectid, made.Id, &cloudstack.UpdateAutoScaleVmGroupParams{}, false)
}

func updateGroup(ctx context.Context, o *kit.Operation, m, plan *groupModel) error {
	p := &cloudstack.UpdateAutoScaleVmGroupParams{}
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.Bool(m.Display, plan.Display, p.SetFordisplay)
	values.SetChangedInt(&edits, m.Min, plan.Min, p.SetMinmembers)
	values.SetChangedInt(&edits, m.Max, plan.Max, p.SetMaxmembers)
	values.SetChangedInt(&edits, m.Interval, plan.Interval, p.SetInterval)
	setChangedIDs(&edits, m.UpIDs, plan.UpIDs, p.SetScaleuppolicyids)
	setChangedIDs(&edits, m.DownIDs, plan.DownIDs, p.SetScaledownpolicyids)
	err := o.Client.Autoscale.UpdateAutoscaleGroup(ctx, m.Project.ValueString(), m.ID.ValueString(), p, plan.State.ValueString() == enable)
	if err != nil || !m.refreshesFor(plan) {
		return err
	}
	retire := func(ctx context.Context, vm *cloudstack.VirtualMachine) error {
		return o.Client.Instances.DestroyInstance(ctx, vm, o.Client.Instances.MayExpunge(ctx), nil)
	}
	return errs.OnAttribute("refresh_trigger", o.Client.Autoscale.RefreshGroup(ctx, m.Project.ValueString(), m.ID.ValueString(), retire))
}
