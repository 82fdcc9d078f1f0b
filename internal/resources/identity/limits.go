package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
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
	"terraform-provider-cloudstack/internal/service/identity"
)

type limitsResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*limitsResource)(nil)
	_ resource.ResourceWithModifyPlan = (*limitsResource)(nil)
)

// NewLimits returns the cloudstack_limits resource.
func NewLimits() resource.Resource {
	return &limitsResource{kit.Resource{Name: "limits"}}
}

type limitsModel struct {
	kit.TimeoutsModel
	ID            types.String `tfsdk:"id"`
	Type          types.String `tfsdk:"type"`
	Account       types.String `tfsdk:"account"`
	DomainID      types.String `tfsdk:"domain_id"`
	Project       types.String `tfsdk:"project"`
	Max           types.Int64  `tfsdk:"max"`
	ConfiguredMax types.Int64  `tfsdk:"configured_max"`
	MaxOnDestroy  types.Int64  `tfsdk:"max_on_destroy"`
}

func (r *limitsResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A limit on one kind of resource, for an account, a domain or a project. Lowering it removes nothing that exists.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The number of the type and the owner at creation: `0-account-NAME-DOMAIN_ID`, `0-domain-ID` or `0-project-ID`."),
			"type": attrs.RequiresReplace(attrs.Required("What is limited, from number 0 on: `"+strings.Join(identity.LimitTypes, "`, `")+"`.",
				stringvalidator.OneOf(identity.LimitTypes...))),
			"account":   attrs.WithPlanModifiers(sdkv2.Optional("The name of the account. Needs `domain_id`. Another account forces a replacement."), modify.IgnoreCase),
			"domain_id": attrs.RequiresReplace(sdkv2.Optional("The ID of the account's domain, or alone, of the domain to limit.", validate.IDOrKey)),
			"project":   sdkv2.Optional("The name or ID of the project. Another project forces a replacement."),
			"max": attrs.OptionalComputedInt64("The limit, or -1 for none. Memory counts in MiB and storage in GiB. When omitted, the limit is left as it is.",
				int64validator.AtLeast(identity.Unlimited)),
			"configured_max": attrs.ComputedInt64("The `max` that was last applied."),
			"max_on_destroy": attrs.OptionalComputedInt64("The limit that a destroy leaves, since the server has no way back to its default."+
				" Defaults to the one found at creation. Where that is not known, after an import or an upgrade from 0.6.0, a destroy leaves no limit.",
				int64validator.AtLeast(identity.Unlimited)),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

var limitID = regexp.MustCompile(`^(\d+)-(?:project-(.+)|domain-(.+)|account-(.+)-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))$`)

// ImportState takes the whole ID, in which an account's name may hold a slash.
func (r *limitsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root("id"), req, resp)
}

// completeFromID fills in what an import leaves out, be it this provider's or 0.6.0's.
func (m *limitsModel) completeFromID() error {
	if values.IsSet(m.DomainID) || values.IsSet(m.Project) {
		return nil
	}
	parts, number := limitID.FindStringSubmatch(m.ID.ValueString()), len(identity.LimitTypes)
	if parts != nil {
		number, _ = strconv.Atoi(parts[1])
	}
	if number >= len(identity.LimitTypes) {
		return fmt.Errorf("%s is not a limit's ID, such as 0-account-NAME-DOMAIN_ID, 0-domain-ID or 0-project-ID, with a number from 0 to %d", m.ID, len(identity.LimitTypes)-1)
	}
	m.Type, m.Project = types.StringValue(identity.LimitTypes[number]), values.String(m.Project, parts[2])
	m.Account, m.DomainID = values.String(m.Account, parts[4]), values.String(m.DomainID, parts[3]+parts[5])
	return nil
}

// owner takes a project from the ID, which a rename does not change.
func (m *limitsModel) owner() api.Owner {
	if _, projectID, found := strings.Cut(m.ID.ValueString(), "-project-"); found && values.IsSet(m.Project) {
		return api.Owner{ProjectID: projectID}
	}
	return api.Owner{Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

func (r *limitsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[limitsModel](ctx, r.Provider, req, resp); p != nil {
		planRestoration(ctx, p)
	}
	p := kit.NewPlanner[limitsModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	p.CheckOwner("account", plan.Project, plan.Account, plan.DomainID)
	if p.Creating && values.IsEmpty(plan.Project) && values.IsEmpty(plan.DomainID) && values.IsEmpty(plan.Account) {
		p.AddError(errors.New("a limit needs an owner: set `project`, `domain_id`, or `account` and `domain_id`"))
	}
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Project, &plan.Project, func() (api.Named, error) {
		if !values.IsSet(prior.Project) {
			return api.Named{}, nil
		}
		return kit.FindOnceByID(ctx, r.Client.Identity.Project, types.StringValue(prior.owner().ProjectID)).Field(func(project *cloudstack.Project) (string, string) { return project.Id, project.Name })()
	}), "project")
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Account, &plan.Account, func() (api.Named, error) { return r.account(ctx, prior, plan) }), "account")
	if !prior.Max.Equal(plan.Max) {
		plan.ConfiguredMax = plan.Max
	}
	if values.IsKnown(plan.Max) && !prior.Max.Equal(plan.Max) {
		p.RequireCommand(ctx, &resp.Diagnostics, path.Root("max"), "updateResourceLimit")
	}
	if p.Replacing() {
		planRestoration(ctx, p)
	}
	p.Save(ctx)
}

