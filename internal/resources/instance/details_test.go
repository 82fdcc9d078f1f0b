package instance_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestDetailsThatOnlyRootAdminsMaySend(t *testing.T) {
	for _, version := range []string{"4.18.2.5", "4.20.0.0", "4.20.1.0", newest} {
		t.Run(version, func(t *testing.T) {
			cloud := served(t, simulator.Options{Version: version}).As(simulator.User)
			w := cloud.Workspace().Configure(config(`details = { a = "1" }`))
			w.Apply()
			id := held(cloud).Id
			cloud.As(simulator.Admin).Do("updateVirtualMachine", "id", id, "details[0].a", "1", "details[0].guest.cpu.mode", "custom", "details[0].guest.cpu.model",
				"EPYC")
			cloud.As(simulator.User)
			w.Configure(config(`details = { a = "2" }`)).Apply()
			acctest.Equal(cloud, "details", held(cloud).Details, map[string]string{"a": "2", "guest.cpu.mode": "custom", "guest.cpu.model": "EPYC"})
			if version >= "4.20.1" {
				w.Configure(config(`details = { a = "2", "guest.cpu.mode" = "host-model" }`)).Fails("plan", "root administrator ... guest.cpu.mode")
			}
		})
	}
}

func TestDetailsThatTheOperatorHidesAreNoDrift(t *testing.T) {
	const denied = "user.vm.denied.details"
	cloud := served(t, simulator.Options{Settings: map[string]string{denied: "early"}}).As(simulator.User)
	details := func(early, plain string) string {
		return config(fmt.Sprintf(`details = { early = %q, late = "1", plain = %q }`, early, plain))
	}
	w := cloud.Workspace().Configure(details("1", "1"))
	w.Apply()
	w.PlansEmpty()

	// Only sending it again tells a key that is hidden later from one that was removed.
	cloud.As(simulator.Admin).Do("updateConfiguration", "name", denied, "value", "early, late")
	cloud.As(simulator.User)
	cloud.Says(w.Configure(details("1", "2")).Apply(), "hides the key `late`")
	w.PlansEmpty()
	w.Configure(details("2", "2")).Fails("apply", "only root administrators may set (user.vm.denied.details)")
	held := acctest.One[cloudstack.VirtualMachine](cloud.As(simulator.Admin), "listVirtualMachines", "listall", "true", "id", w.Object(web).Text("id")).Details
	acctest.Equal(cloud, "details", []string{held["early"], held["late"], held["plain"]}, []string{"1", "1", "2"})
}

func TestAnApplianceTakesItsSettingsFromItsOVA(t *testing.T) {
	for _, version := range []string{"4.22.0.0", newest} {
		t.Run(version, func(t *testing.T) {
			cloud := served(t, simulator.Options{Version: version, Hypervisor: simulator.VMware})
			register(cloud, "other", "hypervisor", simulator.VMware, "format", "OVA", "url", "http://images.example.com/a.ova", "deployasis", "true")
			w := cloud.Workspace().Configure(config(newImage, `details = { a = "1" }`))
			w.Apply()
			w.Configure(config(newImage, `details = { a = "1" }`, `uefi = true`)).Fails("plan", "from its OVA ... `uefi`")

			// From 4.22.1 an operator may let some keys through.
			output, planned := w.Configure(config(newImage, `details = { a = "2" }`)).Try("plan")
			cloud.Says(output, "from its OVA ... `details`")
			acctest.Equal(cloud, "planned", planned, version == newest)
			w.Configure(config(newImage, `details = { a = "1" }`, `display_name = "edited"`)).Apply()
			acctest.Equal(cloud, "stops", calls(cloud, "stopVirtualMachine"), 0)
		})
	}
}
