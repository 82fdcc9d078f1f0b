package identity

import (
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The domain, accounts and project of the initial inventory.
const (
	RootDomain         = "ROOT"
	AdminAccount       = "admin"
	DomainAdminAccount = "domain-admin"
	UserAccount        = "user"
	OutsiderAccount    = "outsider"
	ProjectName        = "terraform"
)

// stockPassword is that of every user of the inventory, and of a new server's administrator.
const stockPassword = "password"

func stockAccounts(c *cloud.Cloud) {
	c.Root = Domains.Insert(c, &cloud.Domain{Record: cloud.Record{Name: RootDomain}})
	var roles []*cloud.Role
	for i, name := range []string{"Root Admin", "Resource Admin", "Domain Admin", "User"} {
		roles = append(roles, &cloud.Role{Record: cloud.Record{Name: name, DisplayText: "Default " + name + " role"},
			Type: roleTypes[i], Public: true, Default: true})
	}
	add := func(name string, role *cloud.Role) *cloud.Account {
		return addAccount(c, &cloud.Account{Record: cloud.Record{Name: name}, Domain: c.Root}, role,
			&cloud.User{Record: cloud.Record{Name: name}, Keys: newKeys(), Password: stockPassword, Email: name + "@example.com", FirstName: name, LastName: "cloud"})
	}
	admin, member := add(AdminAccount, roles[0]), add(UserAccount, roles[3])
	add(OutsiderAccount, roles[3])
	project := addProject(c, ProjectName, ProjectName, &cloud.Member{Account: admin, Admin: true})
	// Network domains hold an account's number, so what came later is stocked after the project.
	project.Members = append(project.Members, &cloud.Member{Account: member}, &cloud.Member{Account: add(DomainAdminAccount, roles[2])})
	for i, role := range roles {
		c.FixKey(Roles.Insert(c, role), strconv.Itoa(i+1))
	}
	c.FixKey(cloud.Register(c, cloud.Accounts.Kind, &cloud.Account{Record: cloud.Record{Name: systemAccount}, Domain: c.Root}), "1")
	c.FixKey(admin, "2")
}
