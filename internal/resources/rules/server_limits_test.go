package rules_test

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// The server has no queue for these jobs, and each sends the whole list to the routers.
func TestAnACLHasOneJobAtATime(t *testing.T) {
	e := simulated(t)
	e.ServeInProcess()
	e.SetJobTimes(0, 100*time.Millisecond)
	var overlaps atomic.Int32
	changes := simulator.Command("createNetworkACL", "updateNetworkACLItem", "deleteNetworkACL")
	e.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if changes(call) && len(acctest.List[api.Named](e.Cloud, "listAsyncJobs")) > 0 {
			overlaps.Add(1)
		}
		return false
	}})
	numbered := func(action string) string {
		return e.declare("network_acl_rule", "parallelism = 10",
			rule(fmt.Sprintf(`rule_number = 1; action = %q; protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; ports = ["1", "2", "3", "4"]`, action)))
	}
	w := e.Workspace()
	w.Configure(numbered("allow")).Apply()
	w.Configure(numbered("deny")).Apply()
	w.Destroy()
	acctest.Equal(e.Cloud, "changes, and those sent while another ran", []int{len(e.Changes()), int(overlaps.Load())}, []int{12, 0})
}

func TestANewForwardCannotShiftARange(t *testing.T) {
	e := simulated(t)
	e.ServeInProcess()
	ranged := func(public, private int) string {
		return forward(public, private, e.machines[0], fmt.Sprint("public_end_port = ", public+10), fmt.Sprint("private_end_port = ", private+10))
	}
	const refusal = "cannot create a forward from the ports 8000-8010 to 9000-9010"
	w := e.Workspace()
	// The instance may be yet to be made.
	unborn := strings.Replace(ranged(8000, 9000), strconv.Quote(e.machines[0]), "terraform_data.later.id", 1)
	w.Configure(e.declare("port_forward", unborn)+`resource "terraform_data" "later" {}`).Fails("plan", refusal)

	e.applies(w, e.declare("port_forward", ranged(8000, 8000)), "createPortForwardingRule")
	e.applies(w, e.declare("port_forward", ranged(8000, 9000)), "updatePortForwardingRule")
	e.applies(w, e.declare("port_forward", ranged(8000, 9000), forward(80, 8080, e.machines[0])), "createPortForwardingRule")
	replacement, _ := w.Try("plan", "-replace="+address("port_forward"))
	e.says(replacement, refusal)

	// With managed, a forward that is there already is taken over.
	e.applies(e.Workspace(), e.declare("port_forward", "managed = true", ranged(8000, 9000), forward(80, 8080, e.machines[0])))
}

func TestAGroupsICMPTypeAndCodeAreBothAnyOrNeither(t *testing.T) {
	e := simulated(t)
	e.ServeInProcess()
	icmp := func(arguments string) string {
		return rule(`protocol = "icmp"; cidr_list = ["10.0.0.0/8"]; ` + arguments)
	}
	w := e.Workspace()
	e.applies(w, e.declare("security_group_rule", icmp("icmp_type = -1"), icmp("icmp_type = 8")), "authorizeSecurityGroupIngress", "authorizeSecurityGroupIngress")
	e.holds("security_group_rule", "icmp -1/-1 10.0.0.0/8", "icmp 8/0 10.0.0.0/8")
	w.PlansEmpty()
	w.Configure(e.declare("security_group_rule", icmp("icmp_type = 8; icmp_code = -1"), icmp("icmp_type = -1; icmp_code = 3"))).
		Fails("plan", "both or neither ... 8 and -1", "both or neither ... -1 and 3")
}

func TestABareFailureSaysWhatTheRulesParentIsLike(t *testing.T) {
	acctest.SimulatorOnly(t, "a job must fail after the server has named its rule")
	e := simulated(t)
	e.ServeInProcess()
	e.Do("stopVirtualMachine", "id", e.machines[0])
	e.Inject(simulator.Fault{Match: simulator.Command("authorizeSecurityGroupIngress"), JobCode: 530,
		JobText: "Failed to authorize security group ingress rule(s)"})
	e.Inject(simulator.Fault{Match: simulator.Command("createPortForwardingRule", "createNetworkACL"), JobCode: 530, JobText: "Failed to apply the rule"})
	e.Workspace().Configure(e.declare("security_group_rule", tcp("10.0.0.0/8", "22"))+e.declare("port_forward", forward(80, 80, e.machines[0]))+
		e.declare("network_acl_rule", tcp("10.0.0.0/8", "22"))).Fails("apply",
		`security group "web" holds no such rule`, e.machines[0]+") is Stopped", `network "rules" is Implemented`, `VPC "rules" is Enabled`)
}
