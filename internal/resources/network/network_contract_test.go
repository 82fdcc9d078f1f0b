package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

func sourceNAT(s *contract.Site, parent, id string) cloudstack.PublicIpAddress {
	return contract.One[cloudstack.PublicIpAddress](s, "listPublicIpAddresses", s.Scoped("issourcenat", "true", parent, id)...)
}

func TestNetworkContract(t *testing.T) {
	type network = cloudstack.Network
	contract.Run(t, "cloudstack_network", func(s *contract.Site) contract.Spec[network] {
		name, renamed := s.Name("lan"), s.Name("lan2")
		return contract.Spec[network]{
			Find: contract.Named[network](s, "listNetworks"),
			Facts: func(n network) []string {
				return []string{n.Name, n.Displaytext, fmt.Sprint(n.Networkdomain == "lan.example.com"), n.Cidr, n.Gateway, contract.Tags(n.Tags)}
			},
			Check: func(n network, state acctest.Object) {
				if n.Name == renamed {
					contract.Equal(s, "source NAT address", state.Text("source_nat_ip_address"), sourceNAT(s, "associatednetworkid", n.Id).Ipaddress)
				}
			},
			Config: s.InProject() + contract.Args("network_offering", s.NetworkOffering, "zone", s.Zone),
			Create: contract.Stage{
				Config: contract.Args("name", name, "cidr", "10.1.1.7/24") + `tags = { a = "1", b = "1" }`,
				Facts:  []string{name, name, "false", "10.1.1.0/24", "10.1.1.1", "a=1 b=1"},
				State:  map[string]string{"display_text": name, "acl_id": "none"},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "cidr", "10.1.1.0/24", "display_text", "LAN",
					"network_domain", "lan.example.com", "source_nat_ip", "true") + `tags = { a = "2" }`,
				Facts: []string{renamed, "LAN", "true", "10.1.1.0/24", "10.1.1.1", "a=2"},
			},
			Legacy: contract.Stage{
				Config: contract.Args("name", name, "cidr", "10.1.1.0/24"), Facts: []string{name, name, "false", "10.1.1.0/24", "10.1.1.1", ""},
			},
			Drift: func(n network) {
				s.Do("updateNetwork", "id", n.Id, "name", s.Name("drifted"))
				s.Do("disassociateIpAddress", "id", sourceNAT(s, "associatednetworkid", n.Id).Id)
			},
			Delete:  func(n network) { s.Do("deleteNetwork", "id", n.Id) },
			Respelt: []string{"cidr"},
			Samples: networkSamples(s),
		}
	})
}

func TestTierContract(t *testing.T) {
	type network = cloudstack.Network
	contract.Run(t, "cloudstack_network", func(s *contract.Site) contract.Spec[network] {
		vpcID := s.VPC()
		first, second := s.ACL(vpcID), s.ACL(vpcID)
		return contract.Spec[network]{
			Find:   contract.Named[network](s, "listNetworks"),
			Facts:  func(n network) []string { return []string{n.Aclid, n.Networkofferingname} },
			Config: contract.Args("name", s.Name("tier"), "cidr", "10.0.1.0/24", "vpc_id", vpcID),
			Create: contract.Stage{
				Config: contract.Args("acl_id", first, "network_offering", s.OtherTierOffering),
				Facts:  []string{first, s.OtherTierOffering}, State: map[string]string{"zone": s.Zone},
			},
			Edit:   contract.Stage{Config: contract.Args("acl_id", second, "network_offering", s.TierOffering), Facts: []string{second, s.TierOffering}},
			Drift:  func(n network) { s.Do("replaceNetworkACLList", "networkid", n.Id, "aclid", first) },
			Delete: func(n network) { s.Do("deleteNetwork", "id", n.Id) },
		}
	}, contract.Without(contract.TakeOver, "TestNetworkTypesTakeOverFromRelease has a tier"),
		contract.Without(contract.Exploration, "TestNetworkContract has the samples of a tier too"))
}

