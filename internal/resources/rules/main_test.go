package rules_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// estate is a cloud with a parent for each kind of rule list, made behind the provider's back.
type estate struct {
	*acctest.Cloud
	t *testing.T
	// scope holds the parameters that put an object in the project, if there is one.
	scope                                 []string
	zone, network, address, vpc, acl, web string
	machines                              [2]string
}

func newEstate(t *testing.T, cloud *acctest.Cloud, scope ...string) *estate {
	e := &estate{Cloud: cloud, t: t, scope: scope, zone: cloud.IDOf("listZones", acctest.Zone)}
	e.network = e.make("createNetwork", "name", "rules", "displaytext", "rules", "zoneid", e.zone, "gateway", "10.1.1.1", "netmask", "255.255.255.0",
		"networkofferingid", cloud.IDOf("listNetworkOfferings", "DefaultIsolatedNetworkOfferingWithSourceNatService"))
	e.machines = [2]string{e.machine(e.network), e.machine(e.network)}
	e.address = e.make("associateIpAddress", "networkid", e.network)
	e.vpc = e.make("createVPC", "name", "rules", "displaytext", "rules", "cidr", "10.2.0.0/16", "zoneid", e.zone,
		"vpcofferingid", cloud.IDOf("listVPCOfferings", "Default VPC offering"))
	e.acl = cloud.Make("createNetworkACLList", "name", "rules", "vpcid", e.vpc)
	e.web = e.make("createSecurityGroup", "name", "web")
	e.make("createSecurityGroup", "name", "db")
	return e
}

func simulated(t *testing.T) *estate {
	return newEstate(t, acctest.New(t, simulator.Options{}))
}

func (e *estate) make(command string, params ...string) string {
	return e.Make(command, append(params, e.scope...)...)
}

func (e *estate) machine(network string) string {
	return e.make("deployVirtualMachine", "zoneid", e.zone, "networkids", network, "serviceofferingid", e.IDOf("listServiceOfferings", "Small Instance"),
		"templateid", e.IDOf("listTemplates", acctest.Template, "templatefilter", "executable", "zoneid", e.zone))
}

func (e *estate) tier(gateway string) string {
	return e.make("createNetwork", "name", gateway, "displaytext", gateway, "zoneid", e.zone, "vpcid", e.vpc, "gateway", gateway, "netmask", "255.255.255.0",
		"networkofferingid", e.IDOf("listNetworkOfferings", "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"))
}

// rule writes a block from arguments that are separated by semicolons.
func rule(arguments string) string {
	return "rule {\n" + strings.ReplaceAll(arguments, ";", "\n") + "\n}"
}

func tcp(cidr string, ports ...string) string {
	return rule(fmt.Sprintf(`protocol = "tcp"; cidr_list = [%q]; ports = ["%s"]`, cidr, strings.Join(ports, `", "`)))
}

func forward(public, private int, instance string, more ...string) string {
	return fmt.Sprintf("forward {\n protocol = \"tcp\"\n public_port = %d\n private_port = %d\n virtual_machine_id = %q\n%s\n}",
		public, private, instance, strings.Join(more, "\n"))
}

// declare writes the resource cloudstack_<kind>.it on the estate's parent for that kind.
func (e *estate) declare(kind string, body ...string) string {
	argument, id := e.parentOf(kind)
	return fmt.Sprintf("resource \"cloudstack_%s\" \"it\" {\n%s = %q\n%s\n}\n", kind, argument, id, strings.Join(body, "\n"))
}

func (e *estate) parentOf(kind string) (argument, id string) {
	switch kind {
	case "firewall", "port_forward":
		return "ip_address_id", e.address
	case "egress_firewall":
		return "network_id", e.network
	case "security_group_rule":
		return "security_group_id", e.web
	}
	return "acl_id", e.acl
}

func address(kind string) string {
	return "cloudstack_" + kind + ".it"
}

// row is any rule as the server lists it.
type row struct {
	ID, RuleID, Protocol, Action, TrafficType, Reason string
	CIDRList, DestCIDRList, CIDR, SecurityGroupName   string
	Number, StartPort, EndPort, ICMPType, ICMPCode    json.Number
	PublicPort, PublicEndPort, PrivatePort            json.Number
	VirtualMachineID, VMGuestIP                       string
}

