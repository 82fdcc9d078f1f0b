package identity

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

type userResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*userResource)(nil)
	_ resource.ResourceWithModifyPlan = (*userResource)(nil)
)

// NewUser returns the cloudstack_user resource.
func NewUser() resource.Resource {
	return &userResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "user"}}}
}

type userModel struct {
	kit.TimeoutsModel
	login
	ID       types.String `tfsdk:"id"`
	Account  types.String `tfsdk:"account"`
	DomainID types.String `tfsdk:"domain_id"`
}

func (r *userResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A login within an account. No edit replaces it. What it makes belongs to the account, and outlives it.",
		Attributes: loginAttributes("The user's", map[string]schema.Attribute{
			"id": attrs.ID(),
			"account": attrs.WithPlanModifiers(attrs.OptionalComputed("The name of the account, which a new user needs."+
				" Naming another moves the user there, with its keys, which of the stock roles only a root administrator may do."), modify.IgnoreCase),
			"domain_id": attrs.OptionalComputed("The ID of the account's domain. Defaults to the caller's."+kit.Fixed, validate.ID),
		}),
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *userModel) fromAPI(u *cloudstack.User) {
	m.ID, m.Account, m.DomainID = types.StringValue(u.Id), values.StringIgnoreCase(m.Account, u.Account), types.StringValue(u.Domainid)
	m.set(u.Username, u.Email, u.Firstname, u.Lastname)
}

func (r *userResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[userModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	p.RequireSecret("password", p.Config.Password, p.Config.PasswordWriteOnly)
	if p.Creating && values.IsEmpty(p.Config.Account) {
		p.AddError(errs.OnAttribute("account", errors.New("`account` must be set to create a user")))
	}
	kit.KeepFixed(&resp.Diagnostics, "domain_id", p.Prior.DomainID, &p.Plan.DomainID)
	if !p.Creating {
		p.Prior.planPassword(ctx, r.Provider, &p.Plan.login, p.Config.PasswordWriteOnly, resp)
	}
	// A renamed account needs no move.
	current := kit.FindOnceByID(ctx, r.Client.Identity.User, p.Prior.ID).Field(func(u *cloudstack.User) (string, string) { return u.Accountid, u.Account })
	if named := p.Plan.Account; values.IsSet(named) && p.ReferenceChanged(p.Prior.Account, &named, current) {
		p.RequireCommand(ctx, &resp.Diagnostics, path.Root("account"), "moveUser")
	}
	p.Save(ctx)
}

func (r *userResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "password_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userModel) error {
		domainID, err := r.Client.Identity.DomainOrOwn(ctx, m.DomainID.ValueString())
		if err != nil {
			return err
		}
		return createUser(ctx, r.Client, &m.ID, api.Owner{Account: m.Account.ValueString(), DomainID: domainID}, &m.login, writeOnly)
	}, r.read)
}

func createUser(ctx context.Context, client *service.Client, id *types.String, in api.Owner, l *login, writeOnly types.String) error {
	p := &cloudstack.CreateUserParams{}
	l.describe(p, writeOnly)
	p.SetAccount(in.Account)
	values.SetNonEmpty(in.DomainID, p.SetDomainid)
	creation, err := client.Identity.CreateUser(ctx, p)
	_, err = kit.WaitForCreate(ctx, id, creation, err)
	return kit.AdviseImport("username", err)
}

func (r *userResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *userResource) read(ctx context.Context, m *userModel) error {
	held, err := r.Client.Identity.User(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *userResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	edit := loginEditOf(ctx, req, &resp.Diagnostics)
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *userModel) error {
		if err := edit.apply(ctx, r.Client, m.ID.ValueString(), &m.login, &plan.login); err != nil {
			return err
		}
		edit.finish(ctx, &m.login, resp)
		return errs.OnAttribute("account", r.move(ctx, m, plan))
	}, r.read)
}

// move asks the server first, since the account may only have been renamed.
func (r *userResource) move(ctx context.Context, m, plan *userModel) error {
	if !values.IsSet(plan.Account) || m.Account.Equal(plan.Account) {
		return nil
	}
	u, err := r.Client.Identity.User(ctx, m.ID.ValueString())
	if err != nil || strings.EqualFold(u.Account, plan.Account.ValueString()) {
		return err
	}
	if _, err := accountNamed(ctx, r.Client, u.Domainid, plan.Account.ValueString()); err != nil {
		return err
	}
	return r.Client.Identity.MoveUser(ctx, u.Id, plan.Account.ValueString())
}

func (r *userResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userModel) error {
		return r.Client.Identity.DeleteUser(ctx, m.ID.ValueString())
	})
}
