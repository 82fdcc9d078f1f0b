package instance_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// sweep takes one instance through its life, failing each call in turn.
type sweep struct {
	cloud    *acctest.Cloud
	w        *acctest.Workspace
	networks [3]string
}

func newSweep(t *testing.T) *sweep {
	cloud := simulated(t)
	cloud.ServeInProcess()
	s := &sweep{cloud: cloud, w: cloud.Workspace()}
	for i := range s.networks {
		s.networks[i] = cloud.Make("createNetwork", "name", fmt.Sprint("n", i), "displaytext", "n", "zoneid", cloud.IDOf("listZones", acctest.Zone),
			"networkofferingid", cloud.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering),
			"gateway", fmt.Sprintf("10.1.%d.1", i), "netmask", "255.255.255.0")
	}
	return s
}

func (s *sweep) phases(retries int) []acctest.Phase {
	provider := fmt.Sprintf("provider \"cloudstack\" { max_retries = %d }\n", retries)
	cloud := s.cloud
	on := func(i int) string { return block("network_interface", "network_id = "+quoted(s.networks[i])) }
	holds := func(name, offering, script, tag, network string, disks ...string) func() {
		return func() {
			vm := held(cloud)
			acctest.Equal(cloud, "instance", []string{vm.Name, vm.Serviceofferingname, heldUserData(cloud), api.TagMap(vm.Tags)["a"], vm.State},
				[]string{name, offering, script, tag, "Running"})
			wiring(cloud, "n0*", network)()
			layout(cloud, disks...)()
			acctest.Equal(cloud, "volumes", len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), len(disks)+1)
			acctest.Equal(cloud, "address", acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "issourcenat", "false").Virtualmachineid, vm.Id)
		}
	}
	releaseStray := func() {
		for _, address := range acctest.List[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "issourcenat", "false") {
			if address.Id != s.w.Object(web).Text("public_ip_id") {
				cloud.Do("disassociateIpAddress", "id", address.Id)
			}
		}
	}
	return []acctest.Phase{
		{Name: "create", Tidy: releaseStray, Config: provider +
			machine(on(0), on(1), `associate_public_ip_address = true`, `user_data = "#!/bin/one"`, `tags = { a = "1" }`,
				disk("a", `disk_offering = "Small"`)), Holds: holds("web", "Small Instance", "#!/bin/one", "1", "n1", "a:5@1")},
		{Name: "update", Config: provider + machine(on(0), on(2), `associate_public_ip_address = true`, `user_data = "#!/bin/two"`, `tags = { a = "2" }`,
			disk("b", `disk_offering = "Medium"`), `name = "renamed"`, `service_offering = "Medium Instance"`, `root_disk_size = 9`),
			Holds: holds("renamed", "Medium Instance", "#!/bin/two", "2", "n2", "b:20@1")},
		{Name: "destroy", Config: provider, Holds: func() {
			acctest.Equal(cloud, "instances, volumes and addresses left",
				[]int{len(allInstances(cloud)), len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), len(mappedAddresses(cloud))}, []int{0, 0, 0})
		}},
	}
}

func TestSweep(t *testing.T) {
	if !acctest.LongSweep() {
		t.Skip("runs in `make sweep`")
	}
	t.Parallel()
	gateway := answer(502, "<html><title>Bad Gateway</title></html>")
	faults := map[string]simulator.Fault{
		"before the server acts": {Handler: gateway},
		"after the server acts":  {Handler: gateway, AfterActing: true},
		"the server acts late":   {Drop: true, Late: 2},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			s := newSweep(t)
			// Without retries, every fault reaches the resource. A late one gets enough to outlast it.
			hit := s.w.Sweep(fault, s.phases(fault.Late)...)
			for _, command := range []string{"deployVirtualMachine", "createVolume", "associateIpAddress", "stopVirtualMachine", "startVirtualMachine",
				"disassociateIpAddress"} {
				acctest.Equal(s.cloud, "the sweep reached "+command, slices.Contains(hit, acctest.Occurrence{Command: command, N: 1}), true)
			}
		})
	}
}
