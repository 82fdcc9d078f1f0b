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
		}
	}, lostInProjects, contract.TakenOverByRootAdmin())
}

func TestStaticRouteContract(t *testing.T) {
	type route = cloudstack.StaticRoute
	contract.Run(t, "cloudstack_static_route", func(s *contract.Site) contract.Spec[route] {
		_, link := linkOf(s)
		vpc := s.VPC()
		gateway := s.Parent("createPrivateGateway", "", append(link, "vpcid", vpc, "gateway", "10.9.7.1", "ipaddress", "10.9.7.9", "netmask", "255.255.255.0")...)
		return contract.Spec[route]{
			Find:   contract.Children[route](s, "listStaticRoutes", s.Scoped("gatewayid", gateway)...),
			Facts:  func(r route) []string { return []string{r.Cidr} },
			Config: contract.Args("gateway_id", gateway),
			Create: contract.Stage{Config: `cidr = "172.16.0.0/16"`, Facts: []string{"172.16.0.0/16"}},
			Edit:   contract.Stage{Config: `cidr = "172.16.0.0/12"`, Plans: contract.Replace, Facts: []string{"172.16.0.0/12"}},
			Delete: func(r route) { s.Do("deleteStaticRoute", "id", r.Id) },
		}
	}, contract.Without(contract.Drift, "no command edits a route"), lostInProjects)
}
