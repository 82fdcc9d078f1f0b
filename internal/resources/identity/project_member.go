package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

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

type memberResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*memberResource)(nil)
	_ resource.ResourceWithModifyPlan = (*memberResource)(nil)
)

// NewProjectMember returns the cloudstack_project_member resource.
func NewProjectMember() resource.Resource {
	return &memberResource{kit.Resource{Name: "project_member"}}
}

type memberModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	ProjectID types.String `tfsdk:"project_id"`
	Account   types.String `tfsdk:"account"`
	UserID    types.String `tfsdk:"user_id"`
	Role      types.String `tfsdk:"role_type"`
}

func (r *memberResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An account in a project, or one user of an account. It must be of the project's domain. What it makes there outlives its membership.",
		Attributes: map[string]schema.Attribute{
			"id":         attrs.Computed("The project's ID, a colon, and the ID of the account or user."),
			"project_id": attrs.ParentID("The ID of the project."),
			"account": attrs.WithPlanModifiers(sdkv2.Optional("The name of the account. Another account forces a replacement.",
				validate.NotEmpty, stringvalidator.ExactlyOneOf(path.MatchRoot("user_id"))), modify.IgnoreCase),
			"user_id": attrs.RequiresReplace(sdkv2.Optional("The ID of the user, whose account must not be a member.", validate.NotEmpty, validate.ID)),
			"role_type": attrs.OptionalWord("`Regular`, or `Admin` for one that may edit the project and its members. A new member is `Regular` by default.",
				identity.ProjectRegular, identity.ProjectAdmin),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (r *memberResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[memberModel](ctx, r.Provider, req, resp); p != nil {
		requireRemoval(ctx, p)
	}
	p := kit.NewPlanner[memberModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	current := kit.Lookup[identity.Member](func() (*identity.Member, error) { return r.member(ctx, &p.Prior) })
	p.RequiresReplaceIf(p.ReferenceChanged(p.Prior.Account, &p.Plan.Account, current.Field(func(m *identity.Member) (string, string) { return m.AccountID, m.Account })), "account")
	if p.Replacing() {
		requireRemoval(ctx, p)
	}
	if p.Creating {
		if server, err := r.Client.Capabilities(ctx); err == nil && server.Projectinviterequired {
			p.AddError(identity.ErrOnlyInvited)
		}
	}
	p.Save(ctx)
}

func requireRemoval(ctx context.Context, p *kit.Planner[memberModel]) {
	command := "deleteAccountFromProject"
	if values.IsSet(p.Prior.UserID) {
		command = "deleteUserFromProject"
	}
	p.RequireCommand(ctx, &p.Response.Diagnostics, path.Empty(), command)
}

func (r *memberResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *memberResource) create(ctx context.Context, m *memberModel) error {
	projectID := m.ProjectID.ValueString()
	who, err := r.candidate(ctx, m)
	if err != nil {
		return err
	}
	// The server would report success for a member, whom a destroy would then remove.
	if held, err := r.Client.Identity.ProjectMember(ctx, projectID, who); err != nil {
		return err
	} else if held != nil {
		return fmt.Errorf("%q is a member already; import it as %s:%s", cmp.Or(held.Username, held.Account), projectID, held.ID())
	}
	added, err := r.Client.Identity.AddProjectMember(ctx, projectID, who)
	if added != nil {
		who = added
	}
	if !api.IsDefinite(err) && !errors.Is(err, identity.ErrOnlyInvited) {
		m.ID = types.StringValue(projectID + ":" + cmp.Or(who.ID(), who.Account))
	}
	return err
}

// candidate is whom the model names, in the role that it gives.
func (r *memberResource) candidate(ctx context.Context, m *memberModel) (*identity.Member, error) {
	who := &identity.Member{Account: m.Account.ValueString(), Role: cmp.Or(m.Role.ValueString(), identity.ProjectRegular)}
	if values.IsSet(m.UserID) {
		u, err := r.Client.Identity.User(ctx, m.UserID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("user_id", err)
		}
		who.UserID, who.Username = u.Id, u.Username
	}
	return who, nil
}

// member also takes an account's name after the colon, which is all that is known of one whose answer was lost.
func (r *memberResource) member(ctx context.Context, m *memberModel) (*identity.Member, error) {
	projectID, id, valid := strings.Cut(m.ID.ValueString(), ":")
	if !valid {
		return nil, fmt.Errorf("%s is not a project's ID, a colon, and the ID of an account or a user", m.ID)
	}
	members, err := r.Client.Identity.ProjectMembers(ctx, projectID)
	if at := slices.IndexFunc(members, func(held *identity.Member) bool { return held.ID() == id || held.Is(&identity.Member{Account: id}) }); at >= 0 {
		return members[at], nil
	}
	if err == nil || api.IsNotFound(err) {
		err = &api.NotFoundError{Kind: "project member", ID: m.ID.ValueString()}
	}
	return nil, err
}

func (r *memberResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *memberResource) read(ctx context.Context, m *memberModel) error {
	held, err := r.member(ctx, m)
	if err != nil {
		return err
	}
	projectID, _, _ := strings.Cut(m.ID.ValueString(), ":")
	m.ProjectID, m.UserID, m.Role = types.StringValue(projectID), values.String(m.UserID, held.UserID), values.StringIgnoreCase(m.Role, held.Role)
	if held.UserID == "" {
		m.Account = values.StringIgnoreCase(m.Account, held.Account)
	}
	return nil
}

func (r *memberResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *memberResource) update(ctx context.Context, m, plan *memberModel) error {
	held, err := r.member(ctx, m)
	if err != nil || !values.IsSet(plan.Role) || strings.EqualFold(held.Role, plan.Role.ValueString()) {
		return err
	}
	return errs.OnAttribute("role_type", r.Client.Identity.SetProjectRole(ctx, m.ProjectID.ValueString(), held, plan.Role.ValueString()))
}

func (r *memberResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, r.remove)
}

func (r *memberResource) remove(ctx context.Context, m *memberModel) error {
	held, err := r.member(ctx, m)
	if err != nil {
		return err
	}
	return r.Client.Identity.RemoveProjectMember(ctx, m.ProjectID.ValueString(), held)
}
