package network_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/api"
)

func nicsOf(s *contract.Site, instanceID string) []cloudstack.Nic {
	return contract.One[cloudstack.VirtualMachine](s, "listVirtualMachines", s.Scoped("id", instanceID)...).Nic
}

func TestNICContract(t *testing.T) {
	contract.Run(t, "cloudstack_nic", func(s *contract.Site) contract.Spec[cloudstack.Nic] {
		network, front := s.Network(2), s.Network(1)
		instance := s.Instance(front)
		// What an earlier run left must not hold the same address.
		mac := fmt.Sprintf("02:1a:4b:%02x:%02x:%02x", rand.N(256), rand.N(256), rand.N(256))
		return contract.Spec[cloudstack.Nic]{
			Find: contract.Children[cloudstack.Nic](s, "listNics", "virtualmachineid", instance, "networkid", network),
			Facts: func(n cloudstack.Nic) []string {
				return []string{n.Networkid, fmt.Sprint(n.Ipaddress == "10.1.2.209"), fmt.Sprint(n.Macaddress == mac)}
			},
			Config: contract.Args("virtual_machine_id", instance, "network_id", network),
			Create: contract.Stage{Facts: []string{network, "false", "false"}},
			Edit: contract.Stage{
				Config: contract.Args("ip_address", "10.1.2.209", "mac_address", strings.ToUpper(mac)),
				Plans:  contract.Replace, Facts: []string{network, "true", "true"},
			},
			Drift: func(n cloudstack.Nic) {
				s.Do("stopVirtualMachine", "id", instance)
				s.Do("updateVmNicIp", "nicid", n.Id, "ipaddress", "10.1.2.99")
				s.Do("startVirtualMachine", "id", instance)
			},
			Mend: contract.Replace,
			Delete: func(n cloudstack.Nic) {
				s.Do("removeNicFromVirtualMachine", "virtualmachineid", instance, "nicid", n.Id)
			},
			Respelt: []string{"mac_address"},
			Samples: contract.Samples{
				"virtual_machine_id": another(instance, func() string { return s.Instance(front) }),
				"network_id":         another(network, func() string { return s.Network(3) }),
				"ip_address":         contract.Texts("10.1.2.209", "10.1.2.210"),
				"mac_address":        contract.Texts(mac, "06"+mac[2:]),
			},
		}
	}, contract.Without(contract.TakeOverInProject, "0.6.0 loses the NICs of a project's instances"))
}

func TestSecondaryIPAddressContract(t *testing.T) {
	contract.Run(t, "cloudstack_secondary_ipaddress", func(s *contract.Site) contract.Spec[api.Named] {
		network := s.Network(1)
		instance := s.Instance(network)
		return contract.Spec[api.Named]{
			Find: func() map[string]api.Named {
				found := map[string]api.Named{}
				for _, address := range nicsOf(s, instance)[0].Secondaryip {
					found[address.Id] = api.Named{ID: address.Id, Name: address.Ipaddress}
				}
				return found
			},
			Facts: func(a api.Named) []string { return []string{fmt.Sprint(a.Name == "10.1.1.209")} },
			Check: func(a api.Named, state acctest.Object) {
				contract.Equal(s, "address", state.Text("ip_address"), a.Name)
			},
			Config: contract.Args("virtual_machine_id", instance),
			Create: contract.Stage{Facts: []string{"false"}},
			Edit:   contract.Stage{Config: `ip_address = "10.1.1.209"`, Plans: contract.Replace, Facts: []string{"true"}},
			Delete: func(a api.Named) { s.Do("removeIpFromNic", "id", a.ID) },
			Samples: contract.Samples{
				"virtual_machine_id": another(instance, func() string { return s.Instance(network) }),
				"ip_address":         contract.Texts("10.1.1.209", "10.1.1.210"),
				"nic_id": contract.Lazy(func() contract.Sample {
					// The instance is made last, so that it is deleted before its networks.
					back := s.Network(2)
					twoNICs := s.Instance(network)
					s.Do("addNicToVirtualMachine", "virtualmachineid", twoNICs, "networkid", back)
					nics := nicsOf(s, twoNICs)
					return contract.Texts(nics[0].Id, nics[1].Id).Beside(contract.Args("virtual_machine_id", twoNICs))
				}),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a secondary address"),
		contract.Without(contract.TakeOverInProject, "0.6.0 loses the secondary addresses of a project's instances"))
}
