package vpn

import (
	"reflect"
	"regexp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// user may log in to every remote access VPN of its owner.
type user struct {
	cloud.Record
	state string
}

var users = cloud.NewTable[*user](&cloud.Kind{Name: "vpnuser", Noun: "VPN user"})

const maxUsers = 8

var (
	userName     = regexp.MustCompile(`^[[:alnum:]][[:alnum:]@._-]{2,63}$`)
	userPassword = regexp.MustCompile(`^[[:alnum:]][[:alnum:]@+=._-]{2,31}$`)
)

func userPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{users.Kind},
		Commands: []cloud.Command{
			{Name: "addVpnUser", Class: "vpn.AddVpnUserCmd", Params: cloud.OwnerParams + "username! password!", Begin: addUser},
			{Name: "removeVpnUser", Class: "vpn.RemoveVpnUserCmd", Params: cloud.OwnerParams + "username!", Run: removeUser},
			{Name: "listVpnUsers", Params: cloud.ScopeParams + "id:vpnuser username", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*user, userReply]{
					Key: "vpnuser", Rows: cloud.NewestFirst(users.All(r)), Scope: cloud.ByOwner,
					Reply:  func(u *user) userReply { return userReply{u.Owner.Fields(), u.ID, u.Name, u.state} },
					Fields: cloud.Fields[*user]{"username": func(u *user) string { return u.Name }},
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listVpnUsers": reflect.TypeFor[userReply]()},
	}
}

type userReply struct {
	cloud.OwnerFields
	ID    string `json:"id"`
	Name  string `json:"username"`
	State string `json:"state,omitempty"`
}

func addUser(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	name := r.Text("username")
	switch {
	case err != nil:
		return cloud.Work{}, err
	case !userName.MatchString(name):
		return cloud.Work{}, cloud.Invalid("Username [%s] is invalid.", name)
	case !userPassword.MatchString(r.Text("password")):
		return cloud.Work{}, cloud.Invalid("Password has to be 3-32 characters including alphabets, numbers and the set '@+=.-_'")
	case users.Named(r, owner, name) != nil:
		return cloud.Work{}, cloud.Invalid("VPN User with name %s is already added for account %s", name, owner.Name)
	case len(users.Where(r, func(u *user) bool { return u.Owner == owner })) >= maxUsers:
		return cloud.Work{}, cloud.APIError(cloud.CodeLimit, "Cannot add more than [%d] remote access VPN users to %s.", maxUsers, owner.Name)
	}
	u := users.Insert(r, &user{cloud.Record{Name: name, Owner: owner}, "Add"})
	return cloud.Work{Created: u, Finish: func() (cloud.Body, error) {
		// It takes a router to make a user active.
		if servers.Any(r, func(s *remoteAccess) bool { return s.Owner == owner }) {
			u.state = "Active"
		}
		account := cloud.OwnerFields{Account: owner.Name, DomainID: owner.Domain.ID, Domain: owner.Domain.Name}
		return cloud.Wrap("vpnuser", userReply{account, u.ID, name, u.state})
	}}, nil
}

func removeUser(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	u := users.Named(r, owner, r.Text("username"))
	if u == nil {
		return nil, cloud.Invalid("Could not find VPN user=[%s]. VPN owner id=[%d]", r.Text("username"), owner.Number)
	}
	users.Remove(r, u)
	return cloud.Success()
}
