package datasources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/userdata"
)

func TestLookUpLifeCycleInsideAndOutsideAProject(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	own, shared := acctest.Owner{Cloud: cloud}.Estate(), cloud.InProject().Estate()
	config := `
provider "cloudstack" {
  alias   = "project"
  project = "terraform"
}
`
	want := map[string]string{}
	for kind := range own {
		byName, byFilter := set("name", "web"), filterBlock("name", "^web$")
		if kind == "ipaddress" {
			byName, byFilter = `tags = { role = "web" }`, filterBlock("tags", "^role=web$")
		}
		config += data(kind+".own", byName) + data(kind+".project", byFilter, set("project", acctest.Project)) +
			data(kind+".default", byName, "provider = cloudstack.project") +
			data(kind+".outside", byName, "provider = cloudstack.project", set("project", "")) +
			data(kind+".id", set("id", shared[kind]))
		want[kind+".own.id"], want[kind+".outside.id"], want[kind+".own.project"] = own[kind], own[kind], ""
		want[kind+".project.id"], want[kind+".default.id"], want[kind+".default.project"] = shared[kind], shared[kind], acctest.Project
		want[kind+".id.project"] = acctest.Project
		if acctest.TaggedKinds[kind] != "" {
			want[kind+".default.tags"] = `{"role":"web"}`
		}
	}
	// A key pair's ID is its name, which does not say whose it is.
	want["ssh_keypair.id.project"] = ""
	w := cloud.Workspace().Configure(config)
	w.Apply()
	reports(t, w, want)

	scope := cloud.InProject().Scope
	vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", scope...)
	sourceNAT := func(parent, id string) string {
		return acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", append(scope, "issourcenat", "true", parent, id)...).Ipaddress
	}
	reports(t, w, map[string]string{
		"instance.id.power_state": "running", "instance.id.cpu_speed": "500", "instance.id.memory": "512",
		"instance.id.root_disk_size": "8", "instance.id.ip_address": "10.1.1.10", "instance.id.network_id": shared["network"],
		"instance.id.keypairs": `["web"]`, "instance.id.affinity_group_names": `["web"]`, "instance.id.template": acctest.Template,
		"instance.id.root_volume_id": acctest.One[cloudstack.Volume](cloud, "listVolumes", append(scope, "type", "ROOT")...).Id,
		"instance.id.nics": fmt.Sprintf(`[{"id":%q,"ip6_address":"","ip_address":"10.1.1.10","is_default":true,"mac_address":%q,"network_id":%q}]`,
			vm.Nic[0].Id, vm.Nic[0].Macaddress, shared["network"]),
		"network.id.cidr": "10.1.1.0/24", "network.id.source_nat_ip_address": sourceNAT("associatednetworkid", shared["network"]),
		"vpc.id.source_nat_ip": sourceNAT("vpcid", shared["vpc"]), "ipaddress.id.associated_network_id": shared["network"],
		"volume.id.size": "5", "user_data.id.userdata": "#cloud-config\n", "user_data.id.params": "a,b",
		"security_group.id.description": "Web servers", "affinity_group.id.virtual_machine_ids": `["` + vm.Id + `"]`,
	})
	state, content := w.Read("terraform.tfstate"), userdata.Content(acctest.EstateScript)
	for _, secret := range []string{"instance-secret", content.Base64(), content.Hash()} {
		if strings.Contains(state, secret) {
			t.Errorf("state holds the instance's user data as %q", secret)
		}
	}
}

