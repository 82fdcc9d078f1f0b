package rules_test

import (
	"fmt"
	"maps"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

// body writes a block's body from arguments that are separated by semicolons.
func body(arguments string) string { return strings.ReplaceAll(arguments, ";", "\n") }

// otherParent is the sample of a parent's ID.
func otherParent(id string, another func() string) contract.Sample {
	return contract.Lazy(func() contract.Sample { return contract.Texts(id, another()) })
}

func joined(all ...contract.Samples) contract.Samples {
	samples := contract.Samples{}
	for _, more := range all {
		maps.Copy(samples, more)
	}
	return samples
}

// icmpSamples takes the arguments that a block needs besides.
func icmpSamples(more string) contract.Samples {
	ping := rule(`protocol = "icmp"; cidr_list = ["10.1.1.0/28"]; icmp_type = 3; ` + more)
	return contract.Samples{"rule.icmp_type": contract.Values("8", "11").Beside(ping), "rule.icmp_code": contract.Values("1", "2").Beside(ping)}
}

// portSamples are for the types whose blocks have `ports`. The sources lie in the network, as egress rules need.
func portSamples() contract.Samples {
	return joined(icmpSamples(""), contract.Samples{
		"parallelism": contract.Values("1", "3"),
		"rule": contract.Values(body(`protocol = "tcp"; cidr_list = ["10.1.1.16/28"]; ports = ["7000"]`),
			body(`protocol = "udp"; cidr_list = ["10.1.1.32/28"]; ports = ["7001", "7100-7200"]`)),
	})
}

func firewallSamples(s *contract.Site, network, address string) contract.Samples {
	return joined(portSamples(), contract.Samples{
		"managed": contract.Flag(), "ip_address_id": otherParent(address, func() string { return s.Address(network) }),
	})
}

func egressSamples(s *contract.Site, network string) contract.Samples {
	return joined(portSamples(), contract.Samples{
		"managed": contract.Flag(), "rule.dest_cidr_list": contract.Lists("192.0.2.0/24", "198.51.100.0/24"),
		"network_id": otherParent(network, func() string {
			// The rules name sources in this range.
			other := s.Network(1)
			s.Instance(other)
			return other
		}),
	})
}

func groupSamples(s *contract.Site, group, peer string) contract.Samples {
	create := func(name string) string {
		return s.Parent("createSecurityGroup", "deleteSecurityGroup", s.Scoped("name", name)...)
	}
	return joined(portSamples(), contract.Samples{
		"security_group_id": otherParent(group, func() string { return create(s.ParentName()) }),
		"rule.traffic_type": contract.Texts("egress", "ingress"),
		"rule.user_security_group_list": contract.Lazy(func() contract.Sample {
			other := s.ParentName()
			create(other)
			return contract.Lists(peer, other)
		}),
	})
}

func aclSamples(s *contract.Site, acl string) contract.Samples {
	return joined(icmpSamples("rule_number = 40"), contract.Samples{
		"managed": contract.Flag(), "acl_id": otherParent(acl, func() string { return s.ACL(s.VPC()) }),
		"rule": contract.Values(
			body(`rule_number = 50; action = "deny"; protocol = "tcp"; cidr_list = ["192.0.2.0/24"]; port = "70"; traffic_type = "egress"; description = "a"`),
			body(`rule_number = 60; action = "allow"; protocol = "udp"; cidr_list = ["198.51.100.0/24"]; port = "71-79"; description = "b"`)),
	})
}

func aclRuleSamples(s *contract.Site, acl string) contract.Samples {
	return joined(aclSamples(s, acl), contract.Samples{
		"parallelism": contract.Values("1", "3"),
		"rule.ports":  contract.Values(`["80"]`, `["80", "443"]`).Beside(rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; rule_number = 70`)),
	})
}

func forwardSamples(s *contract.Site, network, address string, instances [2]string) contract.Samples {
	const format = `protocol = %q; public_port = %d; public_end_port = %d; private_port = %[2]d; private_end_port = %[3]d; virtual_machine_id = %[4]q`
	return contract.Samples{
		"managed": contract.Flag(), "ip_address_id": otherParent(address, func() string { return s.Address(network) }),
		"forward": contract.Values(body(fmt.Sprintf(format, "tcp", 7000, 7001, instances[0])), body(fmt.Sprintf(format, "udp", 7100, 7102, instances[1]))),
		"forward.cidr_list": contract.Lazy(func() contract.Sample {
			vpc := s.VPC()
			instance := s.Instance(s.Tier(vpc, s.IDOf("listNetworkOfferings", s.TierOffering), 1))
			inVPC := contract.Args("ip_address_id", s.Parent("associateIpAddress", "", s.Scoped("vpcid", vpc)...))
			return contract.Lists("192.0.2.0/24", "198.51.100.0/24").Beside(inVPC + forward(7300, 22, instance))
		}),
		"forward.vm_guest_ip": contract.Lazy(func() contract.Sample {
			nic := contract.One[cloudstack.VirtualMachine](s, "listVirtualMachines", s.Scoped("id", instances[0])...).Nic[0]
			const secondary = "10.1.1.200"
			s.Do("addIpToNic", "nicid", nic.Id, "ipaddress", secondary)
			return contract.Texts(secondary, nic.Ipaddress).Beside(forward(7200, 22, instances[0]))
		}),
	}
}
