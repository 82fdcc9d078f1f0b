package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

const (
	firstPort = 8000
	source    = "10.1.1.0/28"
)

// 0.6.0 sleeps a second for each rule, so 200 would take it minutes.
var ruleSizes = []int{5, 40}

// ports is a workload of one rule for each port, which block lays out for the number port.value.
func ports(kind, parent, block string, count int, create []string, remove string) workload {
	return workload{
		config: func(bool) string {
			return many(kind, 1, `%s; dynamic %q {; for_each = range(%d, %d); iterator = port; content {; %s; }; }`,
				parent, either(kind == "port_forward", "rule", "forward"), firstPort, firstPort+count, block)
		},
		create: func(i int) []string {
			port := strconv.Itoa(firstPort + i)
			params := slices.Concat(create, []string{"protocol", "tcp"})
			for at, value := range params {
				if value == "PORT" {
					params[at] = port
				}
			}
			return params
		},
		remove:        byID(remove),
		createsInTurn: true, removesInTurn: true,
	}
}

var (
	portRange = []string{"startport", "PORT", "endport", "PORT", "cidrlist", source}
	onePort   = fromInside + "ports = [port.value]"
)

// routedNetwork has a running instance, and so a router that every rule is sent to.
func (c *cloud) routedNetwork() (networkID, instanceID string) {
	networkID = c.ownNetwork()
	return networkID, c.id("deployVirtualMachine", c.deployment(networkID)...)
}

var ruleFamilies = []family{
	{"firewall", ruleSizes, func(c *cloud, count int) workload {
		network, _ := c.routedNetwork()
		address := c.id("associateIpAddress", "networkid", network)
		return ports("firewall", fmt.Sprintf("ip_address_id = %q", address), onePort, count,
			append(call("createFirewallRule", "ipaddressid", address), portRange...), "deleteFirewallRule")
	}},
	{"egress_firewall", ruleSizes, func(c *cloud, count int) workload {
		network, _ := c.routedNetwork()
		return ports("egress_firewall", fmt.Sprintf("network_id = %q", network), onePort, count,
			append(call("createEgressFirewallRule", "networkid", network), portRange...), "deleteEgressFirewallRule")
	}},
	{"port_forward", ruleSizes, func(c *cloud, count int) workload {
		network, instance := c.routedNetwork()
		address := c.id("associateIpAddress", "networkid", network)
		return ports("port_forward", fmt.Sprintf("ip_address_id = %q", address),
			fmt.Sprintf("protocol = \"tcp\"\nvirtual_machine_id = %q\npublic_port = port.value\nprivate_port = port.value", instance), count,
			call("createPortForwardingRule", "ipaddressid", address, "virtualmachineid", instance, "publicport", "PORT", "privateport", "PORT", "openfirewall", "false"),
			"deletePortForwardingRule")
	}},
	{"network_acl_rule", ruleSizes, func(c *cloud, count int) workload {
		acl := c.acl()
		return ports("network_acl_rule", fmt.Sprintf("acl_id = %q", acl), fromInside+"rule_number = port.value\nport = port.value", count,
			append(call("createNetworkACL", "aclid", acl, "number", "PORT"), portRange...), "deleteNetworkACL")
	}},
	{"security_group_rule", ruleSizes, func(c *cloud, count int) workload {
		group := c.id("createSecurityGroup", "name", "rules")
		w := ports("security_group_rule", fmt.Sprintf("security_group_id = %q", group), onePort, count,
			append(call("authorizeSecurityGroupIngress", "securitygroupid", group), portRange...), "revokeSecurityGroupIngress")
		w.idOf = func(reply json.RawMessage) string {
			return only[struct{ IngressRule []struct{ RuleID string } }](reply).IngressRule[0].RuleID
		}
		return w
	}},
}
