package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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

type userModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	login
	keyAccess
	Mandate2FA types.Bool   `tfsdk:"mandate_2fa"`
	Account    types.String `tfsdk:"account"`
	DomainID   types.String `tfsdk:"domain_id"`
	State      types.String `tfsdk:"state"`
}

var user = &lifecycle.Definition[userModel, cloudstack.User]{
	Name:   "user",
	Schema: userSchema,
	Arguments: args.Join(loginArguments, args.Table{
		"state":          userStates.facts(),
		"api_key_access": keyAccessFacts,
		"mandate_2fa":    {Edit: args.InPlace, Omitted: args.ServerChooses},
		"account":        {Edit: args.InPlace, Omitted: args.Planned},
		"domain_id":      {Edit: args.FixedParent, Omitted: args.ServerChooses},
	}),
	Commands: kit.Commands{
		Create: []string{"createUser", "listUsers"}, Delete: []string{"deleteUser"},
		With: map[string][]string{"updateUser": {"mandate_2fa"}},
		Edit: map[string][]string{"updateUser": append([]string{"mandate_2fa"}, loginFields...)},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *userModel) (*api.Creation[cloudstack.User], error) {
		domainID, err := o.Client.Identity.DomainOrOwn(ctx, m.DomainID.ValueString())
		if err != nil {
			return nil, err
		}
		return createLogin(ctx, o, api.Owner{Account: m.Account.ValueString(), DomainID: domainID}, &m.login)
	},
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *userModel, made *cloudstack.User) error {
		if err := secureUser(ctx, o, made.Id, &userModel{}, plan); err != nil {
			return err
		}
		return userStates.apply(ctx, o, made.Id, &made.State, plan.State)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *userModel) (*cloudstack.User, error) {
		return o.Client.Identity.User(ctx, m.ID.ValueString())
	},
	FromAPI: (*userModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *userModel) error {
		return userStates.around(ctx, o, m.ID.ValueString(), m.State.ValueString(), plan.State, func() error { return editUser(ctx, o, m, plan) })
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *userModel) error {
		return o.Client.Identity.DeleteUser(ctx, m.ID.ValueString())
	},
	Plan: planUser,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.User, error) {
		found, err := searchUsers(ctx, o, s)
		// The users that the server came with cannot be deleted, and those of its plugins have no address.
		return slices.DeleteFunc(found, func(u *cloudstack.User) bool { return u.Isdefault || u.Email == "" }), err
	},
	Narrows: listing.WithinAccount,
	Label:   func(u *cloudstack.User) string { return u.Username },
}

// searchUsers finds an ID in any account, as an import does.
func searchUsers(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.User, error) {
	s.AllAccounts = s.AllAccounts || s.ID != ""
	return o.Client.Identity.SearchUsers(ctx, s)
}

func userSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A user: a login within an account. Objects that a user creates belong to the account, and stay when the user is deleted.",
		Attributes: loginAttributes("The user's", map[string]schema.Attribute{
			"account": attrs.WithPlanModifiers(attrs.OptionalComputed("The name of the account, which a new user needs."+
				" Naming another moves the user there, with its keys, which with the stock roles only a root administrator may do."+
				" A moved user who has a second factor must set it up again."), modify.IgnoreCase),
			"state":          userStates.attribute("`enabled`, or `disabled`, which keeps the user from signing in and from using API keys."),
			"api_key_access": keyAccessAttribute("the user's", "the account"),
			"mandate_2fa": attrs.OptionalComputedBool("Whether the user must sign in with a second factor, which needs the setting `enable.user.2fa`." +
				" It is also true of a user who has set one up unasked. This resource cannot turn it off. API keys need no second factor."),
			"domain_id": attrs.OptionalComputed("The ID of the account's domain. Defaults to the caller's.", validate.ID),
		}),
	}
}

func (m *userModel) fromAPI(u *cloudstack.User) {
	m.ID, m.Account, m.DomainID = types.StringValue(u.Id), values.StringIgnoreCase(m.Account, u.Account), types.StringValue(u.Domainid)
	m.State = values.StringIgnoreCase(m.State, u.State)
	m.set(u.Username, u.Email, u.Firstname, u.Lastname, u.Timezone)
	m.readKeyAccess(u.Apikeyaccess)
	m.Mandate2FA = types.BoolValue(u.Is2faenabled)
}

