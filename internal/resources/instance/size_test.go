package instance_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/service/storage"
)

func TestASizeOutsideTheOfferingIsRefusedInThePlan(t *testing.T) {
	cloud := stockUser(t)
	sized := func(arguments ...string) string {
		return config(append(arguments, `service_offering = "Constrained Instance"`)...)
	}
	w := cloud.Workspace()
	w.Configure(sized(`cpu_number = 1`, `memory = 256`)).Fails("plan", "takes a `memory` from 512 to 16384, not 256")
	w.Configure(sized(`cpu_number = 1`, `memory = 512`)).Apply()
	const tooMany = "takes a `cpu_number` from 1 to 8, not 9"
	w.Configure(sized(`cpu_number = 9`, `memory = 512`)).Fails("plan", tooMany)
	w.Configure(sized(`details = { cpuNumber = "9" }`, `power_state = "stopped"`)).Fails("plan", tooMany)
	w.Configure(sized(`cpu_number = 9`, `memory = 512`, `template = "Password template"`)).Fails("plan", tooMany)
}

func TestDisksGrowBeforeTheirFirstUse(t *testing.T) {
	cloud := stockUser(t)
	w := cloud.Workspace().Configure(sizedDisks(10, `start_vm = false`))
	w.Apply()
	w.Configure(sizedDisks(20, `power_state = "running"`)).Apply()
	layout(cloud, "a:20@1")()
	acctest.Equal(cloud, "root disk", storage.GiB(rootVolume(cloud)), 20)
	w.PlansEmpty()
}
