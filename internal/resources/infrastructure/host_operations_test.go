package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const withPassword = `password = "first-Secret-1"`

func TestADisabledHostIsDisabledAgainAfterMaintenance(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	for _, step := range [][2]string{{"", "Disabled"}, {"maintenance = true", "Maintenance"}, {"", "Disabled"}} {
		r.with(r.host(withPassword, `allocation_state = "Disabled"`, step[0])).Apply()
		acctest.Equal(r.cloud, "the server and state",
			[]string{hostState(r.cloud, r.Workspace), r.Object("cloudstack_host.a").Text("resource_state")}, []string{step[1], step[1]})
		r.PlansEmpty()
	}
}

func TestMaintenanceFromElsewhereEndsOnlyIfTheConfigurationSaysSo(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs a host that stays on its way to maintenance")
	r := newRack(t, simulator.Options{})
	r.with(r.host(withPassword)).Apply()
	r.cloud.Do("prepareHostForMaintenance", "id", r.id("host.a"))
	acctest.Equal(r.cloud, "changes", r.changes(r.host(withPassword, `host_tags = ["ssd"]`)), []string{"updateHost"})
	acctest.Equal(r.cloud, "changes", r.changes(r.host(withPassword, `host_tags = ["ssd"]`, "maintenance = false")), []string{"cancelHostMaintenance"})
}

func TestMaintenanceMovesInstancesAndSparesThoseOfALastHost(t *testing.T) {
	cloud, w := withHardware(t)
	w.Configure(ownCluster(cloud) + ownPool(cloud, "fast")).Apply()
	vmID := deploy(cloud, w, "tags", "fast")
	defer cloud.Do("destroyVirtualMachine", "id", vmID, "expunge", "true")
	serviced := ownCluster(cloud, "maintenance = true") + ownPool(cloud, "fast")
	cloud.ResetCalls()
	w.Configure(serviced).Fails("apply", "is in use, and will enter maintenance", `no other enabled host to take instance "web"`)
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)

	spare := host(cloud, "b", clusterA, withPassword)
	w.Configure(ownCluster(cloud) + ownPool(cloud, "fast") + spare).Apply()
	cloud.Says(w.Configure(serviced+spare).Apply(), "They move to other hosts")
	vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "id", vmID)
	acctest.Equal(cloud, "the instance", []string{vm.State, vm.Hostid}, []string{"Running", w.Object("cloudstack_host.b").Text("id")})
}

func TestAHostsPasswordChangesInPlace(t *testing.T) {
	for hypervisor, target := range map[string][2]string{simulator.KVM: {"hostid", "host.a"}, simulator.XenServer: {"clusterid", "cluster.a"}} {
		t.Run(hypervisor, func(t *testing.T) {
			acctest.SimulatorOnly(t, "the Simulator hypervisor takes no new password")
			r := newRack(t, simulator.Options{Hypervisor: hypervisor})
			r.with(r.host(withPassword)).Apply()
			for _, step := range [][2]string{
				{args("password", "second-Secret-2"), "second-Secret-2"},
				{args("password_wo", "second-Secret-2"), "no updateHostPassword"},
				{args("password_wo", "third-Secret-3", "password_wo_version", "1"), "third-Secret-3"},
			} {
				r.changes(r.host(step[0]))
				acctest.Equal(r.cloud, "the password that was sent", r.sent("updateHostPassword", "password"), step[1])
			}
			acctest.Equal(r.cloud, "whose it is", r.sent("updateHostPassword", target[0]), r.id(target[1]))
			acctest.Equal(r.cloud, "a password in state", strings.Contains(r.Read(acctest.StateFile), "-Secret-"), false)
		})
	}
}

func TestATagRuleSurvivesAnEditOfTheRule(t *testing.T) {
	acctest.SimulatorOnly(t, "a stock server has js.interpretation.enabled off")
	r := newRack(t, simulator.Options{})
	r.with(r.host(withPassword, "is_tag_a_rule = true")).Fails("plan", "must have exactly one entry")
	for _, rule := range []string{"tags[0] == 'gpu'", "tags[0] == 'ssd'"} {
		r.with(r.host(withPassword, "is_tag_a_rule = true", fmt.Sprintf("host_tags = [%q]", rule))).Apply()
		held := acctest.One[cloudstack.Host](r.cloud, "listHosts", "id", r.id("host.a"))
		acctest.Equal(r.cloud, "the rule", fmt.Sprint(held.Hosttags, held.Istagarule), rule+"true")
	}
}

func TestHighAvailabilityIsSwitchedOnEachLevel(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	features := func(more string) []string {
		return []string{
			r.host(withPassword), block("host_ha.a", hostA, more, args("ha_provider", "SimulatorHAProvider")),
			block("host_out_of_band.a", hostA, more,
				args("driver", "ipmitool", "address", "192.0.2.21", "port", "623", "username", "admin", "password_wo", "other-Secret-2", "password_wo_version", "1")),
		}
	}
	held := func() string {
		h := acctest.One[cloudstack.Host](r.cloud, "listHosts", "id", r.id("host.a"))
		zone := acctest.One[cloudstack.Zone](r.cloud, "listZones", "id", r.id("zone.a")).Resourcedetails
		cluster := acctest.One[cloudstack.Cluster](r.cloud, "listClusters", "id", r.id("cluster.a")).Resourcedetails
		return fmt.Sprintln(h.Hostha.Haenable, h.Outofbandmanagement.Enabled, zone["resourceHAEnabled"], zone["outOfBandManagementEnabled"],
			cluster["resourceHAEnabled"], cluster["outOfBandManagementEnabled"])
	}
	off := args("ha_enabled", "false", "out_of_band_enabled", "false")
	r.ofZone, r.ofCluster = off, off
	r.with(features("enabled = false")...).Apply()
	acctest.Equal(r.cloud, "the switches", held(), "false false false false false false\n")
	r.ofZone, r.ofCluster = "", ""
	r.with(features("")...).Applies("0 added, 4 changed, 0 destroyed")
	acctest.Equal(r.cloud, "the switches", held(), "true true true true true true\n")
	acctest.Equal(r.cloud, "a part of the password in state", strings.Contains(r.Read(acctest.StateFile), "o****"), false)

	moved := strings.NewReplacer("192.0.2.21", "192.0.2.22", "password_wo", "# password_wo").Replace(strings.Join(features(""), ""))
	r.with(moved).Fails("plan", "only along with `password` or `password_wo`")
	second := block("host_ha.b", hostA, args("ha_provider", "SimulatorHAProvider"))
	r.with(append(features(""), second)...).Fails("apply", "enabled already. To manage that, import "+r.id("host.a"))
	r.with(r.host(withPassword)).Apply()
	acctest.Equal(r.cloud, "the switches", held(), "false false true true true true\n")
}
