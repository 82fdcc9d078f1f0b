package instance_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestDynamicScalingIsForbiddenAndAllowedAgain(t *testing.T) {
	acctest.SimulatorOnly(t, "it turns dynamic scaling on for the whole cloud")
	cloud := stockUser(t, "enable.dynamic.scale.vm")
	register(cloud, "tools", "isdynamicallyscalable", "true")
	forbidden := config(`template = "tools"`, "dynamic_scaling_enabled = false")
	w := cloud.Workspace().Configure(forbidden)
	w.Apply()
	acctest.Equal(cloud, "scalable", held(cloud).Isdynamicallyscalable, false)

	elsewhere(cloud, "updateVirtualMachine", "isdynamicallyscalable", "true")()
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "scalable after drift", held(cloud).Isdynamicallyscalable, false)

	w.Configure(config(`template = "tools"`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "scalable by default", held(cloud).Isdynamicallyscalable, true)
	w.PlansEmpty()
}
