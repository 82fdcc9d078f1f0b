package network_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestSourceNATAddressIsExplained(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	stack := acctest.Network("lan", "10.1.1.0/24") + block(mapped, inLAN) + acctest.Instance("web", "lan", "depends_on = ["+mapped+"]")
	w := cloud.Workspace().Configure(stack + natBlock() + block(rule, "ip_address_id = "+mapped+".id", `project = "terraform"`,
		`name = "http"`, `algorithm = "source"`, "public_port = 80", "private_port = 80", "member_ids = []"))
	w.Fails("apply", `is the source NAT address of network "lan" ... cloudstack_port_forward`, "the address is in no project")
	address := w.Object(mapped).Text("ip_address")
	says(t, w.Destroy(), "Warning: Address "+address+" stays with its network")
	acctest.Equal(cloud, "addresses left", len(acctest.List[api.Named](cloud, "listPublicIpAddresses")), 0)
}

func TestAnAddressAcquiredAgainIsNotOurs(t *testing.T) {
	for _, writer := range []string{"this release", "0.6.0"} {
		t.Run(writer, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			base := acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") + acctest.Instance("web", "lan") +
				acctest.Network("other", "10.1.2.0/24", "source_nat_ip = true") + acctest.Instance("spare", "other")
			w := cloud.Workspace().Configure(base + block(mapped, inLAN) + natBlock())
			// With the time of acquisition in state, not even the same network and instance mislead.
			network, instance := lan, web
			if writer == "0.6.0" {
				network, instance = "cloudstack_network.other", spare
				w.Legacy().Apply()
			} else {
				w.Apply()
			}
			id := w.Object(mapped).Text("id")
			cloud.Do("disassociateIpAddress", "id", id)
			cloud.Advance(time.Minute)
			cloud.Do("associateIpAddress", "networkid", w.Object(network).Text("id"), "ipaddress", w.Object(mapped).Text("ip_address"))
			cloud.Do("enableStaticNat", "ipaddressid", id, "virtualmachineid", w.Object(instance).Text("id"))

			says(t, w.Run("plan"), "2 to add, 0 to change, 0 to destroy")
			cloud.ResetCalls()
			says(t, w.Configure(base).Apply("-refresh=false"), "2 destroyed")
			acctest.Equal(cloud, "changes", cloud.Changes(), nil)
		})
	}
}

func TestAddressTakesItsParentsProjectBeforeTheProviders(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.Do("createProject", "name", "other", "displaytext", "other")
	w := cloud.Workspace().Configure(`provider "cloudstack" { project = "other" }` + "\n" +
		acctest.Network("lan", "10.1.1.0/24", `project = "terraform"`) + block(public, inLAN, `ip_address = "192.168.2.77"`))
	w.Apply()
	a := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "projectid", api.AnyProject)
	acctest.Equal(cloud, "address", []string{a.Project, a.Ipaddress}, []string{acctest.Project, "192.168.2.77"})
}

func TestManyAddressesRefreshInBulk(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs 200 free public addresses")
	const count = 200
	cloud := acctest.Alone(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24", `project = "terraform"`) +
		block(public, inLAN, `project = "terraform"`, fmt.Sprint("count = ", count)))
	w.Apply("-parallelism=50")
	acctest.Equal(cloud, "addresses", len(w.Objects(public)), count)
	cloud.ResetCalls()
	w.PlansEmpty()
	// Ten single reads, a probe and a page, beside the project and the network.
	if calls := len(cloud.Calls()); calls > 14 {
		t.Errorf("the plan took %d calls, want at most 14", calls)
	}
}

func TestTheAdviceOnASourceNATAddressWorks(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	stack := acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN) + acctest.Instance("web", "lan", "depends_on = ["+public+"]")
	w := cloud.Workspace().Configure(stack + block(nat, "ip_address_id = "+public+".id", onWeb))
	w.Fails("apply", "Add a second `cloudstack_ipaddress` and map that one", "helps only before a network has its first address")
	w.Configure(stack + block(mapped, inLAN) + natBlock()).Apply()

	inVPC := vpcBlock(`name = "main"`) + `data "cloudstack_ipaddress" "vpc" { ip_address = cloudstack_vpc.main.source_nat_ip }` + "\n" +
		block("cloudstack_static_nat.vpc", "ip_address_id = data.cloudstack_ipaddress.vpc.id", onWeb)
	doesNotSay(t, w.Configure(stack+block(mapped, inLAN)+natBlock()+inVPC).Fails("apply", `of VPC ... Add a second`), "source_nat_ip = true")
}

// loseQueuedAddress loses the answer to the next request for an address, whose job ends only once somebody asks for it.
func loseQueuedAddress(cloud *acctest.Cloud) {
	cloud.SetJobTimes(0, time.Hour)
	cloud.Inject(simulator.Fault{Match: simulator.Command("associateIpAddress"), Drop: true, AfterActing: true, Times: 1})
	cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if call.Command == "queryAsyncJobResult" {
			cloud.FinishJobs()
		}
		return false
	}})
}

func TestAnAddressWhoseJobIsQueuedIsNotLost(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct{ config, address, attribute string }{
		"in a new network": {acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN), public, "id"},
		"by its address":   {acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN, `ip_address = "192.168.2.77"`), public, "id"},
		"for source NAT":   {acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true"), lan, "source_nat_ip_id"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := served(t, simulator.User, simulator.Options{})
			loseQueuedAddress(cloud)
			w := cloud.Workspace().Configure(each.config)
			w.Apply()
			acctest.Equal(cloud, "changes", cloud.Changes(), []string{"createNetwork", "associateIpAddress"})
			acctest.Equal(cloud, "the address", w.Object(each.address).Text(each.attribute), acctest.One[api.Named](cloud, "listPublicIpAddresses").ID)
		})
	}
	t.Run("for a role that may not list jobs", func(t *testing.T) {
		cloud := served(t, simulator.User, simulator.Options{})
		loseQueuedAddress(cloud)
		cloud.Inject(simulator.Fault{Match: simulator.Command("listAsyncJobs"), Code: 432, Text: "The API is not available for the account"})
		cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24")+block(public, inLAN, `ip_address = "192.168.2.77"`)).
			Fails("apply", "may still be working on the request")
	})
	t.Run("in a network that others may use", func(t *testing.T) {
		cloud := served(t, simulator.User, simulator.Options{})
		networkID := acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0")
		loseQueuedAddress(cloud)
		cloud.Workspace().Configure(block(public, fmt.Sprintf("network_id = %q", networkID))).Fails("apply", "nothing proves ... (192.168.2.2,")
		acctest.Equal(cloud, "changes", cloud.Changes(), []string{"associateIpAddress"})
	})
}
