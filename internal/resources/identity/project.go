package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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

type projectResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*projectResource)(nil)
	_ resource.ResourceWithModifyPlan = (*projectResource)(nil)
)

// NewProject returns the cloudstack_project resource.
func NewProject() resource.Resource {
	return &projectResource{kit.Resource{Name: "project"}}
}

type projectModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"displaytext"`
	Description types.String `tfsdk:"display_text"`
	Domain      types.String `tfsdk:"domain"`
	Account     types.String `tfsdk:"account"`
	AccountID   types.String `tfsdk:"accountid"`
	UserID      types.String `tfsdk:"userid"`
	Cleanup     types.Bool   `tfsdk:"cleanup"`
}

func (r *projectResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A project: objects that several accounts share. Add those with `cloudstack_project_member`.",
		Attributes: map[string]schema.Attribute{
			"id":           attrs.ID(),
			"name":         attrs.Required("The name, unique in the domain. Renaming needs CloudStack 4.19.", validate.NotEmpty),
			"display_text": attrs.OptionalComputed("The description. Defaults to the name."),
			"displaytext":  attrs.OptionalComputed("Another name for `display_text`."),
			"domain": attrs.OptionalComputed("The name or ID of the domain. Defaults to that of `accountid` or `userid`, or else the caller's." +
				" Another domain forces a replacement; a renamed one does not. A domain administrator can name only its own domain," +
				" since the server hides the projects of subdomains from it."),
			"account": attrs.WithPlanModifiers(attrs.OptionalComputed("The name of the account that administers the project, in its domain. Defaults to the caller's."+
				" An edit hands the project over, and leaves the former one an ordinary member."), modify.IgnoreCase),
			"accountid": sdkv2.Optional("That account's ID, in place of its name.", validate.IDOrKey),
			"userid":    sdkv2.Optional("The ID of one user, to administer the project in place of a whole account.", validate.ID),
			"cleanup": attrs.BoolWithDefault("Whether destroying the project erases its instances, volumes, networks and templates."+
				" Defaults to false, and then the server refuses to delete a project that has any. Apply it before the destroy.", false),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *projectModel) fromAPI(project *cloudstack.Project) {
	m.ID, m.Name, m.Cleanup = types.StringValue(project.Id), types.StringValue(project.Name), types.BoolValue(m.Cleanup.ValueBool())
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

func (r *projectResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[projectModel](ctx, r.Provider, req, resp); p != nil {
		r.warnOfDeletion(ctx, p)
	}
	p := kit.NewPlanner[projectModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	planDescription(p)
	if p.Config.Account.IsNull() && (isEdited(prior.AccountID, plan.AccountID) || isEdited(prior.UserID, plan.UserID)) {
		plan.Account = types.StringUnknown()
	}
	if r.planDomain(ctx, p); p.Creating {
		r.checkReadable(ctx, p)
	}
	if p.Replacing() {
		r.warnOfDeletion(ctx, p)
	} else if !p.Creating && values.IsKnown(plan.Name) && !prior.Name.Equal(plan.Name) {
		requireForEdit(ctx, p, "name", "renaming a project", "4.19")
		p.Renames(prior.ID.ValueString(), prior.Name, plan.Name)
	}
	p.Save(ctx)
}

// isEdited reports a value that is new, and not just removed.
func isEdited(prior, planned types.String) bool {
	return !values.IsEmpty(planned) && !prior.Equal(planned)
}

// planDescription has the name that is omitted follow the one that is set.
func planDescription(p *kit.Planner[projectModel]) {
	config, plan := &p.Config, &p.Plan
	switch {
	case values.IsSet(config.DisplayText) && values.IsSet(config.Description) && !config.DisplayText.Equal(config.Description):
		p.AddError(errs.OnAttribute("displaytext", errors.New("`displaytext` and `display_text` are one argument; set only one")))
	case config.Description.IsNull() && isEdited(p.Prior.DisplayText, plan.DisplayText):
		plan.Description = plan.DisplayText
	case config.DisplayText.IsNull() && isEdited(p.Prior.Description, plan.Description):
		plan.DisplayText = plan.Description
	}
}

// planDomain never replaces the project for a name that means nothing yet, which may be a typo or a rename.
func (r *projectResource) planDomain(ctx context.Context, p *kit.Planner[projectModel]) {
	current := kit.FindOnceByID(ctx, r.Client.Identity.Project, p.Prior.ID).Field(func(project *cloudstack.Project) (string, string) { return project.Domainid, project.Domain })
	if !p.ReferenceChanged(p.Prior.Domain, &p.Plan.Domain, current) {
		return
	}
	if _, err := r.Client.Identity.DomainID(ctx, p.Plan.Domain.ValueString()); err != nil {
		p.AddError(errs.OnAttribute("domain", fmt.Errorf("%w. If this plan renames or makes it, refer to the `id` of its cloudstack_domain", err)))
	}
	p.RequiresReplaceIf(true, "domain")
}

// checkReadable leaves a domain that cannot be found yet to the apply, since this plan may make it.
func (r *projectResource) checkReadable(ctx context.Context, p *kit.Planner[projectModel]) {
	if config := &p.Config; values.IsSet(config.Domain) || values.IsSet(config.AccountID) || values.IsSet(config.UserID) {
		domainID, _ := r.Client.Identity.DomainID(ctx, config.Domain.ValueString())
		if domainID == "" && config.Domain.IsNull() {
			_, domainID, _ = r.administrator(ctx, config, "")
		}
		p.AddError(errs.OnAttribute("domain", r.Client.Identity.CheckProjectDomain(ctx, domainID)))
	}
}

func (r *projectResource) warnOfDeletion(ctx context.Context, p *kit.Planner[projectModel]) {
	held := owns(kit.FindOnceByID(ctx, r.Client.Identity.Project, p.Prior.ID), func(project *cloudstack.Project) holdings {
		return holdings{project.Vmtotal, project.Volumetotal, project.Networktotal}
	})
	if p.Prior.Cleanup.ValueBool() {
		p.Warn("Project "+p.Prior.Name.String()+" will be erased, with all that it owns", held+erased)
		return
	}
	p.Warn("Project "+p.Prior.Name.String()+" will be deleted", held+" Without `cleanup`, the server refuses while it has any of those or a template,"+
		" so the apply fails unless this plan destroys them first. Its volume snapshots, keys and groups are erased regardless.")
}

func (r *projectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *projectResource) create(ctx context.Context, m *projectModel) error {
	p := &cloudstack.CreateProjectParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.Description.ValueString(), m.DisplayText.ValueString(), m.Name.ValueString()))
	domainID, err := kit.Resolve(ctx, "domain", m.Domain, r.Client.Identity.DomainID, nil)
	if err != nil {
		return err
	}
	admin, domainID, err := r.administrator(ctx, m, domainID)
	if err != nil {
		return err
	}
	if err := r.Client.Identity.CheckProjectDomain(ctx, domainID); err != nil {
		return errs.OnAttribute("domain", err)
	}
	values.SetNonEmpty(domainID, p.SetDomainid)
	values.SetNonEmpty(admin.Account, p.SetAccount)
	if admin.UserID != "" {
		p.SetUserid(admin.UserID)
		p.SetAccountid(admin.AccountID)
	}
	creation, err := r.Client.Identity.CreateProject(ctx, p)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); admin.Account == "" && api.IsRefusal(err, "Unable to find account") {
		return errs.OnAttribute("account", fmt.Errorf("%w. A project needs an account of its own domain to administer it: set `account`", err))
	}
	return kit.AdviseImport("name", err)
}

// administrator returns whom the model names, which may be nobody, and their domain. domainID is the project's, if that is known.
func (r *projectResource) administrator(ctx context.Context, m *projectModel, domainID string) (_ *identity.Member, _ string, err error) {
	admin, argument, in := &identity.Member{Account: m.Account.ValueString()}, "account", domainID
	switch {
	case values.IsSet(m.UserID):
		u, err := r.Client.Identity.User(ctx, m.UserID.ValueString())
		if err != nil {
			return nil, "", errs.OnAttribute("userid", err)
		}
		admin, argument, in = &identity.Member{AccountID: u.Accountid, Account: u.Account, UserID: u.Id, Username: u.Username}, "userid", u.Domainid
	case values.IsSet(m.AccountID):
		a, err := r.Client.Identity.AccountByIDOrKey(ctx, m.AccountID.ValueString())
		if err != nil {
			return nil, "", errs.OnAttribute("accountid", err)
		}
		admin, argument, in = &identity.Member{AccountID: a.Id, Account: a.Name}, "accountid", a.Domainid
	case admin.Account != "":
		in, err = r.Client.Identity.DomainOrOwn(ctx, domainID)
	}
	if domainID != "" && in != domainID || values.IsSet(m.Account) && !strings.EqualFold(admin.Account, m.Account.ValueString()) {
		err = errs.OnAttribute(argument, fmt.Errorf("`%s` means account %q of domain %s, which contradicts `account` or `domain`", argument, admin.Account, in))
	}
	return admin, in, err
}

func (r *projectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *projectResource) read(ctx context.Context, m *projectModel) error {
	project, err := r.Client.Identity.Project(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	if values.IsSet(m.AccountID) {
		// The reply names its administrators, and has no IDs for them.
		if a, err := r.Client.Identity.AccountByIDOrKey(ctx, m.AccountID.ValueString()); err == nil {
			if slices.ContainsFunc(project.Owner, func(owner map[string]string) bool { return owner["account"] == a.Name }) {
				m.Account = values.StringIgnoreCase(m.Account, a.Name)
			} else {
				m.AccountID = types.StringNull()
			}
		} else if !api.IsDefinite(err) && !api.IsNotFound(err) {
			return err
		}
	}
	m.fromAPI(project)
	return nil
}

func (r *projectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *projectResource) update(ctx context.Context, m, plan *projectModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateProjectParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	if edits.Any {
		if err := r.Client.Identity.UpdateProject(ctx, p); err != nil {
			return err
		}
	}
	if isEdited(m.Account, plan.Account) || isEdited(m.AccountID, plan.AccountID) || isEdited(m.UserID, plan.UserID) {
		return r.handOver(ctx, m, plan)
	}
	return nil
}

// handOver demotes the former administrator last, since that may be the caller. The
// server's own swap takes only members, and demotes whichever administrator it finds first.
func (r *projectResource) handOver(ctx context.Context, m, plan *projectModel) error {
	project, err := r.Client.Identity.Project(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	next, _, err := r.administrator(ctx, plan, project.Domainid)
	if err != nil {
		return err
	}
	members, err := r.Client.Identity.ProjectMembers(ctx, project.Id)
	if err != nil {
		return err
	}
	next.Role = identity.ProjectAdmin
	if at := slices.IndexFunc(members, next.Is); at < 0 {
		_, err = r.Client.Identity.AddProjectMember(ctx, project.Id, next)
	} else if members[at].Role != identity.ProjectAdmin {
		err = r.Client.Identity.SetProjectRole(ctx, project.Id, next, identity.ProjectAdmin)
	}
	former := &identity.Member{Account: m.Account.ValueString(), UserID: m.UserID.ValueString()}
	if err == nil && !former.Is(next) && slices.ContainsFunc(members, former.Is) {
		err = r.Client.Identity.SetProjectRole(ctx, project.Id, former, identity.ProjectRegular)
	}
	return err
}

func (r *projectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *projectModel) error {
		return r.Client.Identity.DeleteProject(ctx, m.ID.ValueString(), m.Cleanup.ValueBool())
	})
}
