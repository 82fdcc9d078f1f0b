package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// failing makes the jobs that open a port fail.
func (e *estate) failing(port string) (remove func()) {
	return e.Inject(simulator.Fault{JobCode: 530, JobText: "the router is unwell", Match: func(call simulator.Call) bool {
		return call.Command == open && call.Params.Get("endport") == port
	}})
}

func TestFailuresLeaveStateHoldingWhatExists(t *testing.T) {
	const kind, cidr = "firewall", "10.0.0.0/8"
	e := simulated(t)
	declare := func(ports ...string) string { return e.declare(kind, "parallelism = 1", tcp(cidr, ports...)) }
	w := e.Workspace()
	e.failing("443")
	w.Configure(declare("443")).Fails("apply", "adding the rule [tcp 443 from 10.0.0.0/8] ... the router is unwell")
	acctest.Equal(e.Cloud, "resources in state", len(w.Objects(address(kind))), 0)

	w.Configure(declare("22", "443", "8080")).Fails("apply", "run `untaint`")
	e.holds(kind, "tcp 22 "+cidr)
	e.records(w, kind)
	w.Run("untaint", address(kind))

	// The old rule stays until the new ones are there.
	w.Configure(declare("80", "443")).Fails("apply", "the router is unwell")
	e.holds(kind, "tcp 22 "+cidr, "tcp 80 "+cidr)
	e.records(w, kind)

	// A rule that had to go first comes back.
	w.Configure(declare("22", "80-443")).Fails("apply", "the router is unwell")
	e.holds(kind, "tcp 22 "+cidr, "tcp 80 "+cidr)
	e.records(w, kind)

	stuck := e.held(kind)["tcp 80 "+cidr]
	e.Inject(simulator.Fault{Code: 530, Text: "stuck", Times: 1, Match: func(call simulator.Call) bool { return call.Params.Get("id") == stuck }})
	w.Fails("destroy", "removing the rule [tcp 80 from 10.0.0.0/8]")
	e.holds(kind, "tcp 80 "+cidr)
	e.records(w, kind)
}

func TestATaintedListSparesTheRulesThatWereThereBefore(t *testing.T) {
	e := simulated(t)
	ssh := e.Make(open, "ipaddressid", e.address, "protocol", "tcp", "startport", "22", "endport", "22", "cidrlist", "10.0.0.0/8")
	blocks := tcp("10.0.0.0/8", "22", "80", "443")
	w := e.Workspace()
	w.Configure(e.declare("firewall", blocks)).Fails("apply", ssh+"), which this resource does not manage ... Nothing was changed")
	acctest.Equal(e.Cloud, "commands", e.Changes(), nil)

	mend := e.failing("443")
	w.Configure(e.declare("firewall", "managed = true", "parallelism = 1", blocks)).Fails("apply", "the router is unwell")
	mend()
	e.applies(w, e.declare("firewall", "managed = true", blocks), shut, open, open)
	acctest.Equal(e.Cloud, "the ID of the earlier rule", e.held("firewall")["tcp 22 10.0.0.0/8"], ssh)
	e.records(w, "firewall")
}

func TestLostAnswersNeitherOrphanNorDoubleARule(t *testing.T) {
	for _, acted := range []bool{true, false} {
		t.Run(fmt.Sprint("acted=", acted), func(t *testing.T) {
			e := simulated(t)
			// A rule that has appeared is proven ours only in a list that is all ours, which a security group's never is.
			stories := slices.DeleteFunc(e.stories(), func(s story) bool { return acted && s.kind == "security_group_rule" })
			for _, command := range []string{open, "createEgressFirewallRule", "createPortForwardingRule", "createNetworkACL", "authorizeSecurityGroupIngress",
				editACL} {
				e.Inject(simulator.Fault{Match: simulator.Command(command), Drop: true, AfterActing: acted, Times: 2})
			}
			for _, s := range stories {
				e.Inject(simulator.Fault{Match: simulator.Command(s.deletion), Drop: true, AfterActing: acted, Times: 1})
			}
			owning := func(blocks func(story) []string) func(story) []string {
				if !acted {
					return blocks
				}
				return func(s story) []string { return append([]string{"managed = true"}, blocks(s)...) }
			}
			w := e.Workspace().Configure(e.configure(stories, owning(first)))
			w.Apply()
			for _, s := range stories {
				e.holds(s.kind, s.before...)
				e.records(w, s.kind)
			}
			w.Configure(e.configure(stories, owning(second))).Apply()
			for _, s := range stories {
				e.holds(s.kind, s.after...)
				e.records(w, s.kind)
			}
		})
	}
}

