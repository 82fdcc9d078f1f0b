package instance_test

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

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
		resource.TestStep{PreConfig: func() { cloud.Advance(48 * time.Hour) }, Config: week, PlanOnly: true},
		edited(cloud, doomed, 0, has(5, "DESTROY")),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "leaseduration", "90", "leaseexpiryaction", "STOP"), doomed, 0, has(7, "DESTROY")),
		edited(cloud, config(), 0, has(0, "")),
		replaced(week, has(7, "STOP")),
		resource.TestStep{PreConfig: func() { cloud.Advance(10 * 24 * time.Hour) }, Config: week, PlanOnly: true},
	)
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
