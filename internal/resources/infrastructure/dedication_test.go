package infrastructure_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func dedicated(name, place, domain string, more ...string) string {
	return block("dedication."+name, append(more, place, "domain_id = cloudstack_domain."+domain+".id")...)
}

func TestADedicationIsForOnePlace(t *testing.T) {
	r := newRack(t, simulator.Options{})
	for _, places := range []string{`pod_id = ""`, zoneA + "\n" + podA} {
		r.with(r.domain("x"), dedicated("a", places, "x")).Fails("apply", "Set exactly one of")
	}
	r.clear()
}

func TestADedicationOutlivesARefusedOwner(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	common := r.domain("x") + r.domain("y") + dedicated("outer", podA, "x")
	inner := func(domain string, more ...string) string {
		return dedicated("inner", clusterA, domain, append(more, "depends_on = [cloudstack_dedication.outer]")...)
	}
	r.with(common, inner("x")).Apply()
	r.cloud.ResetCalls()
	r.with(common, inner("x", `account = "nobody"`)).Fails("apply", `has no account named "nobody"`)
	acctest.Equal(r.cloud, "changes", r.cloud.Changes(), nil)

	r.with(common, inner("y")).Fails("apply", "is already dedicated")
	held := acctest.One[cloudstack.DedicatedCluster](r.cloud, "listDedicatedClusters", "clusterid", r.id("cluster.a"))
	acctest.Equal(r.cloud, "the owner", held.Domainid, r.id("domain.x"))
	r.with(common, inner("x")).PlansEmpty()
}

func TestADedicationAbsorbsNoOther(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	common := r.domain("x") + dedicated("inner", clusterA, "x")
	r.with(common).Apply()
	r.cloud.ResetCalls()
	r.with(common, dedicated("outer", zoneA, "x")).Fails("apply", "would delete the same owner's dedication of cluster "+r.id("cluster.a"))
	r.with(common, dedicated("twin", clusterA, "x")).Fails("apply", "import cluster:"+r.id("cluster.a"))
	acctest.Equal(r.cloud, "changes", r.cloud.Changes(), nil)
}

func TestAZoneKeepsItsDNSSuffixWhenItsDedicationEnds(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	r.ofZone = args("domain", "zone.example.com")
	r.with(r.domain("x"), dedicated("a", zoneA, "x")).Apply()
	r.PlansEmpty()
	r.with(r.domain("x")).Applies("0 added, 0 changed, 1 destroyed")
	held := acctest.One[cloudstack.Zone](r.cloud, "listZones", "id", r.id("zone.a"))
	acctest.Equal(r.cloud, "the suffix and the domain", []string{held.Domain, held.Domainid}, []string{"zone.example.com", ""})
	r.PlansEmpty()
}

// joinGroup gives the caller an instance in a dedication's affinity group. The simulator has no such groups, so there the listing says so.
func joinGroup(cloud *acctest.Cloud, groupID string) {
	if acctest.Live() {
		owner := acctest.Owner{Cloud: cloud}
		owner.Instance("web", owner.Network("web", "10.1.1.1", "255.255.255.0"), "affinitygroupids", groupID, "startvm", "false")
		return
	}
	cloud.Inject(simulator.Fault{
		Match: func(call simulator.Call) bool { return call.Params.Get("affinitygroupid") == groupID },
		Handler: func(reply http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(reply, `{"listvirtualmachinesresponse":{"count":1,"virtualmachine":[{"id":"3f0c7a52-8d1e-4b7a-9a55-0c2d6f1e9b44","name":"web"}]}}`)
		},
	})
}

func TestTheLastDedicationKeepsAGroupThatHasInstances(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	caller := acctest.One[cloudstack.Account](r.cloud, "listAccounts")
	mine := func(name string, more ...string) string {
		return block("dedication."+name, append(more, args("account", caller.Name, "domain_id", caller.Domainid))...)
	}
	other := block("cluster.b", zoneA, podA, args("cluster_name", "b", "cluster_type", "CloudManaged", "hypervisor", simulator.Hypervisor))
	r.with(other, mine("a", clusterA), mine("b", "cluster_id = cloudstack_cluster.b.id")).Apply()
	joinGroup(r.cloud, r.Object("cloudstack_dedication.a").Text("affinity_group_id"))

	r.with(other, mine("a", clusterA)).Applies("0 added, 0 changed, 1 destroyed")
	r.with(other).Fails("apply", `would delete their affinity group, which holds instance "web"`, "force_destroy = true")
	r.with(other, mine("a", clusterA, "force_destroy = true")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(r.cloud, "changes", r.changes(other), []string{"releaseDedicatedCluster"})
}

var guestNetwork = block("physical_network.a", zoneA, args("name", "a", "vlan", "100-199"), `isolation_methods = ["VLAN"]`)

func TestDedicatedVLANsAreNeitherMergedNorLost(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	vlans := func(name, span string) string {
		return block("guest_vlan_dedication."+name, "physical_network_id = cloudstack_physical_network.a.id", args("vlan_range", span))
	}
	common := guestNetwork + vlans("a", "110-119")
	r.with(guestNetwork, vlans("a", "110-119,130-139")).Fails("plan", "is not one range")
	r.with(common, vlans("b", "130-139")).Apply()
	r.cloud.ResetCalls()
	r.with(common, vlans("b", "130-139"), vlans("c", "120-125")).Fails("apply", "would merge it into the same owner's range 110-119")
	r.with(common, vlans("b", "120-139")).Fails("plan", "110-119 is in its way")
	r.with(common, vlans("b", "130-200")).Fails("plan", "has only the VLANs")
	acctest.Equal(r.cloud, "changes", r.cloud.Changes(), nil)
}

func TestAPublicRangeChangesItsOwnerInPlace(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	caller := acctest.One[cloudstack.Account](r.cloud, "listAccounts")
	common := guestNetwork + r.domain("x") + block("project.a", args("name", r.prefix+"project"))
	owned := func(owner string) *acctest.Workspace {
		return r.with(common, block("vlan_ip_range.a", zoneA, owner, "physical_network_id = cloudstack_physical_network.a.id",
			args("for_virtual_network", "true", "vlan", "71", "gateway", "203.0.113.1", "netmask", "255.255.255.0", "start_ip", "203.0.113.9")))
	}
	owned("for_system_vms = true").Apply()
	id := r.id("vlan_ip_range.a")
	for _, step := range []struct {
		owner string
		want  []string
	}{
		{args("account", caller.Name, "domain_id", caller.Domainid), []string{caller.Name, caller.Domainid, ""}},
		{"project_id = cloudstack_project.a.id", []string{"", caller.Domainid, r.id("project.a")}},
		{"domain_id = cloudstack_domain.x.id", []string{"", r.id("domain.x"), ""}},
		{"for_system_vms = true", []string{"", "", ""}},
	} {
		owned(step.owner).Applies("0 added, 1 changed, 0 destroyed")
		held := acctest.One[cloudstack.VlanIpRange](r.cloud, "listVlanIpRanges", "id", id)
		if held.Projectid != "" {
			// The server names the project's hidden account, which must stay out of state.
			held.Account = r.Object("cloudstack_vlan_ip_range.a").Text("account")
		}
		acctest.Equal(r.cloud, "the owner", []string{held.Account, held.Domainid, held.Projectid}, step.want)
		r.PlansEmpty()
	}
}
