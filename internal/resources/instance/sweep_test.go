package instance_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// sweep takes one instance through its life, failing one call in each phase.
type sweep struct {
	cloud    *acctest.Cloud
	w        *acctest.Workspace
	networks [3]string
}

// phase is a configuration, and what the server must hold once it is applied.
type phase struct {
	name, config string
	holds        func()
}

func newSweep(t *testing.T) *sweep {
	cloud := simulated(t)
	s := &sweep{cloud: cloud, w: cloud.Workspace()}
	for i := range s.networks {
		s.networks[i] = cloud.Make("createNetwork", "name", fmt.Sprint("n", i), "zoneid", cloud.IDOf("listZones", acctest.Zone),
			"networkofferingid", cloud.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering), "gateway", fmt.Sprintf("10.1.%d.1", i), "netmask", "255.255.255.0")
	}
	return s
}

func (s *sweep) phases() []phase {
	// Without retries, every fault reaches the resource.
	const provider = "provider \"cloudstack\" { max_retries = 0 }\n"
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
	return []phase{
		{"create", provider + instance(on(0), on(1), `associate_public_ip_address = true`, `user_data = "#!/bin/one"`, `tags = { a = "1" }`,
			disk("a", `disk_offering = "Small"`)), holds("web", "Small Instance", "#!/bin/one", "1", "n1", "a:5@1")},
		{"update", provider + instance(on(0), on(2), `associate_public_ip_address = true`, `user_data = "#!/bin/two"`, `tags = { a = "2" }`,
			disk("b", `disk_offering = "Medium"`), `name = "renamed"`, `service_offering = "Medium Instance"`, `root_disk_size = 9`),
			holds("renamed", "Medium Instance", "#!/bin/two", "2", "n2", "b:20@1")},
		{"destroy", provider, func() {
			acctest.Equal(cloud, "instances, volumes and addresses left",
				[]int{len(machines(cloud)), len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), len(mappedAddresses(cloud))}, []int{0, 0, 0})
		}},
	}
}

// failCall fails the call with this number from now on, and returns a function that says which it was.
func (s *sweep) failCall(number int, fault simulator.Fault) (stop func() (hit *simulator.Call)) {
	var mu sync.Mutex
	var hit *simulator.Call
	fault.Match = func(call simulator.Call) bool {
		mu.Lock()
		defer mu.Unlock()
		if number--; number == 0 {
			hit = &call
		}
		return number == 0
	}
	remove := s.cloud.Inject(fault)
	return func() *simulator.Call {
		remove()
		mu.Lock()
		defer mu.Unlock()
		return hit
	}
}

// TestSweep fails the first call of each phase, then the second, and so on until no phase has that many.
func TestSweep(t *testing.T) {
	t.Parallel()
	gateway := answer(502, "<html><title>Bad Gateway</title></html>")
	for name, fault := range map[string]simulator.Fault{
		"before the server acts": {Handler: gateway},
		"after the server acts":  {Handler: gateway, AfterActing: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSweep(t)
			var failed []string
			for number, reached := 1, true; reached && !t.Failed(); number++ {
				reached = false
				for _, p := range s.phases() {
					stop := s.failCall(number, fault)
					output, succeeded := s.w.Configure(p.config).Try("apply", "-auto-approve")
					if hit := stop(); hit != nil {
						reached, failed = true, append(failed, hit.Command)
						t.Logf("%s: call %d, %s, failed", p.name, number, hit.Command)
					} else if !succeeded {
						t.Fatalf("%s failed without a fault:\n%s", p.name, output)
					}
					if !succeeded {
						s.w.Apply()
					}
					p.holds()
				}
			}
			for _, command := range []string{"deployVirtualMachine", "createVolume", "associateIpAddress", "stopVirtualMachine", "startVirtualMachine", "disassociateIpAddress"} {
				acctest.Equal(s.cloud, "the sweep reached "+command, slices.Contains(failed, command), true)
			}
		})
	}
}
