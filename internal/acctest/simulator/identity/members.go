package identity

import (
	"cmp"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The server describes the reply of listProjectAccounts as a project's, so no test holds memberReply against that.
func memberPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{Name: "listProjectAccounts", Since: "3.0.0", Params: cloud.PageParams + "projectid:project!", Run: listMembers},
		{Name: "addAccountToProject", Since: "3.0.0", Class: "account.AddAccountToProjectCmd", Run: addMember,
			Params: "projectid:project! account roletype projectroleid:projectrole"},
		{Name: "addUserToProject", Since: "4.14", Class: "account.AddUserToProjectCmd", Run: addMember,
			Params: "projectid:project! username! roletype projectroleid:projectrole"},
		{Name: "deleteAccountFromProject", Since: "3.0.0", Class: "account.DeleteAccountFromProjectCmd", Params: "projectid:project! account!", Run: deleteMember},
		{Name: "deleteUserFromProject", Since: "4.15.0", Class: "account.DeleteUserFromProjectCmd", Params: "projectid:project! userid:user!", Run: deleteMember},
	}}
}

type memberReply struct {
	ProjectID string `json:"projectid"`
	Project   string `json:"project"`
	AccountID string `json:"accountid"`
	Account   string `json:"account"`
	UserID    string `json:"userid,omitempty"`
	Username  string `json:"username,omitempty"`
	Role      string `json:"role"`
	DomainID  string `json:"domainid"`
	RoleID    string `json:"projectroleid,omitempty"`
}

func adminsOf(p *cloud.Project) []*cloud.Member {
	return cloud.Where(p.Members, func(m *cloud.Member) bool { return m.Admin })
}

func usernameOf(m *cloud.Member) string {
	if m.User == nil {
		return ""
	}
	return m.User.Name
}

func dropMembers(r *cloud.Request, matches func(*cloud.Member) bool) {
	for _, p := range Projects.All(r) {
		p.Members = cloud.Where(p.Members, func(m *cloud.Member) bool { return !matches(m) })
	}
}

func listMembers(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*cloud.Project](r, "projectid")
	if p.Removed {
		return nil, cloud.Invalid("Unable to find the project id=%d", p.Number)
	}
	if !r.Caller.AnyAdmin() && !r.Caller.BelongsTo(p) {
		return nil, cloud.APIError(cloud.CodeUnavailable, "The API [listProjectAccounts] is not available for this account/user in project [%s].", p.ID)
	}
	if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	return cloud.Page(r, "projectaccount", cloud.NewestFirst(p.Members), func(m *cloud.Member) memberReply {
		reply := memberReply{p.ID, p.Name, m.Account.ID, m.Account.Name, cloud.IDOf(m.User), usernameOf(m), "Regular", m.Account.Domain.ID, cloud.IDOf(m.Role)}
		if m.Admin {
			reply.Role = "Admin"
		}
		return reply
	})
}

// namedMember returns whom a request names in the project's domain, and their membership, which may be nil.
func namedMember(r *cloud.Request, p *cloud.Project) (named cloud.Member, held *cloud.Member, _ error) {
	in := p.Account.Domain
	named.Account, named.User = r.AccountNamed(in, r.Text("account")), cmp.Or(cloud.Arg[*cloud.User](r, "userid"), r.UserNamed(in, r.Text("username")))
	if named.User != nil {
		named.Account = named.User.Owner
	}
	if named.Account == nil || named.Account.Domain != in {
		return named, nil, cloud.Invalid("Unable to find account name=%s in domain id=%d", r.Text("account"), in.Number)
	}
	named.Admin = cloud.OneOf(r.Text("roletype"), "Admin") != ""
	return named, membership(p, named.Account, named.User), nil
}

func membership(p *cloud.Project, a *cloud.Account, u *cloud.User) *cloud.Member {
	return cloud.First(p.Members, func(m *cloud.Member) bool { return m.Account == a && m.User == u })
}

// addMember succeeds without effect for a member, and where it only invites.
func addMember(r *cloud.Request) (cloud.Body, error) {
	p, err := modifiable(r, "projectid")
	if err != nil {
		return nil, err
	}
	named, held, err := namedMember(r, p)
	named.Role = cloud.Arg[*cloud.Role](r, "projectroleid")
	switch {
	case err != nil:
		return nil, err
	case held == nil && named.Role != nil && !slices.Contains(p.Roles, named.Role):
		return nil, cloud.Invalid("Invalid project role ID for the given project")
	case named.User != nil && membership(p, named.Account, nil) != nil:
		return nil, cloud.Invalid("User belongs to account %d which is already part of the project", named.Account.Number)
	case held == nil && !r.SettingOn(cloud.SettingInvitations):
		p.Members = append(p.Members, &named)
	}
	return cloud.Success()
}

func isOnlyAdmin(p *cloud.Project, m *cloud.Member) bool { return m.Admin && len(adminsOf(p)) == 1 }

// updateMember is the part of updateProject that hands it over or, with swapowner off, changes a member's role.
func updateMember(r *cloud.Request, p *cloud.Project) error {
	swaps := r.FlagOr("swapowner", true)
	if r.Has("account") && r.Has("userid") {
		return cloud.Invalid("Account name and user ID are mutually exclusive.")
	}
	if !r.Has("account") && (swaps || !r.Has("userid")) {
		return nil
	}
	named, held, err := namedMember(r, p)
	switch {
	case err != nil:
		return err
	case held == nil:
		return cloud.Invalid("Account %s doesn't belong to the project. Add it to the project first and then change the project's ownership", named.Account.Name)
	case swaps:
		adminsOf(p)[0].Admin, held.Admin = false, true
	case isOnlyAdmin(p, held) && !named.Admin:
		return cloud.Invalid("Cannot demote the only admin of the project")
	default:
		held.Admin = named.Admin
	}
	return nil
}

func deleteMember(r *cloud.Request) (cloud.Body, error) {
	p, err := modifiable(r, "projectid")
	if err != nil {
		return nil, err
	}
	named, held, err := namedMember(r, p)
	switch {
	case err != nil:
		return nil, err
	case held == nil:
		return nil, cloud.Invalid("Account %s is not assigned to the project with specified id", named.Account.Name)
	case held.User == nil && isOnlyAdmin(p, held):
		return nil, cloud.Invalid("Unable to delete account %s from the project with specified id as the account is the owner of the project", named.Account.Name)
	}
	p.Members = cloud.Without(p.Members, held)
	return cloud.Success()
}
