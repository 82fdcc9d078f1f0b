package image_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAPermissionLeavesAllElseAlone(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	own := acctest.One[cloudstack.Account](cloud, "listAccounts")
	account := func(name string) string {
		return cloud.Make("createAccount", "username", own.Name+name, "password", "Pass-1234", "email", "a@example.com", "firstname", "A", "lastname", "B",
			"accounttype", "0", "domainid", own.Domainid)
	}
	ours, theirs := account("-ours"), account("-theirs")
	image := template("base", `name = "base"`, inZone, "is_public = true", "is_featured = true")
	share := func(name string) string {
		return image + acctest.Block("template_permission.it", "template_id = "+base+".id", contract.Args("account", own.Name+name))
	}
	w := cloud.Workspace().Configure(share("-ours"))
	w.Apply()
	id := w.Object(base).Text("id")
	cloud.Do("updateTemplatePermissions", "id", id, "op", "add", "accounts", own.Name+"-theirs")
	w.Configure(share("-theirs")).Fails("plan", "may use the template already; import the permission as")
	w.Configure(share("")).Fails("plan", "needs no permission")
	w.Configure(image).Applies("0 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	held := acctest.Rows[cloudstack.TemplatePermission](cloud.Do("listTemplatePermissions", "id", id))[0]
	acctest.Equal(cloud, "accounts", held.Account, []string{own.Name + "-theirs"})

	w.Configure(share("-ours")).Apply()
	cloud.Do("deleteAccount", "id", theirs)
	w.Fails("plan", "once an account or a project that has one is deleted", "op=reset")
	cloud.Do("updateTemplatePermissions", "id", id, "op", "reset")
	w.Applies("1 added, 1 changed, 0 destroyed")
	w.Destroy()
	cloud.Do("deleteAccount", "id", ours)
}

func TestAPermissionForTheCallerIsRefused(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	own := acctest.One[cloudstack.Account](cloud, "listAccounts")
	tenant := cloud.As(simulator.User).Workspace().Configure(template("base", `name = "base"`, inZone))
	tenant.Apply()
	id := tenant.Object(base).Text("id")
	cloud.As(simulator.Admin).Workspace().Configure(acctest.Block("template_permission.it", contract.Args("template_id", id, "account", own.Name))).
		Fails("plan", "gives no permission to the account that asks")
}