type securityGroup struct{ IngressRule, EgressRule []row }

// held returns the IDs of the server's rules of a kind, by a one-line description.
func (e *estate) held(kind string) map[string]string {
	list := func(command string, params ...string) []row {
		return acctest.List[row](e.Cloud, command, append(params, e.scope...)...)
	}
	var rows []row
	switch kind {
	case "firewall":
		rows = list("listFirewallRules", "ipaddressid", e.address)
	case "egress_firewall":
		rows = list("listEgressFirewallRules", "networkid", e.network)
	case "port_forward":
		rows = list("listPortForwardingRules", "ipaddressid", e.address)
	case "security_group_rule":
		rows = groupRules(acctest.One[securityGroup](e.Cloud, "listSecurityGroups", append([]string{"id", e.web}, e.scope...)...))
	default:
		rows = list("listNetworkACLs", "aclid", e.acl)
	}
	return described(e.t, kind, rows, e.machines)
}

func groupRules(group securityGroup) []row {
	for i := range group.EgressRule {
		group.EgressRule[i].TrafficType = "Egress"
	}
	return append(group.IngressRule, group.EgressRule...)
}

// described returns the IDs of rules by a one-line description.
func described(t *testing.T, kind string, rows []row, instances [2]string) map[string]string {
	found := map[string]string{}
	for _, r := range rows {
		words := []string{string(r.Number), r.Action, r.Protocol, string(r.StartPort + r.PublicPort)}
		if r.EndPort+r.PublicEndPort != r.StartPort+r.PublicPort {
			words[3] += "-" + string(r.EndPort+r.PublicEndPort)
		}
		if r.Protocol == "icmp" {
			words[3] = string(r.ICMPType + "/" + r.ICMPCode)
		}
		if r.TrafficType == "Egress" && kind != "egress_firewall" {
			words = append(words, "out")
		}
		if kind == "port_forward" {
			words = append(words, fmt.Sprintf("vm%d:%s", slices.Index(instances[:], r.VirtualMachineID), r.PrivatePort))
		} else {
			words = append(words, r.CIDRList, r.CIDR, r.SecurityGroupName, r.DestCIDRList, r.Reason)
		}
		line := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
		if found[line] != "" {
			t.Errorf("the server holds %s twice", line)
		}
		found[line] = cmp.Or(r.ID, r.RuleID)
	}
	return found
}

func (e *estate) holds(kind string, want ...string) {
	e.t.Helper()
	acctest.Equal(e.Cloud, "the server's "+kind, slices.Sorted(maps.Keys(e.held(kind))), slices.Sorted(slices.Values(want)))
}

// records checks that state holds the IDs of exactly the server's rules.
func (e *estate) records(w *acctest.Workspace, kind string) {
	e.t.Helper()
	acctest.Equal(e.Cloud, "the IDs in the state of "+kind, recorded(e.t, w.Object(address(kind))), slices.Sorted(maps.Values(e.held(kind))))
}

// recorded returns the sorted IDs of the rules in a list's state.
func recorded(t *testing.T, object acctest.Object) []string {
	var blocks []struct {
		UUID  string
		UUIDs map[string]string
	}
	if err := json.Unmarshal([]byte(object.Text("rule")+object.Text("forward")), &blocks); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, b := range blocks {
		ids = slices.AppendSeq(append(ids, strings.Fields(b.UUID)...), maps.Values(b.UUIDs))
	}
	return slices.Sorted(slices.Values(ids))
}

// applies checks the commands that an apply sends, in order, and returns its output.
func (e *estate) applies(w *acctest.Workspace, config string, commands ...string) string {
	e.t.Helper()
	e.ResetCalls()
	output := w.Configure(config).Apply()
	acctest.Equal(e.Cloud, "commands", e.Changes(), commands)
	return output
}

func (e *estate) says(output string, messages ...string) {
	e.t.Helper()
	for _, message := range messages {
		if !acctest.Saying(message).MatchString(output) {
			e.t.Errorf("the output does not say %q:\n%s", message, output)
		}
	}
}

func (e *estate) primaryAddress(instance string) cloudstack.Nic {
	return acctest.One[cloudstack.VirtualMachine](e.Cloud, "listVirtualMachines", "id", instance).Nic[0]
}
