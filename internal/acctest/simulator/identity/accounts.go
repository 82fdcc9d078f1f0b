package identity

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const systemAccount = "system"

// typesOfAccounts holds the type of role for each value of accounttype.
var typesOfAccounts = []string{userRole, adminRole, domainAdminRole, resourceAdminRole}

func accountPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "listAccounts", Params: cloud.PageParams + "id:account name domainid:domain isrecursive:bool listall:bool details:list", Run: listAccounts},
			{Name: "createAccount", AnyAdmin: true, Run: createAccount,
				Params: newUserParams + "account accountid accounttype:int roleid:role networkdomain accountdetails:map"},
			{Name: "updateAccount", AnyAdmin: true, Run: updateAccount,
				Params: keyAccessParam + "id:account domainid:domain newname roleid:role networkdomain accountdetails:map"},
			{Name: "deleteAccount", AnyAdmin: true, TakesRemoved: true, Class: "account.DeleteAccountCmd", Params: "id:account!", Run: deleteAccount},
		},
		Replies: cloud.Replies{"listAccounts": reflect.TypeFor[accountReply]()},
		Stock:   stockAccounts,
	}
}

func addAccount(c *cloud.Cloud, a *cloud.Account, role *cloud.Role, first *cloud.User) *cloud.Account {
	a.Owner, first.Owner = a, cloud.Accounts.Insert(c, a)
	a.User = cloud.Users.Insert(c, first)
	if first.Keys.APIKey != "" && c.Knows(manyPairs) {
		keepPair(c, first, first.Name)
	}
	giveRole(a, role)
	return a
}

func giveRole(a *cloud.Account, role *cloud.Role) {
	a.Role, a.Admin, a.DomainAdmin = role, role.Type == adminRole, role.Type == domainAdminRole || role.Type == resourceAdminRole
}

// accountFields are in the replies for an account and for its users.
type accountFields struct {
	AccountType int    `json:"accounttype"`
	RoleID      string `json:"roleid"`
	RoleName    string `json:"rolename"`
	RoleType    string `json:"roletype"`
	DomainID    string `json:"domainid"`
	Domain      string `json:"domain"`
	State       string `json:"state"`
}

func fieldsOf(a *cloud.Account) accountFields {
	return accountFields{slices.Index(typesOfAccounts, a.Role.Type), a.Role.ID, a.Role.Name, a.Role.Type, a.Domain.ID, a.Domain.Name, cmp.Or(a.State, "enabled")}
}

type accountReply struct {
	cloud.IdentityReply
	accountFields
	ownedTotals
	Default bool        `json:"isdefault"`
	Created string      `json:"created"`
	Users   []userReply `json:"user"`

	NetworkDomain string            `json:"networkdomain,omitempty"`
	Details       map[string]string `json:"accountdetails,omitempty"`
	KeyAccess     *cloud.KeyAccess  `json:"apikeyaccess,omitempty"`
}

func isDefault(a *cloud.Account) bool { return a.Domain.Parent == nil && a.Name == AdminAccount }

func describeAccount(r *cloud.Request, a *cloud.Account, full bool) accountReply {
	users := cloud.Users.Where(r, func(u *cloud.User) bool { return u.Owner == a })
	return accountReply{
		a.Identity(), fieldsOf(a), totalsOwnedBy(r, a), isDefault(a), cloud.Stamp(a.Created), cloud.Each(users, describeUser),
		a.NetworkDomain, a.Details, shownKeyAccess(r, full, a.KeyAccess),
	}
}

func listAccounts(r *cloud.Request) (cloud.Body, error) {
	if a := cloud.Arg[*cloud.Account](r, "id"); a != nil && (a.Removed || a.Name == systemAccount) {
		return nil, cloud.Invalid("Unable to find account by id %d", a.Number)
	}
	if err := cmp.Or(checkListedDomain(r, "domainid"), r.CheckAccess()); err != nil {
		return nil, err
	}
	named := cloud.Arg[*cloud.Domain](r, "domainid")
	return cloud.Listing[*cloud.Account, accountReply]{
		Key: "account", Rows: cloud.Accounts.All(r), Reply: func(a *cloud.Account) accountReply { return describeAccount(r, a, r.Caller.Admin) },
		Keep: func(a *cloud.Account) bool {
			switch {
			case r.Has("id"):
				return true
			case r.Caller.AnyAdmin() && r.Flag("listall"):
				// Unlike in other lists, this includes the subdomains of a named domain.
				return cmp.Or(named, r.Caller.Domain).Contains(a.Domain)
			case r.Caller.AnyAdmin() && named != nil:
				return r.ListsDomain(a.Domain)
			}
			return a == r.Caller
		},
	}.Answer(r)
}

