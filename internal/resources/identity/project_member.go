package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type memberModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ProjectID     types.String `tfsdk:"project_id"`
	Account       types.String `tfsdk:"account"`
	UserID        types.String `tfsdk:"user_id"`
	Role          types.String `tfsdk:"role_type"`
	ProjectRoleID types.String `tfsdk:"project_role_id"`
}

var projectMember = &lifecycle.Definition[memberModel, identity.Member]{
	Name:   "project_member",
	Schema: memberSchema,
	Arguments: args.Table{
		"project_id":      {Edit: args.Replaces},
		"account":         {Edit: args.Decided},
		"user_id":         {Edit: args.Replaces},
		"role_type":       {Edit: args.InPlace, Default: types.StringValue(identity.ProjectRegular)},
		"project_role_id": {Edit: args.Replaces, Default: types.StringValue("")},
	},
	// The plan asks for the command that removes this kind of member.
	Commands: kit.Commands{
		Create: []string{"listProjectAccounts"}, Delete: []string{"listProjectAccounts"},
		With: map[string][]string{"addAccountToProject": {"account"}, "addUserToProject": {"user_id"}, "listUsers": {"user_id"}},
		Edit: map[string][]string{"updateProject": {"role_type"}},
	},
	Create:      addMember,
	Find:        findMember,
	FromAPI:     (*memberModel).fromAPI,
	Update:      updateMember,
	Delete:      removeMember,
	Plan:        planMember,
	PlanDestroy: requireRemoval,
	Search:      searchMembers,
	Narrows:     listing.WithinProject,
	Label:       memberName,
}

func memberSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A member of a project: a whole account, or one user. The account must be in the project's domain." +
			" Objects that a member creates stay in the project when it leaves.",
		Attributes: map[string]schema.Attribute{
			"id":         attrs.Computed("The project's ID, a colon, and the ID of the account or user."),
			"project_id": attrs.RequiredID("The ID of the project."),
			"account": attrs.WithPlanModifiers(attrs.Optional("The name of the account. Another account forces a replacement.",
				validate.NotEmpty, stringvalidator.ExactlyOneOf(path.MatchRoot("user_id"))), modify.IgnoreCase),
			"user_id": attrs.Optional("The ID of the user, whose account must not be a member.", validate.NotEmpty, validate.ID),
			"role_type": attrs.OptionalWord("`Regular`, or `Admin` for one that may edit the project and its members.",
				identity.ProjectRegular, identity.ProjectAdmin),
			"project_role_id": attrs.OptionalComputed("The ID of a `cloudstack_project_role`, which narrows what the member may call in the project."+
				" It does not bind a member whose `role_type` is `Admin`, or an administrator of the domain.", validate.ID),
		},
	}
}

func planMember(ctx context.Context, p *planning.Planner[memberModel]) {
	planMemberAccount(ctx, p)
	if p.Replacing() {
		requireRemoval(ctx, p)
		refuseForeignRole(ctx, p)
	}
	if p.Creating {
		if server, err := p.Client.Capabilities(ctx); err == nil && server.Projectinviterequired {
			p.AddError(identity.ErrOnlyInvited)
		}
	}
}

// refuseForeignRole keeps a member from being removed for a role that it cannot get.
func refuseForeignRole(ctx context.Context, p *planning.Planner[memberModel]) {
	projectID, roleID := p.Plan.ProjectID, p.Config.ProjectRoleID
	if !values.IsSet(projectID) || !values.IsSet(roleID) {
		return
	}
	if _, err := p.Client.Identity.ProjectRole(ctx, projectID.ValueString(), roleID.ValueString()); api.IsNotFound(err) {
		p.AddError(errs.OnAttribute("project_role_id", fmt.Errorf("project %s has no role with the ID %s", projectID.ValueString(), roleID.ValueString())))
	}
}

// planMemberAccount checks a new name only for an administrator, since nobody else can look up another account.
func planMemberAccount(ctx context.Context, p *planning.Planner[memberModel]) {
	prior, plan, current := p.Prior.Account, &p.Plan.Account, planning.Current[identity.Member](p)
	if p.Creating || prior.Equal(*plan) || p.Replacing() {
		return
	}
	if !p.Client.IsRootAdmin(ctx) && !p.Client.IsDomainAdmin(ctx) {
		named := current.Named(func(held *identity.Member) api.Named { return api.Named{ID: held.AccountID, Name: held.Account} })
		p.RequiresReplaceIf(p.ReferenceChanged(prior, plan, named), "account")
		return
	}
	inDomain := current.Named(func(held *identity.Member) api.Named { return api.Named{ID: held.DomainID, Name: held.Account} })
	traits.RequiresReplaceAccount(ctx, p, "account", traits.AccountModel{Account: prior}, traits.AccountModel{Account: *plan}, inDomain)
}

func requireRemoval(ctx context.Context, p *planning.Planner[memberModel]) {
	command := "deleteAccountFromProject"
	if values.IsSet(p.Prior.UserID) {
		command = "deleteUserFromProject"
	}
	p.RequireCommand(ctx, p.Diagnostics, path.Empty(), command)
}

