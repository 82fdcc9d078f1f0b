package network_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

var lostInProjects = contract.Without(contract.TakeOverInProject, "0.6.0 reads it without its project")

// linkOf returns what the role may link a private gateway to, as an argument and as a parameter.
func linkOf(s *contract.Site) (argument string, params []string) {
	if s.RootAdmin() {
		return `vlan = "3001"` + "\n", []string{"vlan", "3001"}
	}
	id := s.Network(7)
	return contract.Args("associated_network_id", id), []string{"associatednetworkid", id}
}

func TestPrivateGatewayContract(t *testing.T) {
	type gateway = cloudstack.PrivateGateway
	contract.Run(t, "cloudstack_private_gateway", func(s *contract.Site) contract.Spec[gateway] {
		link, _ := linkOf(s)
		vpc := s.VPC()
		first, second := s.ACL(vpc), s.ACL(vpc)
		return contract.Spec[gateway]{
			Find:   contract.Children[gateway](s, "listPrivateGateways", s.Scoped("vpcid", vpc)...),
			Facts:  func(g gateway) []string { return []string{g.Ipaddress, g.Aclid, g.State} },
			Config: link + contract.Args("vpc_id", vpc, "gateway", "10.9.7.1", "ip_address", "10.9.7.9", "netmask", "255.255.255.0"),
			Create: contract.Stage{Config: contract.Args("acl_id", first), Facts: []string{"10.9.7.9", first, "Ready"}},
			Edit:   contract.Stage{Config: contract.Args("acl_id", second), Facts: []string{"10.9.7.9", second, "Ready"}},
			Drift:  func(g gateway) { s.Do("replaceNetworkACLList", "gatewayid", g.Id, "aclid", first) },
			Delete: func(g gateway) { s.Do("deletePrivateGateway", "id", g.Id) },
			Samples: contract.Samples{
				"vpc_id":                    contract.Lazy(func() contract.Sample { return contract.Texts(vpc, s.VPC()).Beside("acl_id = null") }),
				"gateway":                   contract.Texts("10.9.7.2", "10.9.7.3"),
				"ip_address":                contract.Texts("10.9.7.10", "10.9.7.11"),
				"netmask":                   contract.Texts("255.255.255.128", "255.255.255.192"),
				"acl_id":                    contract.Texts(first, second),
				"source_nat_supported":      contract.Flag(),
				"vlan":                      forRoot(s, contract.Texts("3002", "3003"), "name a VLAN"),
				"bypass_vlan_overlap_check": forRoot(s, contract.Flag(), "name a VLAN"),
				"associated_network_id":     contract.Lazy(func() contract.Sample { return contract.Texts(s.Network(5), s.Network(6)).Beside("vlan = null") }),
				"physical_network_id":       contract.Untried("a stock zone has one physical network for guests"),
				"network_offering":          contract.Untried("a stock server has one offering for private gateways, which it does not list"),
			},
		}
	}, lostInProjects, contract.TakenOverByRootAdmin())
}

func TestStaticRouteContract(t *testing.T) {
	type route = cloudstack.StaticRoute
	contract.Run(t, "cloudstack_static_route", func(s *contract.Site) contract.Spec[route] {
		_, link := linkOf(s)
		vpc := s.VPC()
		gatewayIn := func(subnet string) string {
			addressing := []string{"gateway", subnet + ".1", "ipaddress", subnet + ".9", "netmask", "255.255.255.0"}
			return s.Parent("createPrivateGateway", "", append(append(addressing, link...), "vpcid", vpc)...)
		}
		gateway := gatewayIn("10.9.7")
		byNextHop := func(build func() contract.Sample) contract.Sample {
			if !s.AtLeast("4.21") {
				return contract.Untried("a route has a next hop only from 4.21")
			}
			return contract.Lazy(func() contract.Sample { return build().Beside("gateway_id = null") })
		}
		return contract.Spec[route]{
			Find:   contract.Children[route](s, "listStaticRoutes", s.Scoped("gatewayid", gateway)...),
			Facts:  func(r route) []string { return []string{r.Cidr} },
			Config: contract.Args("gateway_id", gateway),
			Create: contract.Stage{Config: `cidr = "172.16.0.0/16"`, Facts: []string{"172.16.0.0/16"}},
			Edit:   contract.Stage{Config: `cidr = "172.16.0.0/12"`, Plans: contract.Replace, Facts: []string{"172.16.0.0/12"}},
			Delete: func(r route) { s.Do("deleteStaticRoute", "id", r.Id) },
			Samples: contract.Samples{
				"cidr":       contract.Texts("172.17.0.0/16", "172.18.0.0/16"),
				"gateway_id": another(gateway, func() string { return gatewayIn("10.9.8") }),
				"nexthop": byNextHop(func() contract.Sample {
					return contract.Texts("10.0.1.5", "10.0.1.6").Beside(contract.Args("vpc_id", vpc))
				}),
				"vpc_id": byNextHop(func() contract.Sample { return contract.Texts(vpc, s.VPC()).Beside(`nexthop = "10.0.1.5"`) }),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a route"), lostInProjects)
}
