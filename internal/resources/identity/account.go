package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type accountModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.TimeoutsModel
	login
	keyAccess
	NetworkDomain types.String `tfsdk:"network_domain"`
	Details       types.Map    `tfsdk:"account_details"`
	Name          types.String `tfsdk:"account"`
	Type          types.Int64  `tfsdk:"account_type"`
	RoleID        types.String `tfsdk:"role_id"`
	DomainID      types.String `tfsdk:"domain_id"`
	UserID        types.String `tfsdk:"user_id"`
	State         types.String `tfsdk:"state"`
}

var account = &lifecycle.Definition[accountModel, cloudstack.Account]{
	Name:   "account",
	Schema: accountSchema,
	Arguments: args.Join(loginArguments, args.Table{
		"state":           accountStates.facts(),
		"api_key_access":  keyAccessFacts,
		"network_domain":  {Edit: args.InPlace, Default: types.StringValue("")},
		"account_details": {Edit: args.InPlace},
		"account":         {Edit: args.InPlace, DefaultFrom: "username"},
		"role_id":         {Edit: args.InPlace, Omitted: args.ServerChooses},
		"account_type":    {Edit: args.Decided, Omitted: args.Planned},
		"domain_id":       {Edit: args.FixedParent, Omitted: args.ServerChooses},
	}),
	Commands: kit.Commands{
		Create: []string{"createAccount", "listAccounts"}, Delete: []string{"deleteAccount"},
		Edit: map[string][]string{"updateAccount": {"account", "role_id", "network_domain", "account_details"}, "updateUser": loginFields},
	},
	Timeouts: traits.Timeouts{Delete: erasureTimeout},
	Create:   createAccount,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *accountModel, made *cloudstack.Account) error {
		if access := new(keyAccess).editTo(plan.keyAccess); access != "" {
			p := &cloudstack.UpdateAccountParams{}
			p.SetId(made.Id)
			p.SetApikeyaccess(access)
			if err := o.Client.Identity.UpdateAccount(ctx, p); err != nil {
				return errs.OnAttribute("api_key_access", err)
			}
		}
		return accountStates.apply(ctx, o, made.Id, &made.State, plan.State)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *accountModel) (*cloudstack.Account, error) {
		return o.Client.Identity.Account(ctx, m.ID.ValueString())
	},
	FromAPI:  (*accountModel).fromAPI,
	Complete: completeAccount,
	Update:   updateAccount,
	Delete: func(ctx context.Context, o *kit.Operation, m *accountModel) error {
		return o.Client.Identity.DeleteAccount(ctx, m.ID.ValueString())
	},
	Plan:        planAccount,
	PlanDestroy: planAccountDestroy,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *accountModel) ([]string, error) {
		a, err := o.Client.Identity.Account(ctx, m.ID.ValueString())
		if err != nil {
			return nil, err
		}
		return o.Client.Identity.AccountContents(ctx, a, m.UserID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Account, error) {
		found, err := o.Client.Identity.SearchAccounts(ctx, s)
		// The accounts that the server came with cannot be deleted. Those of its plugins have users without an address, which no configuration describes.
		return slices.DeleteFunc(found, func(a *cloudstack.Account) bool {
			first := identity.FirstUser(a, "")
			return a.Isdefault || first == nil || first.Email == "" || s.DomainID != "" && a.Domainid != s.DomainID
		}), err
	},
	Narrows: listing.WithinDomain,
	Label:   func(a *cloudstack.Account) string { return a.Domain + "/" + a.Name },
}

func accountSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An account: the tenant that owns instances, networks and other objects. This resource also manages its first user." +
			" CloudStack erases everything that an account owns along with it, so destroying one that still owns something needs `force_destroy`.",
		Attributes: loginAttributes("The first user's", map[string]schema.Attribute{
			"account": attrs.OptionalComputed("Name of the account, unique in the domain."),
			"state":   accountStates.attribute("`enabled`; `locked`, which keeps its users out; or `disabled`, which also stops its instances."),
			"role_id": attrs.OptionalComputed("The ID of the role that decides which commands the account may call.", validate.IDOrKey),
			"account_type": attrs.OptionalComputedInt64("0 for an ordinary account, 1 for a root administrator, 2 for a domain administrator."+
				" Without `role_id`, a new account gets the stock role of this type."+
				" With `role_id`, this attribute reports the type of that role.", int64validator.Between(0, 4)),
			"domain_id":      attrs.OptionalComputed("The ID of the domain. Defaults to the caller's.", validate.IDOrKey),
			"api_key_access": keyAccessAttribute("its users'", "the domain's setting `api.key.access`"),
			"network_domain": attrs.OptionalComputed("The DNS suffix of the account's new networks.", dnsSuffix),
			"account_details": attrs.OptionalMap("Details of the account, by name. Only those named here are read, and an import reads none,"+
				" since CloudStack keeps the account's settings and the keys of its object stores in the same place. CloudStack cannot remove a detail.",
				mapvalidator.KeysAre(validate.NotEmpty, validate.FitsParameter), mapvalidator.ValueStringsAre(validate.NotEmpty)),
			"user_id": attrs.Computed("The ID of the first user. If that user is deleted outside Terraform, the next apply creates it again." +
				" An import takes the user that `username` names, or else the oldest."),
		}),
	}
}

