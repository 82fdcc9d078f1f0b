package autoscale_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// awaitNextSecond lets a live server's clock move on. It refuses to delete two like counters in one second.
func awaitNextSecond() {
	if acctest.Live() {
		time.Sleep(time.Second)
	}
}

// counterBlock takes a value that no earlier run has used up.
func counterBlock(name, value string) string {
	return acctest.Block("counter.it", contract.Args("name", name, "counter_provider", "VirtualRouter", "source", "cpu", "value", value))
}

func TestAnOlderServerTakesACounterOnce(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.18.2.5"})
	name := live.NewPrefix() + "load"
	w := cloud.Workspace().Configure(counterBlock(name, name))
	w.Applies("1 added, 0 changed, 0 destroyed")
	w.PlansEmpty()
	w.Configure(counterBlock(name+"-2", name)).Fails("plan", "never takes the same provider, source and value again")
	w.Configure(counterBlock(name, name)).Destroy()
	w.Fails("apply", "even if one has been deleted")
}

func TestTheExampleFindsOneOfTheCountersThatShareAName(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	example, err := os.ReadFile("../../../examples/data-sources/cloudstack_counter/data-source.tf")
	if err != nil {
		t.Fatal(err)
	}
	w := cloud.Workspace().Configure(string(example))
	acctest.Equal(cloud, "warned", strings.Contains(w.Apply(), "of several"), false)
	acctest.Equal(cloud, "provider", w.Object("data.cloudstack_counter.cpu").Text("counter_provider"), "VirtualRouter")
	cloud.Says(w.Configure(`data "cloudstack_counter" "cpu" { name = "VM CPU - average percentage" }`).Run("plan"), "counter of several was taken")
}
