package explorer

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// optIns are the arguments with which a user agrees to lose what others made.
var optIns = []string{"force_destroy", "cleanup", "managed"}

// inhabit has somebody else put an object inside or on ours. The operation may be refused, but must leave that object alone.
func inhabit(op operation) func(*expedition) {
	return once(func(r *trial) {
		config, ready := r.prepare(op)
		if !ready {
			return
		}
		if slices.ContainsFunc(optIns, func(name string) bool { return r.a.At(name).RawEquals(cty.True) }) {
			r.log("untried: the configuration opts in")
			return
		}
		before, n := r.now(), &neighbour{trial: r}
		defer n.leave()
		if !n.moveIn() {
			return
		}
		r.handMade = r.now().Without(before)
		s := r.carryOut(r.t.Context(), r.planFor(op, config))
		r.log("planned to %s: %s", s.plan.Action, s.problem())
		if s.outcome.Failed() {
			r.checkLost(s, r.a, true)
		}
	})
}

// neighbour makes objects by hand, as a root administrator.
type neighbour struct {
	*trial
	host census.Object
	// refusal is the first that the server gave.
	refusal error
	undo    [][]string
}

// moveIn goes to the resource's own object or, for a list of rules, beside the first of those.
func (n *neighbour) moveIn() bool {
	hosts := []census.Object{n.own(n.resource.State())}
	if hosts[0].Kind == nil {
		hosts = n.now().Without(n.origin).Sorted()
	}
	for _, n.host = range hosts {
		if build := inhabitants[n.host.Name]; build != nil {
			build(n)
			if n.latest = nil; n.refusal != nil {
				n.log("untried: nothing could be put on the %s: %v", n.host.Name, n.refusal)
			}
			return n.refusal == nil
		}
	}
	return false
}

// leave ignores refusals, since the operation may have taken the objects along.
func (n *neighbour) leave() {
	for _, call := range slices.Backward(n.undo) {
		_, _ = n.Cloud.TryAs(simulator.Admin, call[0], call[1:]...)
	}
	n.latest, n.handMade = nil, nil
}

func (n *neighbour) do(command string, params ...string) (reply json.RawMessage) {
	if n.refusal == nil {
		reply, n.refusal = n.Cloud.TryAs(simulator.Admin, command, params...)
	}
	return reply
}

// make returns the new object's ID. The command remove gets that when the neighbour leaves.
func (n *neighbour) make(create, remove string, params ...string) string {
	reply := n.do(create, params...)
	if n.refusal != nil {
		return ""
	}
	id := acctest.Rows[struct{ ID string }](reply)[0].ID
	n.undo = append(n.undo, []string{remove, "id", id})
	return id
}

func (n *neighbour) name() string { return n.Prefix + "hand-made" }

// owner gives the parameters that make an object for the host's owner.
func (n *neighbour) owner() []string {
	if id := n.host.Field("projectid"); id != "" {
		return []string{"projectid", id}
	}
	return []string{"account", n.host.Field("account"), "domainid", n.host.Field("domainid")}
}

func (n *neighbour) zoneID() string { return n.Cloud.IDOf("listZones", n.Inventory.Zone) }

func (n *neighbour) volume(owner ...string) string {
	offeringID := n.Cloud.IDOf("listDiskOfferings", n.Inventory.SmallDisk)
	return n.make("createVolume", "deleteVolume", append(owner, "name", n.name(), "zoneid", n.zoneID(), "diskofferingid", offeringID)...)
}

func (n *neighbour) account(params ...string) {
	n.make("createAccount", "deleteAccount",
		append(params, "username", n.name(), "password", "Pass-1234", "email", "a@example.com", "firstname", "A", "lastname", "B")...)
}

func (n *neighbour) instance(networkID string) {
	templateID := n.Cloud.IDOf("listTemplates", n.Inventory.Template, "templatefilter", "executable", "zoneid", n.zoneID())
	id := n.make("deployVirtualMachine", "expungeVirtualMachine", append(n.owner(), "name", n.name(), "zoneid", n.zoneID(), "networkids", networkID,
		"serviceofferingid", n.Cloud.IDOf("listServiceOfferings", n.Inventory.SmallOffering), "templateid", templateID)...)
	n.undo = append(n.undo, []string{"destroyVirtualMachine", "id", id})
}

func port(params ...string) []string {
	return append(params, "protocol", "tcp", "startport", "7777", "endport", "7777")
}

