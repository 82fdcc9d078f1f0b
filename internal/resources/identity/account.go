package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type accountResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*accountResource)(nil)
	_ resource.ResourceWithModifyPlan = (*accountResource)(nil)
)

// NewAccount returns the cloudstack_account resource.
func NewAccount() resource.Resource {
	return &accountResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "account"}}}
}

type accountModel struct {
	kit.TimeoutsModel
	login
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"account"`
	Type     types.Int64  `tfsdk:"account_type"`
	RoleID   types.String `tfsdk:"role_id"`
	DomainID types.String `tfsdk:"domain_id"`
	UserID   types.String `tfsdk:"user_id"`
}

func (r *accountResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An account, with its first user. No edit replaces it. **Destroying it erases all that it owns**," +
			" whether or not that is in state, and the plan counts that in a warning.",
		Attributes: loginAttributes("The first user's", map[string]schema.Attribute{
			"id":      attrs.ID(),
			"account": attrs.OptionalComputed("The name, unique in the domain. Defaults to the first `username`."),
			"role_id": attrs.OptionalComputed("The ID of the role that decides which commands the account may call.", validate.IDOrKey),
			"account_type": attrs.OptionalComputedInt64("0 for an ordinary account, 1 for a root administrator, 2 for a domain administrator."+
				" It picks a new account's role if `role_id` is omitted, and otherwise reports the type that the role gives.", int64validator.Between(0, 4)),
			"domain_id": attrs.OptionalComputed("The ID of the domain. Defaults to the caller's."+kit.Fixed, validate.IDOrKey),
			"user_id": attrs.Computed("The ID of the first user. If that is deleted elsewhere, the next apply makes it again." +
				" An import takes the user that `username` names, or else the oldest."),
		}),
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *accountModel) fromAPI(a *cloudstack.Account) {
	m.ID, m.Name, m.Type = types.StringValue(a.Id), types.StringValue(a.Name), types.Int64Value(int64(a.Accounttype))
	m.RoleID, m.DomainID = values.IDOrKey(m.RoleID, a.Roleid), values.IDOrKey(m.DomainID, a.Domainid)
	user := m.firstUser(a)
	m.UserID = types.StringValue(user.Id)
	m.set(user.Username, user.Email, user.Firstname, user.Lastname)
}

// firstUser is empty if that user is gone. An ID of "" records that, so that no other is taken for it later.
func (m *accountModel) firstUser(a *cloudstack.Account) cloudstack.AccountUser {
	if at := slices.IndexFunc(a.User, func(u cloudstack.AccountUser) bool { return u.Id == m.UserID.ValueString() }); at >= 0 {
		return a.User[at]
	}
	if first := identity.FirstUser(a, m.Username.ValueString()); first != nil && !values.IsKnown(m.UserID) {
		return *first
	}
	return cloudstack.AccountUser{}
}

func accountNamed(ctx context.Context, client *service.Client, domainID, name string) (*cloudstack.Account, error) {
	a, err := client.Identity.AccountNamed(ctx, domainID, name)
	if a == nil && err == nil {
		err = fmt.Errorf("domain %s has no account named %q", domainID, name)
	}
	return a, err
}

func (r *accountResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[accountModel](ctx, r.Provider, req, resp); p != nil {
		p.AddError(r.Client.Identity.CheckNotOwnAccount(ctx, p.Prior.ID.ValueString()))
		p.Warn("Account "+values.Coalesce(p.Prior.Name, p.Prior.Username).String()+" will be erased, with all that it owns",
			owns(kit.FindOnceByID(ctx, r.Client.Identity.Account, p.Prior.ID), func(a *cloudstack.Account) holdings { return holdings{a.Vmtotal, a.Volumetotal, a.Networktotal} })+erased)
	}
	p := kit.NewPlanner[accountModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	p.RequireSecret("password", p.Config.Password, p.Config.PasswordWriteOnly)
	r.planRole(p)
	kit.KeepFixed(&resp.Diagnostics, "domain_id", prior.DomainID, &plan.DomainID)
	p.Renames(prior.ID.ValueString(), prior.Name, plan.Name)
	p.Renames(kit.AccountKey(prior.DomainID.ValueString(), prior.Name.ValueString()), prior.Name, plan.Name)
	switch {
	case p.Creating && p.Config.Name.IsNull():
		plan.Name = plan.Username
	case p.Creating:
	case !r.planImportedUser(ctx, p) && prior.Username.IsNull():
		p.RequireCommand(ctx, &resp.Diagnostics, path.Root("username"), "createUser")
		if plan.UserID = types.StringUnknown(); !plan.hasPassword() {
			p.AddError(errs.OnAttribute("password", errors.New("the account's first user is gone, and making it again needs `password` or `password_wo`")))
		}
	default:
		prior.planPassword(ctx, r.Provider, &plan.login, p.Config.PasswordWriteOnly, resp)
	}
	p.Save(ctx)
}

// planImportedUser takes the configured user for the first, if an imported account has it. The import saw no configuration, and had to guess.
func (r *accountResource) planImportedUser(ctx context.Context, p *kit.Planner[accountModel]) bool {
	prior, plan := &p.Prior, &p.Plan
	if !p.Imported(ctx) || !values.IsSet(plan.Username) || prior.Username.Equal(plan.Username) {
		return false
	}
	a, err := r.Client.Identity.Account(ctx, prior.ID.ValueString())
	if p.AddError(err) {
		return false
	}
	named := identity.UserNamed(a, plan.Username.ValueString())
	if named != nil {
		plan.UserID = types.StringValue(named.Id)
	}
	return named != nil
}

// planRole lets the role decide the type, as the server does.
func (r *accountResource) planRole(p *kit.Planner[accountModel]) {
	prior, plan := &p.Prior, &p.Plan
	switch {
	case p.Creating && values.IsEmpty(p.Config.RoleID) && p.Config.Type.IsNull():
		p.AddError(errs.OnAttribute("role_id", errors.New("`role_id` or `account_type` must be set to create an account")))
	case p.Creating:
	case values.IsEmpty(p.Config.RoleID) && values.IsKnown(plan.Type) && !prior.Type.Equal(plan.Type):
		p.AddError(errs.OnAttribute("account_type", fmt.Errorf("the account has type %s, which only another role changes: set `role_id`", prior.Type)))
	case p.Config.Type.IsNull() && values.HasChange(prior.RoleID, plan.RoleID):
		plan.Type = types.Int64Unknown()
	case values.IsKnown(plan.Type) && !values.HasChange(prior.RoleID, plan.RoleID):
		plan.Type = prior.Type
	}
}

func (r *accountResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "password_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *accountModel) error { return r.create(ctx, m, writeOnly) }, r.readBack)
}

func (r *accountResource) create(ctx context.Context, m *accountModel, writeOnly types.String) error {
	domainID, err := r.Client.Identity.DomainOrOwn(ctx, m.DomainID.ValueString())
	if err != nil {
		return err
	}
	p := &cloudstack.CreateAccountParams{}
	m.describe(p, writeOnly)
	p.SetAccount(cmp.Or(m.Name.ValueString(), m.Username.ValueString()))
	values.SetNonEmpty(domainID, p.SetDomainid)
	values.SetString(m.RoleID, p.SetRoleid)
	values.SetInt(m.Type, p.SetAccounttype)
	creation, userID, err := r.Client.Identity.CreateAccount(ctx, p)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); err == nil {
		m.UserID = types.StringValue(userID)
	}
	return kit.AdviseImport("account", err)
}

func (r *accountResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *accountResource) read(ctx context.Context, m *accountModel) error {
	a, err := r.Client.Identity.Account(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	if values.IsSet(m.RoleID) && !api.IsID(m.RoleID.ValueString()) {
		// Only the server can say which role a number means.
		if role, err := r.Client.Identity.Role(ctx, m.RoleID.ValueString()); err == nil && role.ID != a.Roleid {
			m.RoleID = types.StringNull()
		}
	}
	m.fromAPI(a)
	return nil
}

// readBack spares a configured type that the role has overruled. That is no fault, and the next refresh reports the real one.
func (r *accountResource) readBack(ctx context.Context, m *accountModel) error {
	planned := m.Type
	err := r.read(ctx, m)
	m.Type = values.Coalesce(planned, m.Type)
	return err
}

func (r *accountResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	edit := loginEditOf(ctx, req, &resp.Diagnostics)
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *accountModel) error {
		err := r.update(ctx, m, plan, edit)
		edit.finish(ctx, &m.login, resp)
		return err
	}, r.readBack)
}

func (r *accountResource) update(ctx context.Context, m, plan *accountModel, edit loginEdit) error {
	a, err := r.Client.Identity.Account(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	var edits values.Changes
	p := &cloudstack.UpdateAccountParams{}
	p.SetId(a.Id)
	p.SetDomainid(a.Domainid)
	if values.IsSet(plan.Name) {
		edits.String(types.StringValue(a.Name), plan.Name, p.SetNewname)
	}
	if values.IsSet(plan.RoleID) {
		edits.String(m.RoleID, plan.RoleID, p.SetRoleid)
	}
	if edits.Any {
		if err := r.Client.Identity.UpdateAccount(ctx, p); err != nil {
			return err
		}
		m.RoleID, m.Type = plan.RoleID, types.Int64Null()
	}
	if values.IsSet(plan.UserID) && !m.UserID.Equal(plan.UserID) {
		m.UserID = plan.UserID
		user := m.firstUser(a)
		m.set(user.Username, user.Email, user.Firstname, user.Lastname)
	}
	if user := m.firstUser(a); user.Id != "" {
		return edit.apply(ctx, r.Client, user.Id, &m.login, &plan.login)
	}
	in := api.Owner{Account: cmp.Or(plan.Name.ValueString(), a.Name), DomainID: a.Domainid}
	return createUser(ctx, r.Client, &m.UserID, in, &plan.login, edit.writeOnly)
}

func (r *accountResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *accountModel) error {
		return r.Client.Identity.DeleteAccount(ctx, m.ID.ValueString())
	})
}
