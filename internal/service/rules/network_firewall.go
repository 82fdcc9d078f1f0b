package rules

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// A network whose instances are reached without NAT has one firewall for both directions: for IPv6, and for routed IPv4.

const anywhereInIPv6 = "::/0"

func directed(creation api.Request) func(rulelist.Rule) api.Request {
	return func(rule rulelist.Rule) api.Request {
		return rulelist.WithTraffic(creation, rule).WithOptional("destcidrlist", strings.Join(rule.Destinations, ",")).With("traffictype", rule.Direction())
	}
}

// IPv6Claims keeps only equal rules apart, since the server lets IPv6 rules overlap.
func IPv6Claims(rule rulelist.Rule) []rulelist.Claim { return []rulelist.Claim{{Key: rule.Content()}} }

// RoutingClaims are those of any firewall rule, for each direction.
func RoutingClaims(rule rulelist.Rule) []rulelist.Claim {
	claims := catalog.FirewallClaims(rule)
	for i := range claims {
		claims[i].Key.Egress = rule.Egress
	}
	return claims
}

var ipv6Rules = rulelist.Table{
	List:        api.Read(api.SDK.Firewall.ListIpv6FirewallRules, &cloudstack.ListIpv6FirewallRulesParams{}),
	ParentField: "networkid", Directed: true, Claims: IPv6Claims, TakesTwins: true,
	Creation: directed(api.Write(api.SDK.Firewall.CreateIpv6FirewallRule, &cloudstack.CreateIpv6FirewallRuleParams{})),
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.Firewall.DeleteIpv6FirewallRule, api.SDK.Firewall.NewDeleteIpv6FirewallRuleParams(id))
	},
}

var routingRules = rulelist.Table{
	List:        api.Read(api.SDK.Firewall.ListRoutingFirewallRules, &cloudstack.ListRoutingFirewallRulesParams{}),
	ParentField: "networkid", Directed: true, Claims: RoutingClaims,
	Creation: directed(api.Write(api.SDK.Firewall.CreateRoutingFirewallRule, &cloudstack.CreateRoutingFirewallRuleParams{})),
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.Firewall.DeleteRoutingFirewallRule, api.SDK.Firewall.NewDeleteRoutingFirewallRuleParams(id))
	},
}

// IPv6Firewall opens the IPv6 rules of a network.
func (c *Client) IPv6Firewall(ctx context.Context, project, networkID string) (*rulelist.List, error) {
	guest, err := c.Networks.Network(ctx, project, networkID)
	if err != nil {
		return nil, err
	}
	return c.networkFirewall(ipv6Rules, guest, anywhereInIPv6), nil
}

// RoutingFirewall opens the IPv4 rules of a routed network.
func (c *Client) RoutingFirewall(ctx context.Context, project, networkID string) (*rulelist.List, error) {
	guest, err := c.Networks.Network(ctx, project, networkID)
	if err != nil {
		return nil, err
	}
	// The server keeps these rules with the ordinary ones, so on any other network the list would hold those.
	if guest.Ip4routing == "" {
		return nil, errors.New("the network is not routed: use `cloudstack_firewall` and `cloudstack_egress_firewall`")
	}
	return c.networkFirewall(routingRules, guest, rulelist.Anywhere), nil
}

// RoutedNetworksForRules lists the networks that RoutingFirewall can open.
func (c *Client) RoutedNetworksForRules(ctx context.Context, s api.Search) ([]api.Named, error) {
	return c.networksForRules(ctx, s, func(n *cloudstack.Network) bool { return n.Ip4routing != "" })
}

func (c *Client) networkFirewall(t rulelist.Table, guest *cloudstack.Network, anywhere string) *rulelist.List {
	l := c.rulesOnNetwork(t, guest)
	l.Normalize = func(rule rulelist.Rule) rulelist.Rule {
		if rulelist.HasPorts(rule.Protocol) && !rule.Ports.Limited {
			rule.Ports = rulelist.EveryPort
		}
		if len(rule.Destinations) == 0 {
			rule.Destinations = []string{anywhere}
		}
		return rule
	}
	return l
}