func addMember(ctx context.Context, o *kit.Operation, m *memberModel) (*api.Creation[identity.Member], error) {
	projectID := m.ProjectID.ValueString()
	who, err := candidate(ctx, o, m)
	if err != nil {
		return nil, err
	}
	// The server would report success for a member, whom a destroy would then remove.
	if held, err := o.Client.Identity.ProjectMember(ctx, projectID, who); err != nil {
		return nil, err
	} else if held != nil {
		return nil, fmt.Errorf("%q is a member already; import it as %s:%s", cmp.Or(held.Username, held.Account), projectID, held.ID())
	}
	added, err := o.Client.Identity.AddProjectMember(ctx, projectID, who)
	if added != nil {
		who = added
	}
	if api.IsDefinite(err) || errors.Is(err, identity.ErrOnlyInvited) {
		return nil, err
	}
	return api.Begun(projectID+":"+cmp.Or(who.ID(), who.Account), func(context.Context) (*identity.Member, error) { return added, err }), nil
}

// candidate is whom the model names, in the role that it gives.
func candidate(ctx context.Context, o *kit.Operation, m *memberModel) (*identity.Member, error) {
	who := &identity.Member{
		Account: m.Account.ValueString(), Role: cmp.Or(m.Role.ValueString(), identity.ProjectRegular), ProjectRoleID: m.ProjectRoleID.ValueString(),
	}
	if values.IsSet(m.UserID) {
		u, err := o.Client.Identity.User(ctx, m.UserID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("user_id", err)
		}
		who.UserID, who.Username = u.Id, u.Username
	}
	return who, nil
}

// findMember also takes an account's name after the colon, which is all that is known of one whose answer was lost.
func findMember(ctx context.Context, o *kit.Operation, m *memberModel) (*identity.Member, error) {
	projectID, id, valid := strings.Cut(m.ID.ValueString(), ":")
	if !valid {
		return nil, fmt.Errorf("%s is not a project's ID, a colon, and the ID of an account or a user", m.ID)
	}
	members, err := o.Client.Identity.ProjectMembers(ctx, projectID)
	is := func(held *identity.Member) bool { return held.ID() == id || held.Is(&identity.Member{Account: id}) }
	if err == nil && !slices.ContainsFunc(members, is) && !o.Importing && !m.ProjectID.IsNull() {
		// The job of a create that was cut short may still be running.
		members, err = o.Client.Identity.SettledProjectMembers(ctx, projectID)
	}
	if at := slices.IndexFunc(members, is); at >= 0 {
		return members[at], nil
	}
	if err == nil || api.IsNotFound(err) {
		err = &api.NotFoundError{Kind: "project member", ID: m.ID.ValueString()}
	}
	return nil, err
}

func (m *memberModel) fromAPI(held *identity.Member) {
	m.ID, m.ProjectID = types.StringValue(held.ProjectID+":"+held.ID()), types.StringValue(held.ProjectID)
	m.UserID, m.Role = values.String(m.UserID, held.UserID), values.StringIgnoreCase(m.Role, held.Role)
	m.ProjectRoleID = values.String(m.ProjectRoleID, held.ProjectRoleID)
	if held.UserID == "" {
		m.Account = values.StringIgnoreCase(m.Account, held.Account)
	}
}

func memberName(held *identity.Member) string { return cmp.Or(held.Username, held.Account) }

// searchMembers lists the members of one project, or else of all that the caller sees.
func searchMembers(ctx context.Context, o *kit.Operation, s api.Search) (found []*identity.Member, _ error) {
	if s.ID != "" {
		return single(findMember(ctx, o, &memberModel{IDModel: lifecycle.IDModel{ID: types.StringValue(s.ID)}}))
	}
	projects, err := o.Client.Identity.SearchProjects(ctx, api.Search{ID: s.ProjectID, AllAccounts: true})
	if err != nil {
		return nil, err
	}
	for _, in := range projects {
		members, err := o.Client.Identity.ProjectMembers(ctx, in.Id)
		if err != nil && !api.IsNotFound(err) {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(members, func(held *identity.Member) bool { return !isNamed(s, memberName(held)) })...)
	}
	return found, nil
}

func updateMember(ctx context.Context, o *kit.Operation, m, plan *memberModel) error {
	held, err := findMember(ctx, o, m)
	if err != nil || !values.IsSet(plan.Role) || strings.EqualFold(held.Role, plan.Role.ValueString()) {
		return err
	}
	return errs.OnAttribute("role_type", o.Client.Identity.SetProjectRole(ctx, m.ProjectID.ValueString(), held, plan.Role.ValueString()))
}

func removeMember(ctx context.Context, o *kit.Operation, m *memberModel) error {
	held, err := findMember(ctx, o, m)
	if err != nil {
		return err
	}
	return o.Client.Identity.RemoveProjectMember(ctx, m.ProjectID.ValueString(), held)
}
