package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// ruleList is one of the types that hold a list of rules.
type ruleList struct {
	kind string
	// parent makes what the list belongs to, and returns the resource's arguments and its blocks' own.
	parent func(c *cloud) (arguments, inBlock string)
	// block is the name of its blocks, and onePort their arguments for the number port.value.
	block, onePort string
	// takesPorts is set if one block can hold many ports.
	takesPorts bool
}

const (
	fromInside = "protocol = \"tcp\"\ncidr_list = [\"10.1.1.0/28\"]\n"
	// Without it the set-up would take minutes.
	quickly = "\nparallelism = 20"
)

var ruleLists = []ruleList{
	{"firewall", func(c *cloud) (string, string) {
		return fmt.Sprintf("ip_address_id = %q", c.id("associateIpAddress", "networkid", c.ownNetwork())) + quickly, fromInside
	}, "rule", "ports = [port.value]", true},
	{"egress_firewall", func(c *cloud) (string, string) {
		return fmt.Sprintf("network_id = %q", c.ownNetwork()) + quickly, fromInside
	}, "rule", "ports = [port.value]", true},
	{"security_group_rule", func(c *cloud) (string, string) {
		return fmt.Sprintf("security_group_id = %q", c.id("createSecurityGroup", "name", "rules")) + quickly, fromInside
	}, "rule", "ports = [port.value]", true},
	{"port_forward", func(c *cloud) (string, string) {
		network := c.ownNetwork()
		vm := c.id("deployVirtualMachine", c.deployment(network)...)
		return fmt.Sprintf("ip_address_id = %q", c.id("associateIpAddress", "networkid", network)), fmt.Sprintf("protocol = \"tcp\"\nvirtual_machine_id = %q\n", vm)
	}, "forward", "public_port = port.value\nprivate_port = port.value", false},
	{"network_acl_rule", func(c *cloud) (string, string) { return fmt.Sprintf("acl_id = %q", c.acl()) + quickly, fromInside }, "rule", "rule_number =" +
		" port.value\nport = port.value", true},
	{"network_acl_ruleset", func(c *cloud) (string, string) { return fmt.Sprintf("acl_id = %q", c.acl()), fromInside }, "rule", "rule_number =" +
		" port.value\nport = port.value", false},
}

func (c *cloud) acl() string {
	vpc := c.id("createVPC", "name", "rules", "displaytext", "rules", "cidr", "10.2.0.0/16", "zoneid", c.zoneID,
		"vpcofferingid", c.id("listVPCOfferings", "name", c.VPCOffering))
	return c.id("createNetworkACLList", "name", "rules", "vpcid", vpc)
}

// shape is so many blocks of so many ports. One of the two is 1.
type shape struct{ blocks, ports int }

func (s shape) String() string {
	if s.blocks == 1 {
		return fmt.Sprintf("%d ports", s.ports)
	}
	return fmt.Sprintf("%d blocks", s.blocks)
}

func (l ruleList) config(c *cloud, s shape) string {
	arguments, inBlock := l.parent(c)
	content := l.onePort
	if s.ports > 1 {
		content = fmt.Sprintf("ports = range(1001, %d)", 1001+s.ports)
	}
	return fmt.Sprintf("resource \"cloudstack_%s\" \"it\" {\n%s\ndynamic %q {\nfor_each = range(1001, %d)\niterator = port\ncontent {\n%s%s\n}\n}\n}\n",
		l.kind, arguments, l.block, 1001+s.blocks, inBlock, content)
}

func (b *bench) ruleList(l ruleList) {
	shapes := []shape{{40, 1}, {400, 1}}
	if l.takesPorts {
		shapes = append(shapes, shape{1, 100}, shape{1, 200}, shape{1, 1000})
	}
	cpu := map[shape]float64{}
	for _, s := range shapes {
		cpu[s] = b.ruleShape(l, s).cpuSeconds
	}
	b.atMost(l.kind+": provider CPU, 400 blocks over 40", cpu[shape{400, 1}]/cpu[shape{40, 1}], 12)
	if l.takesPorts {
		b.atMost(l.kind+": provider CPU, 1,000 ports over 100", cpu[shape{1, 1000}]/cpu[shape{1, 100}], 12)
	}
}

// ruleShape applies a list, and has both providers plan it.
func (b *bench) ruleShape(l ruleList, s shape) (ours measurement) {
	c := newCloud(0)
	defer c.Close()
	name := fmt.Sprintf("%s, %s", l.kind, s)
	w := b.workspace(c, b.ours, l.config(c, s))
	var lastCall atomic.Int64
	c.Inject(simulator.Fault{Match: func(simulator.Call) bool {
		lastCall.Store(time.Now().UnixNano())
		return false
	}})
	w.run(apply...)
	if s.ports == 200 {
		b.atMost(name+": seconds from the last call to the apply's end", time.Since(time.Unix(0, lastCall.Load())).Seconds(), 2)
	}
	if ours = w.median("Plan "+name, plan...); s.blocks == 40 {
		return ours
	}
	// 0.6.0 lacks the ruleset. Its firewall is the like: a set of blocks, which costs the CLI more than a list.
	if l.kind == "network_acl_ruleset" {
		name, w = name+", as a firewall", b.workspace(c, b.ours, ruleLists[0].config(c, s))
		w.run(apply...)
	}
	w.binary = b.legacy
	b.atMost(name+": time over 0.6.0's", ours.seconds/w.median("Plan "+name, "plan").seconds, 1.5)
	return ours
}
