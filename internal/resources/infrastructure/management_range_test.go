package infrastructure_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func managed(name, start, end string, more ...string) string {
	return block("management_ip_range."+name, append(more, podA, args("start_ip", start, "end_ip", end))...)
}

func TestAPodAndItsFurtherRangesLeaveEachOtherAlone(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	kept := managed("a", "10.20.0.90", "10.20.0.99") + managed("b", "10.20.0.110", "10.20.0.119")
	r.with(kept, managed("c", "10.20.0.120", "10.20.0.129")).Apply()
	// A deletion reverses the order of the others.
	r.with(kept).Applies("0 added, 0 changed, 1 destroyed")
	r.PlansEmpty()

	r.cloud.ResetCalls()
	r.with(strings.Replace(kept, "10.20.0.99", "10.20.0.110", 1)).Fails("plan", "overlaps the pod's range 10.20.0.110-10.20.0.119")
	r.with(strings.Replace(kept, "10.20.0.99", "10.20.1.99", 1)).Fails("plan", "outside the gateway's subnet")
	r.with(kept).Write("main.tf", strings.Replace(r.Read("main.tf"), `"10.20.0.9"`, `"10.20.0.8"`, 1))
	r.Fails("apply", "would record the range 10.20.0.90-10.20.0.99 as 10.20.0.80-10.20.0.89")

	// An import takes the first range for the pod's own, and the configuration puts that right.
	podID := r.id("pod.a")
	r.with(kept).Run("state", "rm", "cloudstack_pod.a")
	r.Run("import", "cloudstack_pod.a", podID)
	r.Apply()
	r.PlansEmpty()
	acctest.Equal(r.cloud, "changes", r.cloud.Changes(), nil)
}

func TestSystemVMsAreEvictedFromAManagementRange(t *testing.T) {
	acctest.SimulatorOnly(t, "a stock server may give system VMs the addresses of any range")
	cloud, w := withHardware(t)
	w.Configure(wholeZone() + managed("a", "10.20.0.10", "10.20.0.19", "for_system_vms = true")).Apply()
	acctest.One[cloudstack.SystemVm](cloud, "listSystemVms", "zoneid", w.Object("cloudstack_zone.west").Text("id"))
	cloud.Says(w.Configure(wholeZone()+managed("a", "10.20.0.10", "10.20.0.29", "for_system_vms = true")).Apply(), "its system VMs destroyed")
	acctest.Equal(cloud, "the zone's state", stateOfWest(cloud), "Enabled")
}