func (n *neighbour) aclRule(aclID string) {
	n.make("createNetworkACL", "deleteNetworkACL", port("aclid", aclID, "number", "777", "cidrlist", "10.77.0.0/16")...)
}

func (n *neighbour) firewallRule(addressID string) {
	n.make("createFirewallRule", "deleteFirewallRule", port("ipaddressid", addressID, "cidrlist", "10.77.0.0/16")...)
}

func (n *neighbour) groupRule(groupID string) {
	reply := n.do("authorizeSecurityGroupIngress", port("securitygroupid", groupID, "cidrlist", "10.77.0.0/16")...)
	if n.refusal == nil {
		made := acctest.Object{Attributes: acctest.Members(reply)}.Text("securitygroup.ingressrule.0.ruleid")
		n.undo = append(n.undo, []string{"revokeSecurityGroupIngress", "id", made})
	}
}

// inhabitants says what to put inside or on each kind of object of the census.
var inhabitants = map[string]func(*neighbour){
	"domain":  func(n *neighbour) { n.account("domainid", n.host.ID, "accounttype", "0") },
	"role":    func(n *neighbour) { n.account("roleid", n.host.ID) },
	"account": func(n *neighbour) { n.volume("account", n.host.Label, "domainid", n.host.Field("domainid")) },
	"project": func(n *neighbour) { n.volume("projectid", n.host.ID) },

	"zone": func(n *neighbour) {
		n.make("createPhysicalNetwork", "deletePhysicalNetwork", "zoneid", n.host.ID, "name", n.name())
	},
	"pod": func(n *neighbour) {
		n.make("addCluster", "deleteCluster", "zoneid", n.host.Field("zoneid"), "podid", n.host.ID,
			"clustername", n.name(), "clustertype", "CloudManaged", "hypervisor", "KVM")
	},
	"physical network": func(n *neighbour) {
		n.make("addTrafficType", "deleteTrafficType", "physicalnetworkid", n.host.ID, "traffictype", "Guest")
	},

	"VPC": func(n *neighbour) {
		n.make("createNetworkACLList", "deleteNetworkACLList", "vpcid", n.host.ID, "name", n.name())
	},
	"network":                    func(n *neighbour) { n.instance(n.host.ID) },
	"Kubernetes cluster":         func(n *neighbour) { n.instance(n.host.Field("networkid")) },
	"ACL":                        func(n *neighbour) { n.aclRule(n.host.ID) },
	"ACL rule":                   func(n *neighbour) { n.aclRule(n.host.Field("aclid")) },
	"address":                    func(n *neighbour) { n.firewallRule(n.host.ID) },
	"firewall rule":              func(n *neighbour) { n.firewallRule(n.host.Field("ipaddressid")) },
	"security group":             func(n *neighbour) { n.groupRule(n.host.ID) },
	"security group ingressrule": func(n *neighbour) { n.groupRule(n.host.ParentID) },
	"egress rule": func(n *neighbour) {
		n.make("createEgressFirewallRule", "deleteEgressFirewallRule", port("networkid", n.host.Field("networkid"))...)
	},
	"forward": func(n *neighbour) {
		n.make("createPortForwardingRule", "deletePortForwardingRule", "ipaddressid", n.host.Field("ipaddressid"), "protocol", "tcp",
			"publicport", "7777", "privateport", "7777", "virtualmachineid", n.host.Field("virtualmachineid"), "openfirewall", "false")
	},
	"private gateway": func(n *neighbour) {
		n.make("createStaticRoute", "deleteStaticRoute", "gatewayid", n.host.ID, "cidr", "172.27.0.0/16")
	},
	"VPN gateway": func(n *neighbour) {
		far := n.make("createVpnCustomerGateway", "deleteVpnCustomerGateway", append(n.owner(), "name", n.name(), "gateway", "203.0.113.77",
			"cidrlist", "192.168.77.0/24", "ipsecpsk", "hand-made", "ikepolicy", "aes256-sha256;modp2048", "esppolicy", "aes256-sha256")...)
		n.make("createVpnConnection", "deleteVpnConnection", "s2scustomergatewayid", far, "s2svpngatewayid", n.host.ID, "passive", "true")
	},

	"instance": func(n *neighbour) {
		id := n.volume(n.owner()...)
		n.do("attachVolume", "id", id, "virtualmachineid", n.host.ID)
		n.undo = append(n.undo, []string{"detachVolume", "id", id})
	},
	"volume": func(n *neighbour) {
		n.make("createSnapshot", "deleteSnapshot", "volumeid", n.host.ID, "name", n.name())
	},
}
