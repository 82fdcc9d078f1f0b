package image_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnImageInAllZonesIsRefusedByItsOwner(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	user := acctest.One[cloudstack.User](cloud.As(simulator.User), "listUsers")
	cloud.Workspace().Configure(iso("own")).Fails("plan", "in all zones, and this one is for your account")
	cloud.As(simulator.Admin)
	w.Configure(iso("shared", inProject)+template("base", `name = "base"`, `zone = "all"`, contract.Args("account", user.Account, "domain_id", user.Domainid))).
		Fails("plan", "this one is for a project", `this one is for account "`+user.Account)
}

func TestThePermissionsOfAProjectsImageAreEditedOnlyWhereTheServerLetsThem(t *testing.T) {
	for _, c := range []struct {
		release string
		role    simulator.Role
		refusal string
	}{
		{"4.22.1.0", simulator.User, "only an administrator can change it"},
		{"4.22.1.0", simulator.DomainAdmin, ""},
		{"4.18.2.5", simulator.Admin, "needs CloudStack 4.19.1"},
	} {
		t.Run(c.release+"/"+string(c.role), func(t *testing.T) {
			cloud := acctest.Alone(t, simulator.Options{Version: c.release}).As(c.role)
			cloud.ServeInProcess()
			both := func(argument string) string {
				return iso("drivers", inZone, inProject, argument) + template("base", `name = "base"`, inZone, inProject, argument)
			}
			w := cloud.Workspace()
			if c.refusal != "" {
				w.Configure(both("is_featured = true")).Fails("plan", "does not take this `is_featured` ... "+c.refusal)
			}
			w.Configure(both("is_extractable = true")).Apply()
			if w.Configure(both("is_extractable = false")); c.refusal == "" {
				w.Applies("0 added, 2 changed, 0 destroyed")
				w.PlansEmpty()
				return
			}
			w.Fails("plan", "cloudstack_iso.drivers ... `is_extractable` cannot be edited ... "+c.refusal, "cloudstack_template.base ... cannot be edited")
		})
	}
}
