package rules

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// Firewall opens the ingress rules of a public IP address.
func (c *Client) Firewall(ctx context.Context, project, addressID string) (*rulelist.List, error) {
	address, err := c.Networks.PublicIP(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := rulesOnAddress(c, catalog.IngressRules, address)
	l.Normalize = func(rule rulelist.Rule) rulelist.Rule { return spelledOut(rule, rulelist.Anywhere) }
	if address.Vpcid != "" {
		l.Advice = "The address belongs to a VPC, whose traffic is filtered by its tiers' ACLs: use `cloudstack_network_acl_ruleset`"
	}
	return l, nil
}

// EgressFirewall opens the egress rules of a network.
func (c *Client) EgressFirewall(ctx context.Context, project, networkID string) (*rulelist.List, error) {
	guest, err := c.Networks.Network(ctx, project, networkID)
	if err != nil {
		return nil, err
	}
	l := c.rulesOnNetwork(catalog.EgressRules, guest)
	// After an IP reservation, the server writes the whole network as cidr, while older rules keep networkcidr.
	l.Normalize = func(rule rulelist.Rule) rulelist.Rule { return spelledOut(rule, guest.Cidr, guest.Networkcidr) }
	if guest.Ip4routing != "" && guest.Vpcid == "" {
		l.Advice = "The network is routed: use `cloudstack_routing_firewall`"
	}
	return l, nil
}

func (c *Client) rulesOnNetwork(t rulelist.Table, guest *cloudstack.Network) *rulelist.List {
	l := t.Open(c.API, api.Named{ID: guest.Projectid, Name: guest.Project}, guest.Id)
	l.Router = c.Networks.Router(guest.Projectid, guest.Id)
	l.Explain = func(ctx context.Context, _ rulelist.Rule, err error) error {
		return network.WithFindings(err, func() []string { return c.Networks.NetworkState(ctx, guest.Projectid, guest.Id) })
	}
	if guest.Vpcid != "" {
		l.Advice = "The network is a VPC's tier, whose traffic is filtered by its ACL: use `cloudstack_network_acl_ruleset`"
	}
	return l
}

func rulesOnAddress(c *Client, t rulelist.Table, address *cloudstack.PublicIpAddress) *rulelist.List {
	l := t.Open(c.API, api.Named{ID: address.Projectid, Name: address.Project}, address.Id)
	l.Router, l.AddLock = c.Networks.RouterOf(address), api.AddressLock(address.Id)
	l.Holder = address.Domainid + "/" + address.Account + "/" + address.Projectid
	l.Explain = func(ctx context.Context, rule rulelist.Rule, err error) error {
		return network.WithFindings(err, func() []string {
			target, _ := c.Networks.InstanceIn(ctx, address.Projectid, rule.Target.InstanceID, rule.Target.NetworkID)
			return append(c.Networks.AddressState(ctx, address), target...)
		})
	}
	return l
}

// spelledOut writes a firewall rule's "every port" and "every source" in one way.
func spelledOut(rule rulelist.Rule, everySource string, aliases ...string) rulelist.Rule {
	if rulelist.HasPorts(rule.Protocol) && !rule.Ports.Limited {
		rule.Ports = rulelist.EveryPort
	}
	sources := slices.DeleteFunc(slices.Clone(rule.CIDRs), func(cidr string) bool {
		return cidr == rulelist.Anywhere || cidr == everySource || slices.Contains(aliases, cidr)
	})
	if everySource != "" && (len(sources) == 0 || len(sources) < len(rule.CIDRs)) {
		rule.CIDRs = append(sources, everySource)
	}
	return rule
}