func TestVPCContract(t *testing.T) {
	contract.Run(t, "cloudstack_vpc", func(s *contract.Site) contract.Spec[cloudstack.VPC] {
		name, renamed := s.Name("main"), s.Name("main2")
		return contract.Spec[cloudstack.VPC]{
			Find:  contract.Named[cloudstack.VPC](s, "listVPCs"),
			Facts: func(v cloudstack.VPC) []string { return []string{v.Name, v.Displaytext, contract.Tags(v.Tags)} },
			Check: func(v cloudstack.VPC, state acctest.Object) {
				held := sourceNAT(s, "vpcid", v.Id)
				contract.Equal(s, "source NAT address", []string{state.Text("source_nat_ip"), state.Text("source_nat_ip_id")}, []string{held.Ipaddress, held.Id})
			},
			Config: s.InProject() + contract.Args("cidr", "10.0.0.0/16", "vpc_offering", s.VPCOffering, "zone", s.Zone),
			Create: contract.Stage{Config: contract.Args("name", name) + `tags = { a = "1" }`, Facts: []string{name, name, "a=1"}},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "display_text", "Main") + `tags = { a = "2" }`, Facts: []string{renamed, "Main", "a=2"},
			},
			Drift:   func(v cloudstack.VPC) { s.Do("updateVPC", "id", v.Id, "displaytext", "drifted") },
			Delete:  func(v cloudstack.VPC) { s.Do("deleteVPC", "id", v.Id) },
			Samples: vpcSamples(s),
		}
	})
}

func TestNetworkACLContract(t *testing.T) {
	type acl = cloudstack.NetworkACLList
	contract.Run(t, "cloudstack_network_acl", func(s *contract.Site) contract.Spec[acl] {
		vpcID, name, renamed := s.VPC(), s.Name("front"), s.Name("front2")
		return contract.Spec[acl]{
			Find:   contract.Named[acl](s, "listNetworkACLLists", "vpcid", vpcID),
			Facts:  func(a acl) []string { return []string{a.Name, a.Description} },
			Config: contract.Args("vpc_id", vpcID),
			Create: contract.Stage{Config: contract.Args("name", name), Facts: []string{name, name}},
			Edit:   contract.Stage{Config: contract.Args("name", renamed, "description", "Front"), Facts: []string{renamed, "Front"}},
			Drift:  func(a acl) { s.Do("updateNetworkACLList", "id", a.Id, "name", s.Name("drifted")) },
			Delete: func(a acl) { s.Do("deleteNetworkACLList", "id", a.Id) },
			Samples: contract.Samples{
				"name":        contract.Texts(name, renamed),
				"description": contract.Texts("Front", "Back"),
				"vpc_id":      another(vpcID, s.VPC),
			},
		}
	})
}

func TestSecurityGroupContract(t *testing.T) {
	type group = cloudstack.SecurityGroup
	contract.Run(t, "cloudstack_security_group", func(s *contract.Site) contract.Spec[group] {
		name, renamed := s.Name("web"), s.Name("web2")
		drift := func(g group) { s.Do("updateSecurityGroup", "id", g.Id, "name", s.Name("drifted")) }
		// Nobody else may rename a group.
		if !s.RootAdmin() {
			renamed, drift = name, func(g group) { s.Do("deleteTags", "resourceids", g.Id, "resourcetype", "SecurityGroup") }
		}
		return contract.Spec[group]{
			Find:   contract.Named[group](s, "listSecurityGroups"),
			Facts:  func(g group) []string { return []string{g.Name, contract.Tags(g.Tags)} },
			Config: s.InProject(),
			Create: contract.Stage{
				Config: contract.Args("name", name) + `tags = { a = "1" }`, Facts: []string{name, "a=1"}, State: map[string]string{"description": name},
			},
			Edit:   contract.Stage{Config: contract.Args("name", renamed) + `tags = { a = "2" }`, Facts: []string{renamed, "a=2"}},
			Legacy: contract.Stage{Config: contract.Args("name", name), Facts: []string{name, ""}},
			Drift:  drift,
			Delete: func(g group) { s.Do("deleteSecurityGroup", "id", g.Id) },
			Samples: contract.Samples{
				"name":        forRoot(s, contract.Texts(name, renamed), "rename a group"),
				"description": contract.Texts("Web", "Shop"),
			},
		}
	})
}