func TestATimeoutKeepsTheQueuedRulesInState(t *testing.T) {
	e := simulated(t)
	ports := strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20")
	w := e.Workspace()
	// More calls than the queue holds, so that some rules are in force while others wait.
	w.TimesOut(acctest.Occurrence{Command: open, N: 10}, func(timeouts string) string {
		return e.declare("firewall", tcp("10.0.0.0/8", ports...), timeouts)
	})
	e.records(w, "firewall")
}

func TestAFailedReadKeepsTheRulesInState(t *testing.T) {
	e := simulated(t)
	w := e.Workspace().Configure(e.declare("firewall", tcp("10.0.0.0/8", "22")))
	w.Apply()
	e.Inject(simulator.Fault{Match: simulator.Command("listFirewallRules"), Code: 530, Text: "no database", Times: 1})
	w.Fails("apply", "no database")
	e.records(w, "firewall")

	// The same rule under another ID is taken back, since the server would refuse a second one.
	e.Do(shut, "id", e.held("firewall")["tcp 22 10.0.0.0/8"])
	e.Do(open, "ipaddressid", e.address, "protocol", "tcp", "startport", "22", "endport", "22", "cidrlist", "10.0.0.0/8")
	e.applies(w, e.declare("firewall", tcp("10.0.0.0/8", "22")))
	e.records(w, "firewall")
}

func TestRefusalsSayWhy(t *testing.T) {
	e := newEstate(t, acctest.Alone(t, simulator.Options{}))
	e.Do("enableStaticNat", "ipaddressid", e.address, "virtualmachineid", e.machines[0])
	config := e.declare("port_forward", forward(80, 80, e.machines[0]))
	e.address, e.network = e.make("associateIpAddress", "vpcid", e.vpc), e.tier("10.2.1.1")
	config += e.declare("firewall", tcp("10.0.0.0/8", "22")) + e.declare("egress_firewall", tcp("10.2.1.0/24", "22")) +
		e.declare("security_group_rule", rule(`protocol = "all"; user_security_group_list = ["bd"]`)) +
		e.declare("network_acl_ruleset", `project = "terraform"`, numbered(1, "22"))
	e.Workspace().Configure(config).Fails("apply", "The address has static NAT", "The address belongs to a VPC", "The network is a VPC's tier",
		`no security group is named "bd"`, "the ACL is in no project ... omit `project`")
}

func TestBadRulesAreRefusedBeforeThePlan(t *testing.T) {
	e := simulated(t)
	const anywhere = `cidr_list = ["0.0.0.0/0"];`
	config := e.declare("firewall", tcp("10.0.0.0", "22"), tcp("10.0.0.0/8", "90-80", "65536"), tcp("::/0", "1-100"), tcp("::/0", "80"),
		rule(anywhere+`protocol = "udp"`), rule(anywhere+`protocol = "all"`), rule(`protocol = "icmp"; cidr_list = []; ports = ["7"]`)) +
		e.declare("egress_firewall", rule(`protocol = "all"; ports = ["22"]`)) +
		e.declare("port_forward", forward(80, 80, e.machines[0], "public_end_port = 81")) +
		e.declare("security_group_rule", rule(`protocol = "all"`), rule(anywhere+`protocol = "256"`)) +
		e.declare("network_acl_rule", rule(anywhere+`protocol = "tcp"; port = "1"; ports = ["2"]`), rule(anywhere+`protocol = "all"; icmp_type = 8`)) +
		e.declare("network_acl_ruleset", numbered(7, "22"), numbered(7, "80"))
	e.Workspace().Configure(config).Fails("validate",
		`"10.0.0.0" is not a CIDR`, `"90-80" is not a port`, `"65536" is not a port`, "cannot hold both [tcp 1-100 from ::/0] and [tcp 80 from ::/0]",
		"a udp rule needs `ports`", `got: "all"`, "must contain at least 1 elements",
		"would not be limited to 22", "rising ranges of one length", "needs an entry in `cidr_list`", `"256" is not tcp`,
		"`port` or `ports`, not both", "cannot hold both [number 7:")
	e.Workspace().Configure(e.declare("port_forward", forward(22, 22, "web"))).Fails("plan", `"web" is not an ID`)
}

func TestANewRuleForAllProtocolsTakesNoPorts(t *testing.T) {
	acctest.New(t, simulator.Options{}).Workspace().Configure(`
resource "terraform_data" "acl" {}
resource "cloudstack_network_acl_rule" "it" {
  acl_id = terraform_data.acl.id
  rule {
    protocol  = "all"
    port      = "22"
    cidr_list = ["0.0.0.0/0"]
  }
}`).Fails("plan", "would open every port")
}
