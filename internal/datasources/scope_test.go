package datasources_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnAdministratorFindsATenantsObjects(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	tenant := acctest.Owner{Cloud: cloud.As(simulator.User)}
	instance := tenant.Instance("web", tenant.Network("web", "10.1.1.1", "255.255.255.0"))
	group := tenant.Create("createAffinityGroup", "name", "apart", "type", "host anti-affinity")
	account := acctest.One[struct{ Name, DomainID string }](tenant.Cloud, "listAccounts")
	owner := set("account", account.Name) + "\n" + set("domain_id", account.DomainID)
	w := cloud.As(simulator.Admin).Workspace()
	w.Configure(data("instance.theirs", set("name", "web"), owner) + data("instances.own") + data("affinity_groups.theirs", owner))
	w.Apply()
	reports(t, w, map[string]string{"instance.theirs.id": instance, "instances.own.ids": "[]", "affinity_groups.theirs.ids": fmt.Sprintf("[%q]", group)})
}

func TestAStrangersPublicImageIsNotFoundByDefault(t *testing.T) {
	acctest.SimulatorOnly(t, "a real server must download each image before it can be used")
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	osType := acctest.One[struct{ ID string }](cloud, "listOsTypes", "description", simulator.OSType).ID
	register := func(by *acctest.Cloud, more ...string) (template, iso string) {
		shared := append([]string{"name", "base", "displaytext", "Base", "ostypeid", osType}, more...)
		o := acctest.Owner{Cloud: by}
		disk := []string{"format", "VHD", "hypervisor", simulator.Hypervisor, "url", "http://images.example.com/a.vhd"}
		return o.CreateInZone("registerTemplate", append(disk, shared...)...),
			o.CreateInZone("registerIso", append(shared, "url", "http://images.example.com/a.iso")...)
	}
	ownTemplate, ownISO := register(cloud)
	theirTemplate, _ := register(cloud.As(simulator.DomainAdmin), "ispublic", "true")
	cloud.Advance(time.Hour)
	base := filterBlock("name", "^base$")
	w := cloud.As(simulator.User).Workspace().Configure(data("template.own", base) + data("iso.own", base) +
		data("template.any", base, set("template_filter", "executable")) + data("template.id", set("id", theirTemplate)))
	w.Apply()
	reports(t, w, map[string]string{"template.own.id": ownTemplate, "iso.own.id": ownISO, "template.any.id": theirTemplate, "template.id.name": "base"})
}

func TestAFilterCountsBesideANIC(t *testing.T) {
	o := acctest.Owner{Cloud: acctest.New(t, simulator.Options{}).As(simulator.User)}
	o.Instance("web", o.Network("web", "10.1.1.1", "255.255.255.0"), "ipaddress", "10.1.1.7")
	o.Workspace().Configure(data("instance.db", `nic { ip_address = "10.1.1.7" }`, filterBlock("name", "^db$"))).
		Fails("plan", `no instance matches nic.ip_address = "10.1.1.7" and filter name ~ "^db$"`)
}
