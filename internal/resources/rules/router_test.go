package rules_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	onNetwork = "network_id = cloudstack_network.it.id"
	onAddress = "ip_address_id = cloudstack_ipaddress.it[0].id"
	intranet  = "10.0.0.0/8"
)

// routerless is a network that has no router yet, with two addresses and an instance that has never run.
var routerless = acctest.Network("it", "10.1.1.0/24", "source_nat_ip = true") + acctest.Instance("idle", "it", "start_vm = false") +
	acctest.Block("ipaddress.it", "count = 2", onNetwork)

func TestRulesWaitForTheRouterThatAnInstanceStarts(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(routerless + acctest.Block("firewall.it", onAddress, tcp(intranet, "21", "22")))
	w.Apply()
	network, idle := w.Object("cloudstack_network.it").Text("id"), w.Object("cloudstack_instance.idle").Text("id")
	cloud.Workspace().TimesOut(acctest.Occurrence{Command: "deployVirtualMachine", N: 1}, func(timeouts string) string {
		return acctest.Block("instance.first", `service_offering = "Small Instance"`, timeouts,
			fmt.Sprintf("zone = %q\ntemplate = %q\nnetwork_id = %q", acctest.Zone, acctest.Template, network))
	})
	w.Configure(routerless+acctest.Block("firewall.it", onAddress, tcp(intranet, "21", "22", "23"), `timeouts { update = "3s" }`)).
		Fails("apply", "timed out ... stop or destroy the router")

	// The router is up once the removal has failed, and the provider has looked a few times.
	removed, looks := false, 0
	cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if removed = removed || call.Command == shut; removed && call.Command == "listNetworks" {
			if looks++; looks == 8 {
				cloud.FinishJobs()
			}
		}
		return false
	}})
	cloud.ResetCalls()
	w.Configure(routerless + acctest.Block("firewall.it", onAddress, tcp(intranet, "22")) +
		acctest.Block("egress_firewall.it", onNetwork, tcp("10.1.1.0/24", "443")) +
		acctest.Block("port_forward.it", onAddress, forward(22, 22, idle)) +
		acctest.Block("static_nat.it", "ip_address_id = cloudstack_ipaddress.it[1].id", fmt.Sprintf("virtual_machine_id = %q", idle)),
	).Applies("3 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "commands", slices.Sorted(slices.Values(cloud.Changes())),
		[]string{"createEgressFirewallRule", "createPortForwardingRule", shut, shut, "enableStaticNat"})
	w.PlansEmpty()
}

func TestARuleIsSentAgainIfTheRouterHasStartedMeanwhile(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(routerless)
	w.Apply()
	idle := w.Object("cloudstack_instance.idle").Text("id")
	cloud.Inject(simulator.Fault{JobCode: 530, JobText: "Failed to create firewall rule", Times: 1, Match: func(call simulator.Call) bool {
		return call.Command == open && cloud.Do("startVirtualMachine", "id", idle) != nil
	}})
	cloud.ResetCalls()
	w.Configure(routerless + acctest.Block("firewall.it", onAddress, tcp(intranet, "22"))).Apply("-target=cloudstack_firewall.it")
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{open, open})
	acctest.Equal(cloud, "rules", len(acctest.List[row](cloud, "listFirewallRules")), 1)
}

func TestARuleThatTheRouterKeepsStaysInState(t *testing.T) {
	e := simulated(t)
	e.ServeInProcess()
	kinds := []string{"firewall", "egress_firewall", "port_forward"}
	config := func(ports ...int) string {
		var ingress, egress, forwards []string
		for _, port := range ports {
			ingress, egress = append(ingress, tcp(intranet, fmt.Sprint(port))), append(egress, tcp("10.1.1.0/24", fmt.Sprint(port)))
			forwards = append(forwards, forward(port, port, e.machines[0]))
		}
		return e.declare(kinds[0], ingress...) + e.declare(kinds[1], egress...) + e.declare(kinds[2], forwards...)
	}
	w := e.Workspace().Configure(config(22, 80))
	w.Apply()
	isRecorded := func(count int) {
		t.Helper()
		for _, kind := range kinds {
			e.records(w, kind)
			acctest.Equal(e.Cloud, "the number of rules in "+kind, len(e.held(kind)), count)
		}
	}

	repair := e.BreakRouter(e.network)
	for range 2 {
		w.Configure(config(22)).Fails("apply", "removing the rule [tcp 80 from 10.0.0.0/8]", "removing the rule [tcp 80 from 10.1.1.0/24]",
			"removing the rule [tcp 80 to 80")
		isRecorded(2)
	}
	repair()
	// The server would drop the rules at their lists' next change, so they are made anew.
	w.Configure(config(22, 80)).Applies("0 added, 3 changed, 0 destroyed")
	w.PlansEmpty()
	isRecorded(2)

	// What a refused create leaves was never in force.
	repair = e.BreakRouter(e.network)
	w.Configure(config(22, 80, 443)).Fails("apply", "adding the rule [tcp 443")
	repair()
	w.Applies("0 added, 3 changed, 0 destroyed")
	isRecorded(3)

	repair = e.BreakRouter(e.network)
	w.Fails("destroy", "removing the rule")
	isRecorded(3)
	repair()
	w.Destroy()
	for _, kind := range kinds {
		e.holds(kind)
	}
}

func TestRulesThatShareALockTakeTurns(t *testing.T) {
	e := simulated(t)
	e.ServeInProcess()
	e.SetJobTimes(0, 30*time.Millisecond)
	ports := tcp(intranet, "1", "2", "3", "4")
	w := e.Workspace().Configure(e.declare("firewall", ports) + e.declare("security_group_rule", ports) +
		e.declare("port_forward", forward(1, 1, e.machines[0]), forward(2, 2, e.machines[0])))
	w.Apply()
	w.Destroy()
	acctest.Equal(e.Cloud, "requests that found a lock taken", e.LockWaits(), 0)
}

func TestAnInterruptWaitsForARuleThatSleepsOnALock(t *testing.T) {
	e := simulated(t)
	w := e.Workspace().Configure(e.declare("firewall", tcp(intranet, "22")))
	apply, process := w.Command("apply", "-auto-approve"), make(chan *os.Process, 1)
	var output strings.Builder
	apply.Stdout, apply.Stderr = &output, &output
	e.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if call.Command == open && (<-process).Signal(os.Interrupt) == nil {
			time.Sleep(2 * api.InterruptGrace)
		}
		return false
	}})
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	if process <- apply.Process; apply.Wait() == nil {
		t.Fatalf("apply was not interrupted:\n%s", &output)
	}
	e.FinishJobs()
	e.holds("firewall", "tcp 22 "+intranet)
	e.records(w, "firewall")
}