func TestChoosingAmongMatches(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	stranger := acctest.Owner{Cloud: cloud.As(simulator.User)}
	theirData := stranger.Create("registerUserData", "name", "boot", "userdata", "H4sIAAAAAAAA/w==")
	o := acctest.Owner{Cloud: cloud.As(simulator.Admin)}
	ownData := o.Create("registerUserData", "name", "boot", "userdata", "IyEvYmluL3No")
	newerData := o.Create("registerUserData", "name", "boot-2", "userdata", "IyEvYmluL2Jhc2g=")
	lower, upper := o.Network("front", "10.1.1.1", "255.255.255.0"), o.Network("Front", "10.1.1.1", "255.255.255.0")
	older, newer := o.Instance("app-1", lower, "ipaddress", "10.1.1.7"), o.Instance("app-10", upper, "ipaddress", "10.1.1.7")
	destroyed := o.Instance("app-11", lower)
	cloud.Do("destroyVirtualMachine", "id", destroyed)
	o.Tag("UserVm", older, "env", "live", "role", "app")
	o.Tag("UserVm", newer, "env", "live", "role", "db")
	cloud.As(simulator.User)
	theirs := stranger.Instance("app-12", stranger.Network("front", "10.2.1.1", "255.255.255.0"))

	w := cloud.As(simulator.Admin).Workspace().Configure(
		data("instance.newest", filterBlock("name", "app-1")) +
			data("instance.exact", set("name", "app-1")) +
			data("instance.case", set("name", "APP-1")) +
			data("instance.theirs", set("id", theirs)) +
			data("instance.destroyed", filterBlock("state", "Destroyed")) +
			data("instance.tags", `tags = { env = "live", role = "app" }`) +
			data("instance.nic", `nic { ip_address = "10.1.1.7" }`, filterBlock("name", "^app-1$")) +
			data("network.lower", set("name", "front")) + data("network.upper", set("name", "Front")) +
			data("service_offering.number", filterBlock("cpu_number", "^2$"), filterBlock("memory", "^2048$")) +
			data("service_offering.flag", filterBlock("offer_ha", "true")) +
			data("service_offering.limits", set("name", simulator.ConstrainedOffering)) +
			data("service_offering.zonal", set("name", simulator.ZonalOffering), set("zone", simulator.SecurityGroupZone)) +
			data("disk_offering.number", filterBlock("disk_size", "^20$")) +
			data("template.everywhere", set("name", acctest.Template)) +
			data("template.zone", filterBlock("zone_name", simulator.BasicZone), filterBlock("name", "^CentOS")) +
			data("project.name", set("name", acctest.Project)) + data("zone.name", set("name", simulator.BasicZone)) +
			data("user_data.own", set("name", "boot")) + data("user_data.newest", filterBlock("name", "boot")) +
			data("user_data.theirs", filterBlock("name", "boot"), filterBlock("account", "^user$")))
	w.Apply()
	reports(t, w, map[string]string{
		"instance.newest.id": newer, "instance.exact.id": older, "instance.case.id": older, "instance.case.name": "APP-1",
		"instance.theirs.name": "app-12", "instance.destroyed.id": destroyed, "instance.tags.id": older, "instance.nic.id": older,
		"network.lower.id": lower, "network.upper.id": upper,
		"service_offering.number.name": simulator.KubernetesOffering, "service_offering.flag.name": simulator.HAOffering,
		"service_offering.limits.max_memory": "16384", "service_offering.zonal.cpu_number": "2",
		"disk_offering.number.name": simulator.MediumDisk, "template.everywhere.is_featured": "true",
		"template.zone.zone": simulator.BasicZone, "project.name.state": "Active", "zone.name.network_type": "Basic",
		"user_data.own.id": ownData, "user_data.own.userdata": "#!/bin/sh", "user_data.newest.id": newerData,
		"user_data.theirs.id": theirData, "user_data.theirs.userdata": "H4sIAAAAAAAA/w==",
	})

	const nowhere = "00000000-0000-4000-8000-000000000000"
	w.Configure(data("instance.typo", set("name", "ap-1"))+
		data("instance.project", filterBlock("name", "app"), set("project", acctest.Project), set("zone", acctest.Zone))+
		data("instance.id", set("id", nowhere))+
		data("instance.confined", set("id", older), set("project", acctest.Project))+
		data("instance.tags", `tags = { env = "live" }`)+
		data("service_offering.twice", set("name", simulator.ZonalOffering))+
		data("template.filtered", set("name", acctest.Template), set("template_filter", "community"))+
		data("vpc.project", set("name", "a"), set("project", "terrafrom")),
	).Fails("plan",
		`no instance matches name = "ap-1". Searched your account, outside projects; set `+"`project`"+` to search a project. The nearest there are "app-1"`,
		`no instance matches filter name ~ "app". Searched project "terraform", in zone "Sandbox-simulator"`,
		nowhere+`". Searched all that your account can see, in projects and outside them`,
		older+`". Searched project "terraform"`,
		`tag env = "live" is ambiguous: it has 2 matches. ... `+newer+` name = "app-10"`,
		`name = "Zonal Instance" is ambiguous ... zone = "Sandbox-security-groups"`,
		`with template_filter = "community"`,
		`no project is named "terrafrom"`)
}

func TestValidateRefusesBadInput(t *testing.T) {
	acctest.New(t, simulator.Options{}).Workspace().Configure(
		data("instance.name", filterBlock("naame", "web"))+data("networks.value", filterBlock("name", "web("))+
			data("zone.nothing")+data("templates.filter", set("template_filter", "mine")),
	).Fails("validate", `no filter named "naame"; the nearest is "name". The valid names are: account, ... zone_id`,
		"missing closing )", "Nothing says which zone to find", `got: "mine"`)
}

// Validation cannot tell a mock's ID from a mistake, so the plan checks the form.
func TestPlanRefusesWhatIsNoID(t *testing.T) {
	acctest.New(t, simulator.Options{}).Workspace().Configure(data("volume.id", set("id", "web"))).Fails("plan", `"web" is not an ID`)
}

func TestArgumentsKnownOnlyAtApply(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(fmt.Sprintf(`
resource "terraform_data" "late" { input = { name = %q } }
data "cloudstack_zone" "plain" { name = terraform_data.late.output.name }
data "cloudstack_zone" "dynamic" {
  dynamic "filter" {
    for_each = terraform_data.late.output
    content {
      name  = filter.key
      value = filter.value
    }
  }
}`, acctest.Zone))
	w.Apply()
	id := cloud.IDOf("listZones", acctest.Zone)
	reports(t, w, map[string]string{"zone.plain.id": id, "zone.dynamic.id": id})
}
