package instance_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestIgnoredChangesAreNotApplied(t *testing.T) {
	cloud := simulated(t)
	ignoring := func(arguments ...string) string {
		return back + config(append(arguments, `service_offering = "Custom Instance"`, `cpu_number = 1`, `cpu_speed = 500`,
			`lifecycle { ignore_changes = [power_state, memory, root_disk_size, group, user_data, data_disk, network_interface, delete_protection] }`)...)
	}
	w := cloud.Workspace()
	w.Configure(ignoring(`power_state = "running"`, `memory = 512`, `root_disk_size = 8`, `group = "a"`, `user_data = "#!/bin/one"`,
		nic("front", `ip_address = "10.1.1.5"`), disk("a", `disk_offering = "Small"`), disk("b", `disk_offering = "Small"`))).Apply()
	edits := []string{`power_state = "stopped"`, `memory = 1024`, `root_disk_size = 9`, `group = "b"`, `user_data = "#!/bin/two"`, `delete_protection = true`,
		nic("front", `ip_address = "10.1.1.6"`), nic("back"), disk("b", `disk_offering = "Large"`), `tags = { a = "1" }`}

	cloud.ResetCalls()
	w.Configure(ignoring(edits...)).Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"createTags"})
	w.Configure(ignoring(append(edits, `userdata_details = { a = "1" }`)...)).Apply()
	acctest.Equal(cloud, "user data after a reset", heldUserData(cloud), "#!/bin/one")
	w.PlansEmpty()
}

func TestNullMapElementsCountAsAbsent(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(`tags = { a = "1", b = null }`, `details = { keyboard = null }`, `volume_tags = { a = "1", b = null }`))
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "tags", len(held(cloud).Tags), 1)
}

func TestUEFIFromTheTemplateIsLeftAlone(t *testing.T) {
	cloud := simulated(t).NeedsUEFI()
	template := register(cloud, "other")
	cloud.Do("updateTemplate", "id", template, "details[0].UEFI", "SECURE")
	w := cloud.Workspace().Configure(config("template = " + quoted(template)))
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "boot mode", held(cloud).Bootmode, "secure")
}

func TestLinkedContentStaysOutOfStateAndOffTheInstance(t *testing.T) {
	cloud := simulated(t)
	with := func(name string) string {
		return strings.Replace(linkedTemplate("ALLOWOVERRIDE"), "userdata =", "userdata_wo_version = 1\nuserdata_wo =", 1) +
			config(`template = cloudstack_template.base.id`, `user_data = "#!/bin/own"`, "display_name = "+quoted(name))
	}
	w := cloud.Workspace()
	w.Configure(with("one")).Apply()
	elsewhere(cloud, "updateVirtualMachine", "group", "any")()
	w.Apply("-refresh-only")
	acctest.Equal(cloud, "the template's content is in state", strings.Contains(w.Read("terraform.tfstate"), "hostname: x"), false)
	w.Apply()
	acctest.Equal(cloud, "mended", heldUserData(cloud), "#!/bin/own")

	// An update that cannot learn of the link must not go ahead without the instance's data.
	cloud.Inject(simulator.Fault{Match: simulator.Command("listTemplates"), Code: 530, Text: "Internal error"})
	_, succeeded := w.Configure(with("two")).Try("apply", "-auto-approve", "-refresh=false")
	acctest.Equal(cloud, "outcome", fmt.Sprint(succeeded, " ", heldUserData(cloud)), "false #!/bin/own")
}

func TestAnotherDefaultNetworkTakesTheAddressAlong(t *testing.T) {
	cloud := simulated(t)
	in := func(network string) string {
		return back + config("network_id = cloudstack_network."+network+".id", `associate_public_ip_address = true`)
	}
	cloud.Test(
		created(in("front"), wiring(cloud, "front*")),
		mended(cloud, func() {
			cloud.Do("addNicToVirtualMachine", "virtualmachineid", held(cloud).Id, "networkid", cloud.ID("cloudstack_network.back"))
		}, in("back"), 0, func() {
			wiring(cloud, "back*")()
			acctest.Equal(cloud, "addresses", len(mappedAddresses(cloud)), 1)
			acctest.Equal(cloud, "its network", mappedAddresses(cloud)[0].Associatednetworkid, cloud.ID("cloudstack_network.back"))
		}),
	)
}

func TestAFailedFirstStartLeavesNoDiskBehind(t *testing.T) {
	cloud := simulated(t)
	cloud.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), Times: 1, JobCode: 533, JobText: "Insufficient capacity"})
	w := cloud.Workspace().Configure(config(block("data_disk", `disk_offering = "Small"`, `delete_on_termination = false`)))
	w.Fails("apply", "Insufficient capacity")
	w.Apply()
	acctest.Equal(cloud, "volumes", len(dataVolumes(cloud)), 1)
}

// Tags are set by a goroutine of their own, so `make test` runs this under the race detector.
func TestTagsChangeBesideOtherEdits(t *testing.T) {
	cloud := resizing(t, simulated(t))
	w := cloud.Workspace()
	w.Configure(config(`tags = { a = "1" }`)).Apply()
	w.Configure(config(`tags = { a = "2" }`, `name = "renamed"`, `service_offering = "Medium Instance"`, `root_disk_size = 9`)).Apply()
	vm := held(cloud)
	acctest.Equal(cloud, "instance", []string{api.TagMap(vm.Tags)["a"], w.Object(web).Text("tags.a"), vm.Name, vm.Serviceofferingname},
		[]string{"2", "2", "renamed", "Medium Instance"})
}