func checkGrant(r *cloud.Request, in *cloud.Domain, role *cloud.Role) error {
	switch {
	case role.Type == adminRole && !r.Caller.Admin:
		return cloud.Denied("Account %s can not create an account with access to more privileges they have themself.", r.Caller.Name)
	case role.Type == adminRole && in != r.Root:
		return cloud.Invalid("Invalid account type 1 given for an account in domain %d; unable to create user of admin role type in non-ROOT domain.", in.Number)
	}
	return nil
}

func createAccount(r *cloud.Request) (cloud.Body, error) {
	role := cloud.Arg[*cloud.Role](r, "roleid")
	if kind := r.IntegerOr("accounttype", -1); role == nil && kind >= 0 && kind < len(typesOfAccounts) {
		role = Roles.First(r, func(role *cloud.Role) bool { return role.Type == typesOfAccounts[kind] })
	}
	if role == nil {
		return nil, cloud.APIError(cloud.CodeInvalid, "Neither account type and role ID are not provided")
	}
	a := &cloud.Account{
		Record:        cloud.Record{ID: r.Text("accountid"), Name: cmp.Or(r.Text("account"), r.Text("username"))},
		Domain:        cmp.Or(cloud.Arg[*cloud.Domain](r, "domainid"), r.Root),
		NetworkDomain: r.Text("networkdomain"), Details: r.FirstEntry("accountdetails"),
	}
	first, err := newUser(r, a.Domain)
	if err := cmp.Or(err, checkGrant(r, a.Domain, role), r.CheckUnusedID("accountid")); err != nil {
		return nil, err
	}
	if r.AccountNamed(a.Domain, a.Name) != nil {
		return nil, cloud.Invalid("The specified account: %s already exists", a.Name)
	}
	return cloud.Wrap("account", describeAccount(r, addAccount(r.Cloud, a, role, first), true))
}

func updateAccount(r *cloud.Request) (cloud.Body, error) {
	a, role := cloud.Arg[*cloud.Account](r, "id"), cloud.Arg[*cloud.Role](r, "roleid")
	if a == nil {
		return nil, cloud.Invalid("Unable to find account")
	}
	// The server looks for a namesake in the domain that the request names, and so in none without one.
	if twin := r.AccountNamed(cloud.Arg[*cloud.Domain](r, "domainid"), r.Text("newname")); twin != nil && twin != a {
		return nil, cloud.Invalid("There already exists an account with the name:%s in the domain:%d with existing account id:%d",
			twin.Name, twin.Domain.Number, twin.Number)
	}
	if !r.HasAny("newname", "roleid", "networkdomain", "apikeyaccess") {
		return nil, cloud.Uncaught("Unable to update account %s", a.Name)
	}
	if err := setKeyAccess(r, &a.KeyAccess); err != nil {
		return nil, err
	}
	if role != nil {
		if err := checkGrant(r, a.Domain, role); err != nil {
			return nil, err
		}
		giveRole(a, role)
	}
	r.SetText("newname", &a.Name)
	r.SetText("networkdomain", &a.NetworkDomain)
	// Details are added and overwritten, and never removed.
	details := map[string]string{}
	maps.Copy(details, a.Details)
	maps.Copy(details, r.FirstEntry("accountdetails"))
	a.Details = details
	return cloud.Wrap("account", describeAccount(r, a, false))
}

func deleteAccount(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*cloud.Account](r, "id")
	managed := Projects.Where(r, func(p *cloud.Project) bool {
		return slices.ContainsFunc(p.Members, func(m *cloud.Member) bool { return m.Account == a && m.Admin })
	})
	switch {
	case a.Removed:
		return cloud.Success()
	case a == r.Caller && r.Knows("4.19"):
		return nil, cloud.Invalid("Deletion of your own account is not allowed. To delete account %s (ID: %s), request to another user with"+
			" permissions to perform the operation.", a.Name, a.ID)
	case isDefault(a):
		return nil, cloud.Invalid("The account is default and can't be removed")
	case len(managed) > 0:
		return nil, cloud.Invalid("The account id=%d manages the following project(s) with ids %d, and can't be removed", a.Number, managed[0].Number)
	}
	dropMembers(r, func(m *cloud.Member) bool { return m.Account == a })
	r.Purge(a)
	return cloud.Success()
}
