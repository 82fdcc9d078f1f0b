package identity

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// The domain, accounts and project of the initial inventory.
const (
	RootDomain      = "ROOT"
	AdminAccount    = "admin"
	UserAccount     = "user"
	OutsiderAccount = "outsider"
	ProjectName     = "terraform"
)

func stockAccounts(c *cloud.Cloud) {
	c.Root = cloud.Register(c, domainKind, &cloud.Record{Name: RootDomain})
	admin, member := addAccount(c, AdminAccount, true), addAccount(c, UserAccount, false)
	addAccount(c, OutsiderAccount, false)
	addProject(c, ProjectName, ProjectName, admin, member)
}
