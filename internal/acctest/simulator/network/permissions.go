package network

import (
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

func permissionPart() cloud.Part {
	const grantees = "networkid:network! accounts:list accountids:list projectids:[]project"
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "createNetworkPermissions", Since: "4.17.0", Params: grantees, Run: changingPermissions(grant)},
			{Name: "removeNetworkPermissions", Since: "4.17.0", Params: grantees, Run: changingPermissions(revoke)},
			{Name: "listNetworkPermissions", Since: "4.17.0", Params: "networkid:network!", Run: listPermissions},
		},
		Replies: cloud.Replies{"listNetworkPermissions": reflect.TypeFor[permissionReply]()},
		Hooks: []cloud.Hook{cloud.PurgingAccount.Then(func(c *cloud.Cloud, a *cloud.Account) {
			for _, n := range Networks.All(c) {
				revoke(n, a)
			}
		})},
	}
}

// grant passes over the owner in silence.
func grant(n *Network, a *cloud.Account) {
	if a != n.Owner && !slices.Contains(n.Grantees, a) {
		n.Grantees = append(n.Grantees, a)
	}
}

func revoke(n *Network, a *cloud.Account) { n.Grantees = cloud.Without(n.Grantees, a) }

func changingPermissions(change func(*Network, *cloud.Account)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		n := cloud.Arg[*Network](r, "networkid")
		if err := checkShareable(r, n); err != nil {
			return nil, err
		}
		accounts, err := requestedGrantees(r, n.Owner.Domain)
		if err != nil {
			return nil, err
		}
		for _, a := range accounts {
			change(n, a)
		}
		return cloud.Success()
	}
}

func checkShareable(r *cloud.Request, n *Network) error {
	switch {
	case n.Public:
		return cloud.Invalid("network is already shared in domain")
	case n.VPC != nil:
		return cloud.Invalid("VPC tiers cannot be shared")
	case n.Owner.Project != nil:
		return cloud.Invalid("Project owned networks cannot be shared outside network.")
	}
	return r.CheckControl(n.Row())
}

// requestedGrantees drops the caller if it is given by name.
func requestedGrantees(r *cloud.Request, in *cloud.Domain) ([]*cloud.Account, error) {
	accounts := cloud.Each(cloud.Args[*cloud.Project](r, "projectids"), func(p *cloud.Project) *cloud.Account { return p.Account })
	for _, id := range r.List("accountids") {
		a, found := cloud.Lookup[*cloud.Account](r.Cloud, id)
		if !found {
			return nil, r.ErrNoEntity("accountids", id)
		}
		accounts = append(accounts, a)
	}
	for _, name := range r.List("accounts") {
		if a := r.AccountNamed(in, name); a == nil {
			return nil, cloud.Invalid("Unable to find account by name %s", name)
		} else if a != r.Caller {
			accounts = append(accounts, a)
		}
	}
	if foreign := cloud.First(accounts, func(a *cloud.Account) bool { return a.Domain != in }); foreign != nil {
		return nil, cloud.Invalid("Unable to find account %d in domain id=%s. No permissions is removed", foreign.Number, in.ID)
	}
	return accounts, nil
}

type permissionReply struct {
	cloud.OwnerFields
	NetworkID string `json:"networkid"`
	AccountID string `json:"accountid"`
}

func listPermissions(r *cloud.Request) (cloud.Body, error) {
	n := cloud.Arg[*Network](r, "networkid")
	if n == nil || n.Removed {
		return nil, cloud.Invalid("unable to find network with id %s", r.Text("networkid"))
	}
	if err := r.CheckControl(n.Row()); err != nil {
		return nil, err
	}
	return cloud.Page(r, "networkpermission", n.Grantees, func(a *cloud.Account) permissionReply {
		reply := permissionReply{a.Fields(), n.ID, a.ID}
		// A project's row names its hidden account too.
		reply.Account = a.Name
		return reply
	})
}
