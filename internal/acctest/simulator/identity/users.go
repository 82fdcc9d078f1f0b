package identity

import (
	"cmp"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const newUserParams = "domainid:domain username! password! email! firstname! lastname! userid timezone "

func userPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "listUsers", Params: cloud.DomainParams + "id:user username", Run: listUsers},
			{Name: "createUser", AnyAdmin: true, Params: newUserParams + "account!", Run: createUser},
			{Name: "updateUser", Run: updateUser,
				Params: keyAccessParam + "id:user! username password email firstname lastname userapikey usersecretkey timezone mandate2fa:bool@4.18.0.0"},
			{Name: "moveUser", Since: "4.11", Admin: true, Params: "id:user! account", Run: moveUser},
			{Name: "deleteUser", AnyAdmin: true, Params: "id:user!", Run: deleteUser},
		},
		Replies: cloud.Replies{"listUsers": reflect.TypeFor[userReply]()},
	}
}

type userReply struct {
	accountFields
	ID        string `json:"id"`
	Username  string `json:"username"`
	Email     string `json:"email,omitempty"`
	FirstName string `json:"firstname"`
	LastName  string `json:"lastname"`
	Account   string `json:"account"`
	AccountID string `json:"accountid"`
	APIKey    string `json:"apikey,omitempty"`
	Created   string `json:"created"`
	Timezone  string `json:"timezone,omitempty"`
	TwoFactor bool   `json:"is2faenabled"`

	KeyAccess *cloud.KeyAccess `json:"apikeyaccess,omitempty"`
}

func describeUser(u *cloud.User) userReply {
	fields := fieldsOf(u.Owner)
	fields.State = cmp.Or(u.State, "enabled")
	return userReply{
		fields, u.ID, u.Name, u.Email, u.FirstName, u.LastName, u.Owner.Name, u.Owner.ID, u.Keys.APIKey, cloud.Stamp(u.Created), u.Timezone, u.TwoFactor, nil,
	}
}

func listUsers(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*cloud.User, userReply]{
		Key: "user", Rows: cloud.Users.All(r), Scope: cloud.ByOwner,
		Reply: func(u *cloud.User) userReply {
			reply := describeUser(u)
			reply.KeyAccess = shownKeyAccess(r, r.Caller.Admin, u.KeyAccess)
			return reply
		},
		Fields: cloud.Fields[*cloud.User]{"username": func(u *cloud.User) string { return u.Name }},
	}.Answer(r)
}

func checkUsername(r *cloud.Request, self *cloud.User, in *cloud.Domain) error {
	if twin := r.UserNamed(in, r.Text("username")); twin != nil && twin != self {
		return cloud.Invalid("The user %s already exists in domain %d", twin.Name, in.Number)
	}
	return nil
}

func newUser(r *cloud.Request, in *cloud.Domain) (*cloud.User, error) {
	return &cloud.User{
		Record:   cloud.Record{ID: r.Text("userid"), Name: r.Text("username")},
		Password: r.Text("password"), Email: r.Text("email"), FirstName: r.Text("firstname"), LastName: r.Text("lastname"), Timezone: r.Text("timezone"),
	}, cmp.Or(r.CheckDomain(in), checkUsername(r, nil, in), r.CheckUnusedID("userid"))
}

func createUser(r *cloud.Request) (cloud.Body, error) {
	in := cmp.Or(cloud.Arg[*cloud.Domain](r, "domainid"), r.Root)
	if twin := r.UserNamed(in, r.Text("username")); twin != nil {
		return nil, cloud.Uncaught("The user %s already exists in domain %d", twin.Name, in.Number)
	}
	u, err := newUser(r, in)
	if err != nil {
		return nil, err
	}
	if u.Owner = r.AccountNamed(in, r.Text("account")); u.Owner == nil {
		return nil, cloud.Invalid("Unable to find account %s in domain id=%d to create user", r.Text("account"), in.Number)
	}
	return cloud.Wrap("user", describeUser(cloud.Users.Insert(r, u)))
}

func updateUser(r *cloud.Request) (cloud.Body, error) {
	u := cloud.Arg[*cloud.User](r, "id")
	switch {
	case r.Has("userapikey") != r.Has("usersecretkey"):
		return nil, cloud.Invalid("Please provide a userApiKey/userSecretKey pair")
	case r.Has("password") && !r.Caller.AnyAdmin():
		return nil, cloud.Invalid("To set a new password the current password must be provided.")
	}
	if err := checkUsername(r, u, u.Owner.Domain); err != nil {
		return nil, err
	}
	if err := setKeyAccess(r, &u.KeyAccess); err != nil {
		return nil, err
	}
	// Neither can be taken back.
	u.Timezone, u.TwoFactor = cmp.Or(r.Text("timezone"), u.Timezone), u.TwoFactor || r.Flag("mandate2fa")
	for name, field := range map[string]*string{
		"username": &u.Name, "password": &u.Password, "email": &u.Email, "firstname": &u.FirstName, "lastname": &u.LastName,
		"userapikey": &u.Keys.APIKey, "usersecretkey": &u.Keys.SecretKey,
	} {
		r.SetText(name, field)
	}
	if len(u.Pairs) > 0 {
		u.Pairs[len(u.Pairs)-1].Keys = u.Keys
	}
	return cloud.Wrap("user", describeUser(u))
}

func moveUser(r *cloud.Request) (cloud.Body, error) {
	u := cloud.Arg[*cloud.User](r, "id")
	target := r.AccountNamed(u.Owner.Domain, r.Text("account"))
	if target == nil {
		return nil, cloud.Uncaught("no account name or account id. this should have been caught before this point")
	}
	if target != u.Owner {
		// The server moves a copy of the user, which lacks these two.
		u.Owner, u.KeyAccess, u.TwoFactor = target, 0, false
	}
	return cloud.Success()
}

func deleteUser(r *cloud.Request) (cloud.Body, error) {
	u := cloud.Arg[*cloud.User](r, "id")
	if u == r.Caller.User {
		return nil, cloud.Invalid("The user is default or the caller, and can't be removed")
	}
	dropMembers(r, func(m *cloud.Member) bool { return m.User == u })
	cloud.Users.Remove(r, u)
	return cloud.Success()
}