// account is the limit's as the plan began. At apply it may have been renamed already, and is then known by the old name's absence.
func (r *limitsResource) account(ctx context.Context, prior, plan *limitsModel) (api.Named, error) {
	if !values.IsSet(prior.Account) {
		return api.Named{}, nil
	}
	held, err := r.Client.Identity.AccountNamed(ctx, prior.DomainID.ValueString(), prior.Account.ValueString())
	if held == nil {
		return api.Named{Name: plan.Account.ValueString()}, err
	}
	return api.Named{ID: held.Id, Name: held.Name}, nil
}

// left is the limit that a destroy leaves.
func (m *limitsModel) left() types.Int64 {
	return values.Coalesce(m.MaxOnDestroy, types.Int64Value(identity.Unlimited))
}

// planRestoration checks what a destroy does, which is nothing if the limit is the one to leave.
func planRestoration(ctx context.Context, p *kit.Planner[limitsModel]) {
	prior := &p.Prior
	if !prior.Max.Equal(prior.left()) && p.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), "updateResourceLimit") && prior.MaxOnDestroy.IsNull() {
		p.Warn("The limit "+prior.ID.ValueString()+" will be lifted",
			"The server has no way back to its default, so this leaves no limit at all. To leave one, apply `max_on_destroy` first.")
	}
}

func (r *limitsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *limitsResource) create(ctx context.Context, m *limitsModel) error {
	projectID, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, nil)
	if err != nil {
		return err
	}
	of := api.Owner{ProjectID: projectID, Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
	found, err := r.Client.Identity.Limit(ctx, of, m.Type.ValueString())
	if found == nil {
		return cmp.Or(err, errors.New("the account, domain or project to limit does not exist"))
	}
	if m.MaxOnDestroy.IsUnknown() {
		m.MaxOnDestroy = types.Int64Value(found.Max)
	}
	if values.IsKnown(m.Max) {
		err = r.Client.Identity.SetLimit(ctx, of, m.Type.ValueString(), m.Max.ValueInt64())
	}
	// Were a lost answer left out of state, the next apply would take the new limit for the one to restore.
	if !api.IsDefinite(err) {
		m.ID = types.StringValue(idOfLimit(slices.Index(identity.LimitTypes, m.Type.ValueString()), of))
	}
	return errs.OnAttribute("max", err)
}

func idOfLimit(number int, of api.Owner) string {
	switch {
	case of.ProjectID != "":
		return fmt.Sprintf("%d-project-%s", number, of.ProjectID)
	case of.Account != "":
		return fmt.Sprintf("%d-account-%s-%s", number, of.Account, of.DomainID)
	}
	return fmt.Sprintf("%d-domain-%s", number, of.DomainID)
}

func (r *limitsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *limitsResource) read(ctx context.Context, m *limitsModel) error {
	if err := m.completeFromID(); err != nil {
		return err
	}
	limit, err := r.Client.Identity.Limit(ctx, m.owner(), m.Type.ValueString())
	if limit == nil {
		return cmp.Or(err, error(&api.NotFoundError{Kind: "limit", ID: m.ID.ValueString()}))
	}
	m.Max = types.Int64Value(limit.Max)
	m.ConfiguredMax = values.Coalesce(m.ConfiguredMax, m.Max)
	return nil
}

func (r *limitsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *limitsResource) update(ctx context.Context, m, plan *limitsModel) error {
	if m.Account = plan.Account; !values.IsKnown(plan.Max) || m.Max.Equal(plan.Max) {
		return nil
	}
	return errs.OnAttribute("max", r.Client.Identity.SetLimit(ctx, m.owner(), m.Type.ValueString(), plan.Max.ValueInt64()))
}

func (r *limitsResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, r.remove)
}

func (r *limitsResource) remove(ctx context.Context, m *limitsModel) error {
	left := m.left()
	if err := r.read(ctx, m); err != nil || m.Max.Equal(left) {
		return err
	}
	err := r.Client.Identity.SetLimit(ctx, m.owner(), m.Type.ValueString(), left.ValueInt64())
	if api.IsRefusal(err, "has maximum allowed resource limit") {
		// The parent domain's limit has been lowered since, and is now the one that counts.
		return r.Client.Identity.SetLimit(ctx, m.owner(), m.Type.ValueString(), identity.Unlimited)
	}
	return err
}
