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

// runningNetwork makes a network that has its source NAT address.
func runningNetwork(s *contract.Site, subnet int) string {
	network := s.Network(subnet)
	s.Instance(network)
	return network
}

// freeAddresses leaves the lowest free ones to the networks and VPCs that other samples make.
func freeAddresses(s *contract.Site, network string) contract.Sample {
	var ids, free []string
	for range 8 {
		ids = append(ids, s.Address(network))
	}
	for _, id := range ids {
		free = append(free, contract.One[publicIP](s, "listPublicIpAddresses", s.Scoped("id", id)...).Ipaddress)
		s.Do("disassociateIpAddress", "id", id)
	}
	return contract.Texts(free[6], free[7])
}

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
			Samples: contract.Samples{
				"network_id":  another(network, func() string { return runningNetwork(s, 2) }),
				"vpc_id":      contract.Lazy(func() contract.Sample { return contract.Texts(s.VPC(), s.VPC()).Beside("network_id = null") }),
				"ip_address":  contract.Lazy(func() contract.Sample { return freeAddresses(s, network) }),
				"is_portable": contract.Untried("a portable address needs a portable range, which a stock region lacks"),
			},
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
			Samples: contract.Samples{
				"ip_address_id":      another(address, func() string { return s.Address(network) }),
				"virtual_machine_id": contract.Texts(instance, other),
				"vm_guest_ip":        contract.Texts("10.1.1.209", primary.Ipaddress),
			},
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
				facts := []string{b.Name, b.Description, b.Algorithm, b.Protocol, contract.Tags(b.Tags)}
				for _, member := range contract.List[api.Named](s, "listLoadBalancerRuleInstances", "id", b.Id) {
					facts = append(facts, member.ID)
				}
				return facts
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
			Samples: contract.Samples{
				"name":         contract.Texts("http", "www"),
				"description":  contract.Texts("Site", "Shop"),
				"algorithm":    contract.Texts("leastconn", "source"),
				"protocol":     contract.Texts("tcp-proxy", "udp"),
				"public_port":  contract.Texts("81", "82"),
				"private_port": contract.Texts("8081", "8082"),
				"cidrlist":     contract.Lists("192.0.2.0/24", "198.51.100.0/24"),
				"member_ids":   contract.Lists(first, second),
				"member_ips": contract.Lazy(func() contract.Sample {
					at := func(address string) string {
						s.Do("addIpToNic", "nicid", nicsOf(s, first)[0].Id, "ipaddress", address)
						return fmt.Sprintf("{ %q = %q }", first, address)
					}
					return contract.Values(at("10.1.1.201"), at("10.1.1.202"))
				}),
				"ip_address_id": another(address, func() string { return s.Address(network) }),
				"network_id":    contract.Untried("an address serves one network at a time, so no second value goes with it"),
				"certificate_id": contract.Lazy(func() contract.Sample {
					if !s.AtLeast("4.22") {
						return contract.Untried("a virtual router ends TLS only from 4.22")
					}
					return contract.Texts(uploaded(t, s), uploaded(t, s)).Beside(`protocol = "ssl"`)
				}),
				"stickiness": contract.Values(
					contract.Args("method", "LbCookie", "name", "cookie")+`params = { cookie-name = "route" }`,
					contract.Args("method", "SourceBased", "name", "source")+`params = { tablesize = "100k" }`),
			},
		}
	})
}

func uploaded(t *testing.T, s *contract.Site) string {
	certificate, key := acctest.Certificate(t, "www.example.com", acctest.Year)
	return s.Parent("uploadSslCert", "deleteSslCert", s.Scoped("name", s.ParentName(), "certificate", certificate, "privatekey", key)...)
}
