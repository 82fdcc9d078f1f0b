package network_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const removeNIC = "removeNicFromVirtualMachine"

// networks makes isolated networks behind the provider's back.
func networks(cloud *acctest.Cloud, count int) (ids []string) {
	for i := range count {
		ids = append(ids, cloud.Make("createNetwork", "name", fmt.Sprint("side", i), "displaytext", "side", "zoneid", cloud.IDOf("listZones", acctest.Zone),
			"gateway", fmt.Sprintf("10.7.%d.1", i), "netmask", "255.255.255.0",
			"networkofferingid", cloud.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering)))
	}
	return ids
}

func inNetwork(id string) string { return fmt.Sprintf("network_id = %q", id) }

func stoppedInstance(nics string) string {
	return block("cloudstack_instance.it", nics, inZone, `name = "it"`, `service_offering = "Small Instance"`, "start_vm = false",
		fmt.Sprintf("template = %q", acctest.Template))
}

func TestNICsThatAreRemovedTogetherAllGo(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	ids := networks(cloud, 5)
	config := stoppedInstance(inNetwork(ids[0]))
	for i, id := range ids[1:] {
		config += block(fmt.Sprint("cloudstack_nic.n", i), "virtual_machine_id = cloudstack_instance.it.id", inNetwork(id))
	}
	w := cloud.Workspace().Configure(config)
	w.Apply()
	// A live cloud's jobs take time anyway.
	if !acctest.Live() {
		cloud.SetJobTimes(0, 200*time.Millisecond)
	}
	cloud.ResetCalls()
	w.Configure(stoppedInstance(inNetwork(ids[0]))).Applies("0 added, 0 changed, 4 destroyed")
	acctest.Equal(cloud, "NICs", len(acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Nic), 1)
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{removeNIC, removeNIC, removeNIC, removeNIC})
}

func TestARemovalThatJoinsAnotherIsSentAgain(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	ids := networks(cloud, 2)
	config := func(networks ...string) string {
		var nics string
		for _, id := range networks {
			nics += fmt.Sprintf("network_interface { network_id = %q }\n", id)
		}
		return stoppedInstance(nics)
	}
	w := cloud.Workspace().Configure(config(ids...))
	w.Apply()
	// To its sender, a joined removal is a success without an effect.
	obey := cloud.Ignore(removeNIC)
	w.Configure(config(ids[0])).Fails("apply", "still has NIC")
	obey()
	cloud.Inject(simulator.Fault{Match: simulator.Command(removeNIC), Times: 1, Handler: func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"removenicfromvirtualmachineresponse":{"success":true}}`)
	}})
	w.Apply()
	acctest.Equal(cloud, "NICs", len(acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Nic), 1)
}

func TestANICOfACancelledJobIsToBeRemoved(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	ids := networks(cloud, 2)
	w := cloud.Workspace().Configure(stoppedInstance(inNetwork(ids[0])))
	w.Apply()
	instance := w.Object("cloudstack_instance.it").Text("id")
	w = cloud.Workspace().Configure(block("cloudstack_nic.it", fmt.Sprintf("virtual_machine_id = %q\nnetwork_id = %q", instance, ids[1])))
	cloud.Inject(simulator.Fault{Match: simulator.Command("addNicToVirtualMachine"), JobCode: 530, AfterActing: true, Times: 1})
	advice := "may not be plugged in: remove it with `" + removeNIC + " virtualmachineid=" + instance
	doesNotSay(t, w.Fails("apply", advice), "terraform import")
	w.Fails("apply", advice)
}
