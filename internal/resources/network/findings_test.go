package network_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func failBarely(cloud *acctest.Cloud, command, text string) {
	cloud.Inject(simulator.Fault{Match: simulator.Command(command), JobCode: 530, JobText: text, Times: 1})
}

func TestAFailedChangeOfMembersNamesThoseAtFault(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud}
	home, other := owner.Network("home", "10.1.1.1", "255.255.255.0"), owner.Network("other", "10.1.2.1", "255.255.255.0")
	sound, astray, destroyed := owner.Instance("sound", home), owner.Instance("astray", other), owner.Instance("ruined", home)
	cloud.Do("destroyVirtualMachine", "id", destroyed)
	w := cloud.Workspace()
	balancing := func(members ...string) *acctest.Workspace {
		return w.Configure(block(public, fmt.Sprintf("network_id = %q", home)) +
			balancerBlock(`name = "http"`, `algorithm = "source"`, `member_ids = compact(["`+strings.Join(members, `", "`)+`"])`))
	}
	balancing().Apply()

	output := balancing(sound, astray, destroyed).Fails("apply", `"astray" ... has no NIC in the rule's network`, `"ruined" (`+destroyed+`) is Destroyed`)
	doesNotSay(t, output, `"sound"`)

	failBarely(cloud, "assignToLoadBalancerRule", "Failed to assign load balancer rule")
	doesNotSay(t, balancing(sound).Fails("apply", `"sound" (`+sound+`) is Running`, `network "home" is Implemented`), "no NIC")

	w.Apply()
	failBarely(cloud, "removeFromLoadBalancerRule", "Failed to remove instance from load balancer rule")
	balancing().Fails("apply", `rule "http" is Active`, `"sound" (`+sound+`) is Running`)
}

func TestAFailedDeletionBlamesOnlyWhatIsInTheNetwork(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24"))
	w.Apply()
	failBarely(cloud, "deleteNetwork", "Failed to delete network")
	doesNotSay(t, w.Fails("destroy", `network "lan" is Allocated`, "no instance is listed in it"), "expunge")

	acctest.Owner{Cloud: cloud}.Instance("guest", w.Object(lan).Text("id"))
	doesNotSay(t, w.Fails("destroy", `instance "guest" (Running`), "expunge")
}

func TestAUserIsToldThatDestroyedInstancesAreHidden(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24"))
	w.Apply()
	cloud.Do("destroyVirtualMachine", "id", acctest.Owner{Cloud: cloud}.Instance("guest", w.Object(lan).Text("id")))
	w.Fails("destroy", "no instance is listed in it", "your role is not shown destroyed instances")
}

func TestOtherBareFailuresSayTheObjectsState(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN) + vpcBlock(`name = "main"`) + block(mapped, inLAN) +
		block("cloudstack_loadbalancer_rule.web", "ip_address_id = "+public+".id", `name = "http"`, `algorithm = "source"`,
			"public_port = 80", "private_port = 80", "member_ids = []"))
	w.Apply()
	failBarely(cloud, "deleteVPC", "Failed to delete VPC")
	failBarely(cloud, "deleteLoadBalancerRule", "Failed to delete load balancer")
	failBarely(cloud, "disassociateIpAddress", "Failed to disassociate IP address")
	w.Fails("destroy", `VPC "main" is Enabled`, `rule "http" is Add`, `address `+w.Object(mapped).Text("ip_address")+` is Allocated`)
}
