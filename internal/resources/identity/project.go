package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

type projectModel struct {
	lifecycle.IDModel
	traits.TagsModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"displaytext"`
	Description types.String `tfsdk:"display_text"`
	Domain      types.String `tfsdk:"domain"`
	Account     types.String `tfsdk:"account"`
	AccountID   types.String `tfsdk:"accountid"`
	UserID      types.String `tfsdk:"userid"`
	Cleanup     types.Bool   `tfsdk:"cleanup"`
	State       types.String `tfsdk:"state"`
}

var project = &lifecycle.Definition[projectModel, cloudstack.Project]{
	Name:   "project",
	Schema: projectSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses}, "account", "accountid", "userid"),
		args.All(args.Facts{Edit: args.InPlace, DefaultFrom: "name"}, "display_text", "displaytext"),
		args.Table{
			"state":   projectStates.facts(),
			"domain":  {Edit: args.Decided, Omitted: args.ServerChooses},
			"name":    {Edit: args.InPlace},
			"cleanup": {Edit: args.Local},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createProject", "listProjects"}, Delete: []string{"deleteProject"},
		With: map[string][]string{"listAccounts": {"accountid"}, "listUsers": {"userid"}},
		Edit: map[string][]string{"updateProject": {"name", "display_text", "displaytext"}, "listProjectAccounts": {"account"}},
	},
	Tags:         &traits.Tagging[cloudstack.Project]{Kind: core.ProjectTagType, Of: func(held *cloudstack.Project) []cloudstack.Tags { return held.Tags }},
	Timeouts:     traits.Timeouts{Delete: erasureTimeout},
	ReferredToAs: "project",
	Create:       createProject,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *projectModel, made *cloudstack.Project) error {
		return projectStates.apply(ctx, o, made.Id, &made.State, plan.State)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *projectModel) (*cloudstack.Project, error) {
		return o.Client.Identity.Project(ctx, m.ID.ValueString())
	},
	FromAPI:     (*projectModel).fromAPI,
	Complete:    completeProject,
	Update:      updateProject,
	Delete:      deleteProject,
	Plan:        planProject,
	PlanDestroy: warnOfProjectDeletion,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Project, error) {
		s.AllAccounts = true
		return o.Client.Identity.SearchProjects(ctx, s)
	},
	Narrows:     listing.WithinDomain,
	Ungenerated: []string{"displaytext"},
}

func projectSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A project: objects that several accounts share. Add those with `cloudstack_project_member`.",
		Attributes: map[string]schema.Attribute{
			"name":         attrs.Required("Name of the project, unique in the domain. Renaming needs CloudStack 4.19.", validate.NotEmpty),
			"display_text": attrs.OptionalComputed("Description of the project."),
			"displaytext":  attrs.OptionalComputed("Another name for `display_text`."),
			"domain": attrs.OptionalComputed("The name or ID of the domain. Defaults to that of `accountid` or `userid`, or else the caller's." +
				" Another domain forces a replacement; a renamed one does not. A domain administrator can name only its own domain," +
				" since the server hides the projects of subdomains from it."),
			"account": attrs.WithPlanModifiers(attrs.OptionalComputed("The name of the account that administers the project, in its domain."+
				" Defaults to the caller's. An edit hands the project over, and removes the former account from it."+
				" An ordinary user who hands over a project stays a member."), modify.IgnoreCase),
			"state":     projectStates.attribute("`Active`, or `Suspended`, which stops the instances and keeps members from creating objects."),
			"accountid": sdkv2.Optional("The ID of the account that administers the project, in place of `account`.", validate.IDOrKey),
			"userid":    sdkv2.Optional("The ID of one user, to administer the project in place of a whole account.", validate.ID),
			"cleanup": attrs.BoolWithDefault("Whether destroying the project erases all that it owns."+
				" Defaults to false, and then a project that is not empty cannot be destroyed. Apply it before the destroy.", false),
		},
	}
}

func (m *projectModel) fromAPI(project *cloudstack.Project) {
	m.ID, m.Name, m.Cleanup = types.StringValue(project.Id), types.StringValue(project.Name), types.BoolValue(m.Cleanup.ValueBool())
	m.State = values.StringIgnoreCase(m.State, project.State)
	m.DisplayText, m.Description = types.StringValue(project.Displaytext), types.StringValue(project.Displaytext)
	m.Domain = values.StableNameOrID(m.Domain, api.Named{ID: project.Domainid, Name: project.Domain})
	administers := func(field string, who types.String) bool {
		return slices.ContainsFunc(project.Owner, func(owner map[string]string) bool { return strings.EqualFold(owner[field], who.ValueString()) })
	}
	if len(project.Owner) > 0 && !administers("account", m.Account) {
		m.Account = types.StringValue(project.Owner[0]["account"])
	}
	if values.IsSet(m.UserID) && !administers("userid", m.UserID) {
		m.UserID = types.StringNull()
	}
}

func planProject(ctx context.Context, p *planning.Planner[projectModel]) {
	prior, plan := &p.Prior, &p.Plan
	planDescription(p)
	planProjectState(ctx, p)
	if p.Config.Account.IsNull() && (isEdited(prior.AccountID, plan.AccountID) || isEdited(prior.UserID, plan.UserID)) {
		plan.Account = types.StringUnknown()
	}
	if planProjectDomain(ctx, p); p.Creating {
		checkReadable(ctx, p)
	}
	if p.Replacing() {
		warnOfProjectDeletion(ctx, p)
	} else if !p.Creating && values.IsKnown(plan.Name) && !prior.Name.Equal(plan.Name) {
		requireForEdit(ctx, p, "name", "renaming a project", "4.19")
	}
}

// isEdited reports a value that is new, and not just removed.
func isEdited(prior, planned types.String) bool {
	return !values.IsEmpty(planned) && !prior.Equal(planned)
}

// planDescription has the name that is omitted follow the one that is set.
func planDescription(p *planning.Planner[projectModel]) {
	config, plan := &p.Config, &p.Plan
	textEdited, descriptionEdited := isEdited(p.Prior.DisplayText, plan.DisplayText), isEdited(p.Prior.Description, plan.Description)
	switch {
	case values.IsSet(config.DisplayText) && values.IsSet(config.Description) && !config.DisplayText.Equal(config.Description):
		p.AddError(errs.OnAttribute("displaytext", errors.New("`displaytext` and `display_text` are one argument; set only one")))
	case !textEdited && !descriptionEdited:
	case config.DisplayText.IsNull() && (!values.IsEmpty(config.Description) || descriptionEdited):
		plan.DisplayText = plan.Description
	case config.Description.IsNull():
		plan.Description = plan.DisplayText
	}
}

func planProjectDomain(ctx context.Context, p *planning.Planner[projectModel]) {
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "domain", Prior: p.Prior.Domain, Planned: &p.Plan.Domain, Resolve: p.Client.Identity.DomainID,
		Current: planning.Current[cloudstack.Project](p).Named(func(held *cloudstack.Project) api.Named { return api.Named{ID: held.Domainid, Name: held.Domain} }),
	})
}

// checkReadable leaves a domain that cannot be found yet to the apply, since this plan may make it.
func checkReadable(ctx context.Context, p *planning.Planner[projectModel]) {
	if config := &p.Config; values.IsSet(config.Domain) || values.IsSet(config.AccountID) || values.IsSet(config.UserID) {
		domainID, err := p.Client.Identity.DomainID(ctx, config.Domain.ValueString())
		// Any other failure, such as a name that two domains share, would come again once a replaced project is gone.
		if _, unknown := errors.AsType[*api.UnknownNameError](err); !unknown && !errors.Is(err, api.ErrUnconfigured) {
			p.AddError(errs.OnAttribute("domain", err))
		}
		if domainID == "" && config.Domain.IsNull() {
			_, domainID, _ = administrator(ctx, p.Operation, config, "")
		}
		p.AddError(errs.OnAttribute("domain", p.Client.Identity.CheckProjectDomain(ctx, domainID)))
	}
}

func warnOfProjectDeletion(ctx context.Context, p *planning.Planner[projectModel]) {
	found, err := p.Client.Identity.ProjectWithTotals(ctx, p.Prior.ID.ValueString())
	held := owns(found, err, func(it *cloudstack.Project) holdings { return holdings{it.Vmtotal, it.Volumetotal, it.Networktotal} })
	if p.Prior.Cleanup.ValueBool() {
		p.Warn("Project "+p.Prior.Name.String()+" will be erased, with all that it owns", held+erased)
		return
	}
	p.Warn("Project "+p.Prior.Name.String()+" will be deleted", held+" Without `cleanup`, the apply fails unless this plan first destroys all that the"+
		" project owns.")
}

func createProject(ctx context.Context, o *kit.Operation, m *projectModel) (*api.Creation[cloudstack.Project], error) {
	p := &cloudstack.CreateProjectParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.Description.ValueString(), m.DisplayText.ValueString(), m.Name.ValueString()))
	domainID, err := kit.Resolve(ctx, "domain", m.Domain, o.Client.Identity.DomainID, nil)
	if err != nil {
		return nil, err
	}
	admin, domainID, err := administrator(ctx, o, m, domainID)
	if err != nil {
		return nil, err
	}
	if err := o.Client.Identity.CheckProjectDomain(ctx, domainID); err != nil {
		return nil, errs.OnAttribute("domain", err)
	}
	values.SetNonEmpty(domainID, p.SetDomainid)
	values.SetNonEmpty(admin.Account, p.SetAccount)
	if admin.UserID != "" {
		p.SetUserid(admin.UserID)
		p.SetAccountid(admin.AccountID)
	}
	creation, err := o.Client.Identity.CreateProject(ctx, p)
	if admin.Account == "" && api.IsRefusal(err, "Unable to find account") {
		return nil, errs.OnAttribute("account", fmt.Errorf("%w. A project needs an account of its own domain to administer it: set `account`", err))
	}
	return creation, lifecycle.AdviseImport("name", err)
}

// administrator returns whom the model names, which may be nobody, and their domain. domainID is the project's, if that is known.
func administrator(ctx context.Context, o *kit.Operation, m *projectModel, domainID string) (_ *identity.Member, _ string, err error) {
	admin, argument, in := &identity.Member{Account: m.Account.ValueString()}, "account", domainID
	switch {
	case values.IsSet(m.UserID):
		u, err := o.Client.Identity.User(ctx, m.UserID.ValueString())
		if err != nil {
			return nil, "", errs.OnAttribute("userid", err)
		}
		admin, argument, in = &identity.Member{AccountID: u.Accountid, Account: u.Account, UserID: u.Id, Username: u.Username}, "userid", u.Domainid
	case values.IsSet(m.AccountID):
		a, err := o.Client.Identity.AccountByIDOrKey(ctx, m.AccountID.ValueString())
		if err != nil {
			return nil, "", errs.OnAttribute("accountid", err)
		}
		admin, argument, in = &identity.Member{AccountID: a.Id, Account: a.Name}, "accountid", a.Domainid
	case admin.Account != "":
		in, err = o.Client.Identity.DomainOrOwn(ctx, domainID)
	}
	if domainID != "" && in != domainID || values.IsSet(m.Account) && !strings.EqualFold(admin.Account, m.Account.ValueString()) {
		err = errs.OnAttribute(argument, fmt.Errorf("`%s` means account %q of domain %s, which contradicts `account` or `domain`", argument, admin.Account, in))
	}
	return admin, in, err
}

// completeProject checks accountid, since the reply names its administrators and has no IDs for them.
func completeProject(ctx context.Context, o *kit.Operation, m *projectModel, held *cloudstack.Project) error {
	if !values.IsSet(m.AccountID) {
		return nil
	}
	switch a, err := o.Client.Identity.AccountByIDOrKey(ctx, m.AccountID.ValueString()); {
	case api.IsDefinite(err) || api.IsNotFound(err):
	case err != nil:
		return err
	case slices.ContainsFunc(held.Owner, func(owner map[string]string) bool { return owner["account"] == a.Name }):
		m.Account = values.StringIgnoreCase(m.Account, a.Name)
	default:
		m.AccountID = types.StringNull()
	}
	return nil
}

func updateProject(ctx context.Context, o *kit.Operation, m, plan *projectModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateProjectParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	if edits.Any {
		if err := o.Client.Identity.UpdateProject(ctx, p); err != nil {
			return err
		}
	}
	if err := projectStates.apply(ctx, o, m.ID.ValueString(), new(m.State.ValueString()), plan.State); err != nil {
		return err
	}
	if isEdited(m.Account, plan.Account) || isEdited(m.AccountID, plan.AccountID) || isEdited(m.UserID, plan.UserID) {
		return handOver(ctx, o, m, plan)
	}
	return nil
}

// handOver removes the former administrator last. If that is the caller, who may see the project only as a member, it is
// demoted instead. The server's own swap takes only members, and demotes whichever administrator it finds first.
func handOver(ctx context.Context, o *kit.Operation, m, plan *projectModel) error {
	project, err := o.Client.Identity.Project(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	next, _, err := administrator(ctx, o, plan, project.Domainid)
	if err != nil {
		return err
	}
	members, err := o.Client.Identity.ProjectMembers(ctx, project.Id)
	if err != nil {
		return err
	}
	next.Role = identity.ProjectAdmin
	if at := slices.IndexFunc(members, next.Is); at < 0 {
		_, err = o.Client.Identity.AddProjectMember(ctx, project.Id, next)
	} else if members[at].Role != identity.ProjectAdmin {
		err = o.Client.Identity.SetProjectRole(ctx, project.Id, next, identity.ProjectAdmin)
	}
	former := &identity.Member{Account: m.Account.ValueString(), UserID: m.UserID.ValueString()}
	if err != nil || former.Is(next) || !slices.ContainsFunc(members, former.Is) {
		return err
	}
	if caller, _ := o.Client.Caller(ctx); caller == nil || caller.Accounttype == core.UserAccount && strings.EqualFold(caller.Account, former.Account) {
		return o.Client.Identity.SetProjectRole(ctx, project.Id, former, identity.ProjectRegular)
	}
	return o.Client.Identity.RemoveProjectMember(ctx, project.Id, former)
}

var projectContents lifecycle.Casualties[projectModel] = func(ctx context.Context, o *kit.Operation, m *projectModel) ([]string, error) {
	held, err := o.Client.Identity.Project(ctx, m.ID.ValueString())
	if err != nil {
		return nil, err
	}
	return o.Client.Identity.ProjectContents(ctx, held)
}

func deleteProject(ctx context.Context, o *kit.Operation, m *projectModel) error {
	if !m.Cleanup.ValueBool() {
		if err := projectContents.Refuse(ctx, o, m, "cleanup"); err != nil {
			return err
		}
	}
	return o.Client.Identity.DeleteProject(ctx, m.ID.ValueString(), m.Cleanup.ValueBool())
}
