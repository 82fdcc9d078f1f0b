package instance_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/storage"
)

func sizedDisks(gib int, more ...string) string {
	return config(append(more, fmt.Sprint("root_disk_size = ", gib), disk("a", `disk_offering = "Small"`, fmt.Sprint("size = ", gib)))...)
}

func TestXenServerGrowsDisksWithinTheOneStop(t *testing.T) {
	cloud := served(t, simulator.Options{Hypervisor: simulator.XenServer})
	w := cloud.Workspace().Configure(sizedDisks(10))
	w.Apply()
	w.Configure(sizedDisks(20, "allow_stop_for_update = false")).Fails("plan", "must be stopped to change `root_disk_size`, `data_disk`")
	cloud.Says(w.Configure(sizedDisks(20, `user_data = "#!/bin/new"`)).Apply(), "web will be restarted ... `root_disk_size`")
	layout(cloud, "a:20@1")()
	acctest.Equal(cloud, "root disk", storage.GiB(rootVolume(cloud)), 20)

	// A new disk is grown before it is attached.
	w.Configure(sizedDisks(20, `user_data = "#!/bin/new"`, disk("b", `disk_offering = "Small"`, "size = 7"))).Apply()
	layout(cloud, "a:20@1", "b:7@2")()
	acctest.Equal(cloud, "stops and state", fmt.Sprint(calls(cloud, "stopVirtualMachine"), held(cloud).State), "1Running")
}

// Only root administrators see whether storage is managed, so its refusal is the first news of it.
func TestManagedStorageGrowsDisksWithinAStop(t *testing.T) {
	cloud := served(t, simulator.Options{Hypervisor: simulator.KVM})
	w := cloud.Workspace().Configure(sizedDisks(10))
	w.Apply()
	cloud.Inject(simulator.Fault{
		Match: func(call simulator.Call) bool {
			return call.Command == "resizeVolume" && call.Params.Get("id") != rootVolume(cloud).Id && held(cloud).State == "Running"
		},
		JobCode: 431, JobText: "This kind of KVM disk cannot be resized while it is connected to a VM that's not in the Stopped state.",
	})
	added := disk("b", `disk_offering = "Small"`)
	w.Configure(sizedDisks(20, "allow_stop_for_update = false")).Fails("apply", "not in the Stopped state ... `allow_stop_for_update = true`")
	cloud.Says(w.Configure(sizedDisks(20, added)).Apply(), "web is restarted to resize")
	layout(cloud, "a:20@1", "b:5@2")()
	acctest.Equal(cloud, "volumes", len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), 3)
	acctest.Equal(cloud, "stops and state", fmt.Sprint(calls(cloud, "stopVirtualMachine"), held(cloud).State), "1Running")
	w.PlansEmpty()
}
