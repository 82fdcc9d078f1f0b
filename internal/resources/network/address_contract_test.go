package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/api"
)

type publicIP = cloudstack.PublicIpAddress

func TestIPAddressContract(t *testing.T) {
	contract.Run(t, "cloudstack_ipaddress", func(s *contract.Site) contract.Spec[publicIP] {
		network := s.Network(1)
		s.Instance(network)
		return contract.Spec[publicIP]{
			Find:  contract.Children[publicIP](s, "listPublicIpAddresses", s.Scoped("associatednetworkid", network, "issourcenat", "false")...),
			Facts: func(a publicIP) []string { return []string{contract.Tags(a.Tags)} },
			Check: func(a publicIP, state acctest.Object) {
				contract.Equal(s, "address", state.Text("ip_address"), a.Ipaddress)
			},
			Config: contract.Args("network_id", network),
			Create: contract.Stage{Config: `tags = { a = "1" }`, Facts: []string{"a=1"}},
			Edit:   contract.Stage{Config: `tags = { a = "2" }`, Facts: []string{"a=2"}},
			Drift:  func(a publicIP) { s.Do("deleteTags", "resourceids", a.Id, "resourcetype", "PublicIpAddress") },
			Delete: func(a publicIP) { s.Do("disassociateIpAddress", "id", a.Id) },
		}
	})
}

func TestStaticNATContract(t *testing.T) {
	contract.Run(t, "cloudstack_static_nat", func(s *contract.Site) contract.Spec[publicIP] {
		network := s.Network(1)
		instance, other, address := s.Instance(network), s.Instance(network), s.Address(network)
		primary := nicsOf(s, instance)[0]
		s.Do("addIpToNic", "nicid", primary.Id, "ipaddress", "10.1.1.209")
		disable := func(publicIP) { s.Do("disableStaticNat", "ipaddressid", address) }
		return contract.Spec[publicIP]{
			Find:   contract.Children[publicIP](s, "listPublicIpAddresses", s.Scoped("associatednetworkid", network, "isstaticnat", "true")...),
			Facts:  func(a publicIP) []string { return []string{a.Virtualmachineid, a.Vmipaddress} },
			Config: contract.Args("ip_address_id", address, "virtual_machine_id", instance),
			Create: contract.Stage{Facts: []string{instance, primary.Ipaddress}, State: map[string]string{"vm_guest_ip": primary.Ipaddress}},
			Edit:   contract.Stage{Config: `vm_guest_ip = "10.1.1.209"`, Plans: contract.Replace, Facts: []string{instance, "10.1.1.209"}},
			Drift: func(a publicIP) {
				disable(a)
				s.Do("enableStaticNat", "ipaddressid", address, "virtualmachineid", other)
			},
			Mend:   contract.Replace,
			Delete: disable,
		}
	}, contract.Without(contract.SecondWriter, "mapping this address to this instance is the same mapping, whoever asks"))
}

func TestLoadBalancerRuleContract(t *testing.T) {
	type balancer = cloudstack.LoadBalancerRule
	contract.Run(t, "cloudstack_loadbalancer_rule", func(s *contract.Site) contract.Spec[balancer] {
		network := s.Network(1)
		first, second, address := s.Instance(network), s.Instance(network), s.Address(network)
		return contract.Spec[balancer]{
			Find: contract.Children[balancer](s, "listLoadBalancerRules", s.Scoped("publicipid", address)...),
			Facts: func(b balancer) []string {
				return []string{b.Name, b.Description, b.Algorithm, b.Protocol, contract.Tags(b.Tags), contract.One[api.Named](s, "listLoadBalancerRuleInstances", "id", b.Id).ID}
			},
			Check: func(balancer, acctest.Object) {
				contract.Equal(s, "firewall rules", contract.List[api.Named](s, "listFirewallRules", s.Scoped("ipaddressid", address)...), nil)
			},
			Config: contract.Args("ip_address_id", address, "public_port", "80", "private_port", "8080"),
			Create: contract.Stage{
				Config: contract.Args("name", "http", "algorithm", "roundrobin") + fmt.Sprintf("member_ids = [%q]", first),
				Facts:  []string{"http", "http", "roundrobin", "tcp", "", first},
			},
			// 0.6.0 sends no protocol.
			Legacy: contract.Stage{
				Config: contract.Args("name", "http", "algorithm", "roundrobin") + fmt.Sprintf("member_ids = [%q]", first),
				Facts:  []string{"http", "http", "roundrobin", "", "", first},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", "www", "description", "Site", "algorithm", "LeastConn", "protocol", "tcp-proxy") +
					fmt.Sprintf("member_ids = [%q]\n", second) + `tags = { a = "2" }`,
				Facts: []string{"www", "Site", "leastconn", "tcp-proxy", "a=2", second},
			},
			Drift: func(b balancer) {
				s.Do("updateLoadBalancerRule", "id", b.Id, "algorithm", "source")
				s.Do("assignToLoadBalancerRule", "id", b.Id, "virtualmachineids", first)
			},
			Delete:  func(b balancer) { s.Do("deleteLoadBalancerRule", "id", b.Id) },
			Respelt: []string{"algorithm"},
		}
	})
}