var dnsName = regexp.MustCompile(`^(?i)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)

const longestDNSSuffix = 190

var dnsSuffix = validate.String("must be a DNS name", func(name string) error {
	if len(name) > longestDNSSuffix || !dnsName.MatchString(name) {
		return fmt.Errorf("%q is not a DNS name of at most %d characters, such as acme.internal", name, longestDNSSuffix)
	}
	return nil
})

func (m *accountModel) fromAPI(a *cloudstack.Account) {
	m.ID, m.Name = types.StringValue(a.Id), types.StringValue(a.Name)
	m.RoleID, m.DomainID = values.IDOrKey(m.RoleID, a.Roleid), values.IDOrKey(m.DomainID, a.Domainid)
	m.State = values.StringIgnoreCase(m.State, a.State)
	m.NetworkDomain = values.String(m.NetworkDomain, a.Networkdomain)
	declared, details := values.ToMap(m.Details), maps.Clone(a.Accountdetails)
	maps.DeleteFunc(details, func(name, _ string) bool { return declared[name] == "" })
	m.Details = values.Map(m.Details, details)
	user := m.firstUser(a)
	m.UserID = types.StringValue(user.Id)
	m.set(user.Username, user.Email, user.Firstname, user.Lastname, user.Timezone)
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

func planAccountDestroy(ctx context.Context, p *planning.Planner[accountModel]) {
	id := p.Prior.ID.ValueString()
	p.AddError(p.Client.Identity.CheckNotOwnAccount(ctx, id))
	if !p.Prior.Force.ValueBool() {
		return
	}
	a, err := p.Client.Identity.AccountWithTotals(ctx, id)
	held := owns(a, err, func(a *cloudstack.Account) holdings { return holdings{a.Vmtotal, a.Volumetotal, a.Networktotal} })
	p.Warn("Account "+values.Coalesce(p.Prior.Name, p.Prior.Username).String()+" will be erased, with all that it owns", held+erased)
}

func planAccount(ctx context.Context, p *planning.Planner[accountModel]) {
	prior, plan := &p.Prior, &p.Plan
	planAccountRole(p)
	planAccountState(ctx, p)
	refuseWiderRole(ctx, p)
	refuseRemovedDetails(p)
	prior.planKeyAccess(ctx, p.Operation, prior.ID, plan.keyAccess, "updateAccount")
	if !p.Creating && values.IsSet(plan.RoleID) && !prior.RoleID.Equal(plan.RoleID) {
		p.AddError(errs.OnAttribute("role_id", p.Client.Identity.CheckOwnRoleChange(ctx, prior.ID.ValueString(), plan.RoleID.ValueString())))
	}
	switch {
	case p.Creating && p.Config.Name.IsNull():
		plan.Name = plan.Username
	case p.Creating:
	case !planImportedUser(ctx, p) && prior.Username.IsNull():
		p.RequireCommand(ctx, p.Diagnostics, path.Root("username"), "createUser")
		if plan.UserID = types.StringUnknown(); !plan.hasPassword() {
			p.AddError(errs.OnAttribute("password", errors.New("the account's first user is gone, and making it again needs `password` or `password_wo`")))
		}
	default:
		prior.planPassword(ctx, p.Operation, &plan.login, p.Config.PasswordWriteOnly)
	}
	// An edit of the domain is not made.
	traits.AnnounceAccount(p, values.Coalesce(prior.DomainID, plan.DomainID), prior.Name, plan.Name)
}

func refuseRemovedDetails(p *planning.Planner[accountModel]) {
	if !values.IsFullyKnown(p.Plan.Details) || p.Replacing() {
		return
	}
	planned := values.ToMap(p.Plan.Details)
	for _, name := range slices.Sorted(maps.Keys(values.ToMap(p.Prior.Details))) {
		if planned[name] == "" {
			p.AddError(errs.OnAttribute("account_details", fmt.Errorf("CloudStack cannot remove the detail %q from an account."+
				" Put it back, or give it another value", name)))
		}
	}
}

// planImportedUser makes the configured user the first one, if the imported account has that user. The import saw no configuration, and had to guess.
func planImportedUser(ctx context.Context, p *planning.Planner[accountModel]) bool {
	prior, plan := &p.Prior, &p.Plan
	if !p.Imported(ctx) || !values.IsSet(plan.Username) || prior.Username.Equal(plan.Username) {
		return false
	}
	a, err := planning.Current[cloudstack.Account](p)()
	if p.AddError(err) {
		return false
	}
	named := identity.UserNamed(a, plan.Username.ValueString())
	if named != nil {
		plan.UserID = types.StringValue(named.Id)
		if values.IsEmpty(p.Config.Timezone) {
			plan.Timezone = values.String(p.Config.Timezone, named.Timezone)
		}
	}
	return named != nil
}

// planAccountRole lets the role decide the type, as the server does.
func planAccountRole(p *planning.Planner[accountModel]) {
	prior, plan := &p.Prior, &p.Plan
	switch {
	case p.Creating && values.IsEmpty(p.Config.RoleID) && p.Config.Type.IsNull():
		p.AddError(errs.OnAttribute("role_id", errors.New("`role_id` or `account_type` must be set to create an account")))
	case p.Creating:
	case values.IsEmpty(p.Config.RoleID) && values.IsKnown(plan.Type) && !prior.Type.Equal(plan.Type):
		p.AddError(errs.OnAttribute("account_type", fmt.Errorf("the account has type %s, which comes from its role. To change the type, set `role_id`", prior.Type)))
	case p.Config.Type.IsNull() && values.HasChange(prior.RoleID, plan.RoleID):
		plan.Type = types.Int64Unknown()
	case values.IsKnown(plan.Type) && !values.HasChange(prior.RoleID, plan.RoleID):
		plan.Type = prior.Type
	}
}

// The values of account_type that a role can widen.
const (
	ordinaryAccount = 0
	rootAccount     = 1
)

// refuseWiderRole judges only an edit, since 0.6.0 let the two arguments disagree.
func refuseWiderRole(ctx context.Context, p *planning.Planner[accountModel]) {
	config, prior := &p.Config, &p.Prior
	if !values.IsKnown(config.Type) || !values.IsSet(config.RoleID) || !p.Creating && !values.HasChange(prior.RoleID, p.Plan.RoleID) {
		return
	}
	// The apply reports a role that cannot be read.
	role, err := p.Client.Identity.Role(ctx, config.RoleID.ValueString())
	if written := config.Type.ValueInt64(); err == nil && (role.Type == "Admin" && written != rootAccount || role.Type != "User" && written == ordinaryAccount) {
		p.AddError(errs.OnAttribute("account_type", fmt.Errorf("the role %q is of the type %s, and would give more rights than `account_type = %d` says."+
			" Choose another role, or omit `account_type`", role.Name, role.Type, written)))
	}
}

func createAccount(ctx context.Context, o *kit.Operation, m *accountModel) (*api.Creation[cloudstack.Account], error) {
	domainID, err := o.Client.Identity.DomainOrOwn(ctx, m.DomainID.ValueString())
	if err != nil {
		return nil, err
	}
	p := &cloudstack.CreateAccountParams{}
	m.describe(o, p)
	p.SetAccount(cmp.Or(m.Name.ValueString(), m.Username.ValueString()))
	values.SetNonEmpty(domainID, p.SetDomainid)
	values.SetString(m.RoleID, p.SetRoleid)
	values.SetInt(m.Type, p.SetAccounttype)
	values.SetString(m.NetworkDomain, p.SetNetworkdomain)
	p.SetAccountdetails(values.ToMap(m.Details))
	creation, userID, err := o.Client.Identity.CreateAccount(ctx, p)
	if err == nil {
		m.UserID = types.StringValue(userID)
	}
	return creation, lifecycle.AdviseImport("account", err)
}

func completeAccount(ctx context.Context, o *kit.Operation, m *accountModel, a *cloudstack.Account) error {
	// It is read here and not from a create's reply, which tells a domain administrator what no listing does.
	m.readKeyAccess(a.Apikeyaccess)
	if values.IsSet(m.RoleID) && !api.IsID(m.RoleID.ValueString()) {
		// Only the server can say which role a number means.
		if role, err := o.Client.Identity.Role(ctx, m.RoleID.ValueString()); err == nil && role.ID != a.Roleid {
			m.RoleID = types.StringValue(a.Roleid)
		}
	}
	// An apply spares a configured type that the role has overruled. That is no fault, and the next refresh reports the real one.
	if applying := !o.Config.Raw.IsNull(); !applying || !values.IsKnown(m.Type) {
		m.Type = types.Int64Value(int64(a.Accounttype))
	}
	return nil
}

func updateAccount(ctx context.Context, o *kit.Operation, m, plan *accountModel) error {
	a, err := o.Client.Identity.Account(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	// Only the plan may change the state. The account may have been shut out since that was made.
	planned := plan.State
	if strings.EqualFold(m.State.ValueString(), planned.ValueString()) {
		planned = types.StringNull()
	}
	return accountStates.around(ctx, o, a.Id, a.State, planned, func() error { return editAccount(ctx, o, a, m, plan) })
}

func editAccount(ctx context.Context, o *kit.Operation, a *cloudstack.Account, m, plan *accountModel) error {
	edit := loginEditOf(ctx, o)
	defer edit.finish(ctx, o, &m.login)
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
	edits.String(m.NetworkDomain, plan.NetworkDomain, p.SetNetworkdomain)
	edits.String(types.StringNull(), types.StringValue(m.editTo(plan.keyAccess)), p.SetApikeyaccess)
	if values.HasChange(m.Details, plan.Details) {
		edits.Any = true
		p.SetAccountdetails(values.ToMap(plan.Details))
		// The server fails an update that sets no column of the account itself.
		p.SetNewname(cmp.Or(plan.Name.ValueString(), a.Name))
	}
	if edits.Any {
		if err := o.Client.Identity.UpdateAccount(ctx, p); err != nil {
			return err
		}
		m.RoleID, m.Type, m.Details = plan.RoleID, types.Int64Null(), plan.Details
	}
	if values.IsSet(plan.UserID) && !m.UserID.Equal(plan.UserID) {
		m.UserID = plan.UserID
		user := m.firstUser(a)
		m.set(user.Username, user.Email, user.Firstname, user.Lastname, user.Timezone)
	}
	if user := m.firstUser(a); user.Id != "" {
		return edit.apply(ctx, o.Client, user.Id, &m.login, &plan.login)
	}
	in := api.Owner{Account: cmp.Or(plan.Name.ValueString(), a.Name), DomainID: a.Domainid}
	creation, err := createLogin(ctx, o, in, &plan.login)
	_, err = lifecycle.WaitForCreate(ctx, &m.UserID, creation, err)
	return err
}
