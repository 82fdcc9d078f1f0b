package instance_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestLease(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.Leases)})
	week, doomed := config(`lease_duration = 7`, `lease_expiry_action = "stop"`), config(`lease_duration = 7`, `lease_expiry_action = "DESTROY"`)
	has := func(days int, action string) func() {
		return func() {
			acctest.Equal(cloud, "days left", held(cloud).Leaseduration, days)
			acctest.Equal(cloud, "action", held(cloud).Leaseexpiryaction, action)
		}
	}
	cloud.Test(
		created(week, has(7, "STOP")),
		edited(cloud, doomed, 0, has(7, "DESTROY")),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "leaseduration", "90", "leaseexpiryaction", "STOP"), doomed, 0, has(7, "DESTROY")),
		edited(cloud, config(), 0, has(0, "")),
		replaced(week, has(7, "STOP")),
	)
}

func TestALeaseRunsDownWithoutDrift(t *testing.T) {
	acctest.SimulatorOnly(t, "it moves the clock")
	cloud := served(t, simulator.Options{Settings: simulator.On(simulator.Leases)})
	w := cloud.Workspace().Configure(config(`lease_duration = 7`, `lease_expiry_action = "DESTROY"`))
	w.Apply()
	cloud.Advance(48 * time.Hour)
	w.PlansEmpty()
	w.Configure(config(`lease_duration = 7`, `lease_expiry_action = "stop"`)).Apply()
	acctest.Equal(cloud, "days left after a new action", held(cloud).Leaseduration, 5)
	cloud.Advance(10 * 24 * time.Hour)
	w.PlansEmpty()
}

// A custom size makes the server show the lease among the details.
func TestALeaseOutlastsAnEditOfDetailsAfterAResize(t *testing.T) {
	cloud := stockUser(t, simulator.Leases)
	const lease = "lease_duration = 7\nlease_expiry_action = \"STOP\""
	w := cloud.Workspace()
	apply := func(memory int, keyboard, lease string, days int) {
		t.Helper()
		w.Configure(config(lease, `service_offering = "Constrained Instance"`, `cpu_number = 1`, fmt.Sprint("memory = ", memory),
			fmt.Sprintf("details = { keyboard = %q }", keyboard))).Apply()
		vm := held(cloud)
		acctest.Equal(cloud, "instance", fmt.Sprint(vm.Memory, vm.Details["keyboard"], vm.Leaseduration), fmt.Sprint(memory, keyboard, days))
	}
	apply(512, "us", lease, 7)
	apply(1024, "uk", lease, 7)
	w.PlansEmpty()
	apply(512, "uk", "", 0)
	apply(512, "us", "", 0)
}

func TestOldServer(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.18.0.0"})
	w := cloud.Workspace()
	w.Configure(config(`delete_protection = true`)).Fails("plan", "`delete_protection` needs CloudStack 4.20 or later, and this server runs 4.18")
	w.Configure(config(`lease_duration = 1`, `lease_expiry_action = "STOP"`, `password_wo = "x"`, `password_wo_version = 1`)).
		Fails("plan", "`lease_duration` needs CloudStack 4.21", "`password_wo` needs CloudStack 4.19")
	w.Configure(config(`delete_protection = false`, `associate_public_ip_address = true`, block("data_disk", `name = "d"`, `disk_offering = "Small"`))).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "disk's instance", dataVolumes(cloud)["d"].Vmname, "web")
}