func planUser(ctx context.Context, p *planning.Planner[userModel]) {
	prior, plan := &p.Prior, &p.Plan
	userStates.plan(ctx, p.Operation, prior.ID, prior.State, plan.State)
	prior.planKeyAccess(ctx, p.Operation, prior.ID, plan.keyAccess, "updateUser")
	if prior.Mandate2FA.ValueBool() && plan.Mandate2FA.Equal(types.BoolValue(false)) {
		p.AddError(errs.OnAttribute("mandate_2fa", errors.New("the user has a second factor or must set one up, and an update cannot take that back."+
			" Omit the argument, or disable two-factor authentication for the user in CloudStack first")))
	}
	if p.Creating {
		if values.IsEmpty(p.Config.Account) {
			p.AddError(errs.OnAttribute("account", errors.New("`account` must be set to create a user")))
		}
		return
	}
	prior.planPassword(ctx, p.Operation, &plan.login, p.Config.PasswordWriteOnly)
	// A renamed account needs no move.
	current := planning.Current[cloudstack.User](p).Named(func(u *cloudstack.User) api.Named {
		return api.Named{ID: traits.AccountKey(u.Domainid, u.Account), Name: u.Account}
	})
	if values.IsSet(plan.DomainID) && !plan.DomainID.Equal(prior.DomainID) && values.HasChange(prior.Account, plan.Account) {
		p.AddError(errs.OnAttribute("domain_id", fmt.Errorf("the server moves a user only within its domain, so it would join the account %s of domain %s."+
			" To have the user in another domain, taint it", plan.Account, prior.DomainID.ValueString())))
	}
	if named := plan.Account; values.IsSet(named) && p.ReferenceChanged(prior.Account, &named, current) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("account"), "moveUser")
	}
}

func createLogin(ctx context.Context, o *kit.Operation, in api.Owner, l *login) (*api.Creation[cloudstack.User], error) {
	p := &cloudstack.CreateUserParams{}
	l.describe(o, p)
	p.SetAccount(in.Account)
	values.SetNonEmpty(in.DomainID, p.SetDomainid)
	creation, err := o.Client.Identity.CreateUser(ctx, p)
	return creation, lifecycle.AdviseImport("username", err)
}

func editUser(ctx context.Context, o *kit.Operation, m, plan *userModel) error {
	edit := loginEditOf(ctx, o)
	if err := edit.apply(ctx, o.Client, m.ID.ValueString(), &m.login, &plan.login); err != nil {
		return err
	}
	edit.finish(ctx, o, &m.login)
	if err := secureUser(ctx, o, m.ID.ValueString(), m, plan); err != nil {
		return err
	}
	return errs.OnAttribute("account", moveUser(ctx, o, m, plan))
}

// secureUser sends what the server takes only in an update.
func secureUser(ctx context.Context, o *kit.Operation, id string, prior, plan *userModel) error {
	p := &cloudstack.UpdateUserParams{}
	p.SetId(id)
	access, mandates := prior.editTo(plan.keyAccess), plan.Mandate2FA.ValueBool() && !prior.Mandate2FA.ValueBool()
	if access == "" && !mandates {
		return nil
	}
	if values.SetNonEmpty(access, p.SetApikeyaccess); mandates {
		p.SetMandate2fa(true)
	}
	return o.Client.Identity.UpdateUser(ctx, p)
}

// moveUser asks the server first, since the account may only have been renamed.
func moveUser(ctx context.Context, o *kit.Operation, m, plan *userModel) error {
	if !values.IsSet(plan.Account) || m.Account.Equal(plan.Account) {
		return nil
	}
	u, err := o.Client.Identity.User(ctx, m.ID.ValueString())
	if err != nil || strings.EqualFold(u.Account, plan.Account.ValueString()) {
		return err
	}
	if _, err := accountNamed(ctx, o.Client, u.Domainid, plan.Account.ValueString()); err != nil {
		return err
	}
	return moveSecurely(ctx, o, u, plan.Account.ValueString())
}

// moveSecurely makes up for the server, which moves a copy of the user that has neither its access by keys nor its second factor.
// A user whom those restrict is disabled until they are back.
func moveSecurely(ctx context.Context, o *kit.Operation, u *cloudstack.User, account string) error {
	var held userModel
	held.fromAPI(u)
	restricted := u.Is2faenabled || strings.EqualFold(u.Apikeyaccess, identity.Disabled)
	pauses := restricted && u.State == identity.Enabled && o.Client.Identity.CheckNotCaller(ctx, u.Id) == nil
	if pauses {
		o.Owe(ctx, "state", identity.Enabled)
		if err := o.Client.Identity.SetUserState(ctx, u.Id, identity.Disabled); err != nil {
			return err
		}
	}
	if err := o.Client.Identity.MoveUser(ctx, u.Id, account); err != nil {
		return err
	}
	if err := secureUser(ctx, o, u.Id, &userModel{}, &held); err != nil || !pauses {
		return err
	}
	return o.Client.Identity.SetUserState(ctx, u.Id, identity.Enabled)
}
