package live_test

import (
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func (a actor) in(projectID string) actor {
	a.scope = []string{"projectid", projectID}
	return a
}

func (a actor) create(command, name string, params ...string) string {
	a.t.Helper()
	return a.rows(command, slices.Concat(params, a.scope, []string{"name", name})...)[0].ID
}

func (a actor) createInZone(command, name string, params ...string) string {
	a.t.Helper()
	return a.create(command, name, append(params, "zoneid", a.idOf("listZones", stock.Zone))...)
}

func (a actor) network(name string) string {
	return a.createInZone("createNetwork", name, "displaytext", name, "networkofferingid", a.idOf("listNetworkOfferings", stock.NetworkOffering))
}

func (a actor) instance(name, networkID string, params ...string) string {
	return a.createInZone("deployVirtualMachine", name,
		append(params, "networkids", networkID, "serviceofferingid", a.idOf("listServiceOfferings", stock.SmallOffering),
			"templateid", a.idOf("listTemplates", stock.Template, "templatefilter", "featured", "showunique", "true"))...)
}

// estate makes objects of every kind that use each other.
func (a actor) estate(prefix string) {
	network := a.network(prefix + "lan")
	a.create("createSSHKeyPair", prefix+"key")
	instance := a.instance(prefix+"web", network, "keypair", prefix+"key",
		"affinitygroupids", a.create("createAffinityGroup", prefix+"apart", "type", "host anti-affinity"),
		"userdataid", a.create("registerUserData", prefix+"boot", "userdata", base64.StdEncoding.EncodeToString([]byte("#"+prefix))))
	a.do("associateIpAddress", append([]string{"networkid", network}, a.scope...)...)
	volume := a.createInZone("createVolume", prefix+"data", "diskofferingid", a.idOf("listDiskOfferings", stock.SmallDisk))
	a.do("attachVolume", "id", volume, "virtualmachineid", instance)
	a.do("createSnapshot", "volumeid", volume, "name", prefix+"before")
	a.createInZone("registerTemplate", prefix+"base", "displaytext", "base", "format", stock.TemplateFormat, "hypervisor", stock.Hypervisor,
		"url", "http://images.example.com/base.vhd", "ostypeid", a.rows("listOsTypes")[0].ID)
	vpc := a.createInZone("createVPC", prefix+"main", "displaytext", "main", "cidr", "10.0.0.0/16", "vpcofferingid", a.idOf("listVPCOfferings", stock.VPCOffering))
	a.createInZone("createNetwork", prefix+"tier", "displaytext", "tier", "vpcid", vpc, "gateway", "10.0.1.1", "netmask", "255.255.255.0",
		"networkofferingid", a.idOf("listNetworkOfferings", stock.TierOffering), "aclid", a.rows("createNetworkACLList", "name", prefix+"acl", "vpcid", vpc)[0].ID)
	// Each refers to the one before it, which cannot go first.
	var previous string
	for _, name := range []string{"a", "b", "c"} {
		id := a.create("createSecurityGroup", prefix+name)
		if owner := a.rows("listAccounts")[0].Name; previous != "" && a.scope == nil {
			a.do("authorizeSecurityGroupIngress", "securitygroupid", id, "protocol", "all", "usersecuritygrouplist[0].account", owner,
				"usersecuritygrouplist[0].group", previous)
		}
		previous = prefix + name
	}
}

// everything returns what the server holds for all accounts and projects.
func everything(t *testing.T, server *simulator.Server) (all []string) {
	admin := actor{t, server, simulator.Admin, nil}
	for list := range strings.FieldsSeq(`listVirtualMachines listVolumes listSnapshots listTemplates listUserData listSSHKeyPairs
		listAffinityGroups listSecurityGroups listNetworks listVPCs listNetworkACLLists listPublicIpAddresses`) {
		params := []string{"listall", "true"}
		if list == "listTemplates" {
			params = append(params, "templatefilter", "all")
		}
		for _, row := range slices.Concat(admin.rows(list, params...), admin.rows(list, append(params, "projectid", "-1")...)) {
			all = append(all, list+" "+row.Name+" "+row.ID)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestSweepDeletesOnlyWhatTheTestsMade(t *testing.T) {
	for release, role := range map[string]simulator.Role{"4.18.0.0": simulator.User, "4.20.2.0": simulator.DomainAdmin, "4.22.0.0": simulator.Admin} {
		t.Run(release+" "+string(role), func(t *testing.T) {
			server := start(t, simulator.Options{Version: release, Settings: simulator.On(simulator.UsersMayExpunge)})
			caller := actor{t, server, role, nil}
			inProject := caller.in(caller.idOf("listProjects", stock.Project))
			for _, lookalike := range []string{"", live.Mark, "my-" + live.NewPrefix()} {
				caller.estate(lookalike)
				inProject.estate(lookalike)
			}
			actor{t, server, simulator.Outsider, nil}.estate(live.NewPrefix())
			caller.in(caller.create("createProject", "other", "displaytext", "other")).estate(live.NewPrefix())
			spared := everything(t, server)

			caller.estate(live.NewPrefix())
			inProject.estate(live.NewPrefix())
			if role != simulator.User {
				caller.do("destroyVirtualMachine", "id", caller.instance(live.NewPrefix()+"old", caller.network(live.NewPrefix()+"lan")))
			}
			pageSize := func(size string) {
				actor{t, server, simulator.Admin, nil}.do("updateConfiguration", "name", "default.page.size", "value", size)
			}
			pageSize("3")
			check(t, connect(t, server, live.Keys(server.Keys(role))).Sweep(t.Context(), stock.Project, io.Discard))
			pageSize("500")
			if diff := cmp.Diff(spared, everything(t, server)); diff != "" {
				t.Errorf("after the sweep (-lost +left):\n%s", diff)
			}
		})
	}
}

func TestSweepReportsWhatAStrangerUsesAndGoesOn(t *testing.T) {
	server := start(t, simulator.Options{})
	admin, prefix := actor{t, server, simulator.Admin, nil}, live.NewPrefix()
	admin.instance("theirs", admin.network(prefix+"used"))
	spared := everything(t, server)
	admin.network(prefix + "unused")

	var log strings.Builder
	fails(t, connect(t, server, live.Keys(server.Keys(simulator.Admin))).Sweep(t.Context(), "no such project", &log), "network "+prefix+"used remains")
	if diff := cmp.Diff(spared, everything(t, server)); diff != "" || log.String() != "deleted network "+prefix+"unused\n" {
		t.Errorf("the sweep logged %q, and (-lost +left):\n%s", log.String(), diff)
	}
}
