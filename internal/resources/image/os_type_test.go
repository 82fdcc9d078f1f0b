package image_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAStackMakesRenamesAndDestroysItsOwnOSType(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).Needs("4.21")
	stack := func(category, description string) string {
		return acctest.Block("os_category.it", contract.Args("name", category)) +
			acctest.Block("os_type.it", contract.Args("description", description), "category = cloudstack_os_category.it.name") +
			acctest.Block("os_mapping.it", "os_type_id = cloudstack_os_type.it.id",
				contract.Args("hypervisor", "KVM", "hypervisor_version", "default", "os_name", "a")) +
			iso("it", inZone, "os_type = cloudstack_os_type.it.description")
	}
	w := cloud.Workspace().Configure(stack("Home-made", "Own OS 1"))
	w.Applies("4 added, 0 changed, 0 destroyed")
	w.Configure(stack("Hand-made", "Own OS 2")).Applies("0 added, 3 changed, 0 destroyed")
	w.PlansEmpty()
	held := acctest.One[cloudstack.Template](cloud, "listIsos", "isofilter", "self", "name", "it")
	acctest.Equal(cloud, "the ISO's OS type", held.Ostypeid, w.Object("cloudstack_os_type.it").Text("id"))
	w.Configure(stack("Hand-made", "OWN OS 2")).Fails("plan", "cannot change only the letter case")
	w.Configure(stack("Hand-made", "Own OS 2"))
	cloud.Says(w.Destroy(), "4 destroyed")
}

func TestAnOSTypeInUseIsNotRemoved(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Version: "4.18.2.5"})
	config := func(category string, more ...string) string {
		return acctest.Block("os_type.it", append(more, contract.Args("description", "Guarded OS", "category", category))...)
	}
	w := cloud.Workspace().Configure(config("Other"))
	w.Apply()
	if !cloud.AtLeast("4.21") {
		w.Configure(config("Debian")).Fails("plan", "`category` needs CloudStack 4.21")
	}
	id, o := w.Object("cloudstack_os_type.it").Text("id"), cloud.InProject()
	instance := o.Instance("guest", o.Network("guests", "10.1.1.1", "255.255.255.0"))
	cloud.Do("updateVirtualMachine", "id", instance, "ostypeid", id)
	cloud.Do("registerIso", append(o.Scope, "name", "setup", "displaytext", "setup", "url", "http://images.example.com/a.iso",
		"ostypeid", id, "zoneid", cloud.IDOf("listZones", simulator.Zone))...)
	mapping := cloud.Make("addGuestOsMapping", "ostypeid", id, "hypervisor", "KVM", "hypervisorversion", "default", "osnameforhypervisor", "a")
	w.Configure("").Fails("apply", `the OS type of ISO "setup"`, "its mapping for KVM default", `the OS type of instance "guest"`)
	acctest.Equal(cloud, "types left", len(acctest.List[cloudstack.OsType](cloud, "listOsTypes", "id", id)), 1)
	w.Configure(config("Other", "force_destroy = true")).Apply()
	w.Destroy()
	acctest.Equal(cloud, "types left", len(acctest.List[cloudstack.OsType](cloud, "listOsTypes", "id", id)), 0)
	cloud.Do("removeGuestOsMapping", "id", mapping)
}

func TestAMappingIsNotReplacedByOneThatTheServerRefuses(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	config := func(version string) string {
		mapping := func(name, version string) string {
			return acctest.Block("os_mapping."+name, "os_type_id = cloudstack_os_type.it.id",
				contract.Args("hypervisor", "VMware", "hypervisor_version", version, "os_name", "otherGuest"))
		}
		return acctest.Block("os_type.it", contract.Args("description", "Mapped OS", "category", "Other")) + mapping("old", "6.7") + mapping("new", version)
	}
	w := cloud.Workspace().Configure(config("7.0"))
	w.Apply()
	w.Configure(config("99")).Fails("plan", `knows no version "99" of VMware`)
	w.Configure(config("6.7")).Fails("plan", "the server allows only one")
	w.Configure(config("7.0")).Destroy()
}
