package network_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

// neighbour makes another account in the caller's domain, which the caller may not be allowed to, and returns its name.
func neighbour(s *contract.Site) string {
	name := s.ParentName()
	s.ParentByRoot("createAccount", "deleteAccount", "username", name, "password", "Pass-1234", "email", "a@example.com",
		"firstname", "A", "lastname", "B", "accounttype", "0", "domainid", s.Account().Domainid)
	return name
}

// projectOf makes a project of the caller's, and returns its ID.
func projectOf(s *contract.Site) string {
	name, owner := s.ParentName(), s.Account()
	return s.ParentByRoot("createProject", "deleteProject", "name", name, "displaytext", name, "account", owner.Name, "domainid", owner.Domainid)
}

func TestNetworkPermissionContract(t *testing.T) {
	type permission = cloudstack.NetworkPermission
	contract.Run(t, "cloudstack_network_permission", func(s *contract.Site) contract.Spec[permission] {
		first, second := neighbour(s), neighbour(s)
		network := s.Network(1)
		return contract.Spec[permission]{
			Find: func() map[string]permission {
				found := map[string]permission{}
				for _, p := range contract.List[permission](s, "listNetworkPermissions", "networkid", network) {
					found[network+":"+cmp.Or(p.Projectid, p.Accountid)] = p
				}
				return found
			},
			Facts:  func(p permission) []string { return []string{p.Account} },
			Config: contract.Args("network_id", network),
			Create: contract.Stage{Config: contract.Args("account", first), Facts: []string{first}, Alike: contract.Args("account", strings.ToUpper(first))},
			Edit:   contract.Stage{Config: contract.Args("account", second), Plans: contract.Replace, Facts: []string{second}},
			Delete: func(p permission) { s.Do("removeNetworkPermissions", "networkid", network, "accounts", p.Account) },
			Samples: contract.Samples{
				"network_id": contract.Another(network, func() string { return s.Network(2) }),
				"account":    contract.Texts(first, second),
				"project_id": contract.Two(func() string { return projectOf(s) }).Beside("account = null"),
			},
		}
	}, contract.Without(contract.Project, "a project's network cannot be shared"), contract.Without(contract.Drift, "a permission has no settings"),
		contract.Without(contract.SecondWriter, "letting this account use this network is the same permission, whoever asks"))
}

// spareAddresses returns two free addresses between those that the server hands out first, and those that reservations take first.
func spareAddresses(s *contract.Site) (first, second publicIP) {
	free := contract.List[publicIP](s, "listPublicIpAddresses", s.Scoped("zoneid", s.ZoneID(), "state", "Free")...)
	at := len(free) - 12 - 2*(s.Number()%40)
	return free[at], free[at+1]
}

func spareAddressSample(s *contract.Site) contract.Sample {
	return contract.Lazy(func() contract.Sample {
		first, second := spareAddresses(s)
		return contract.Texts(first.Ipaddress, second.Ipaddress)
	})
}

func TestAddressReservationContract(t *testing.T) {
	contract.Run(t, "cloudstack_ipaddress_reservation", func(s *contract.Site) contract.Spec[publicIP] {
		first, second := spareAddresses(s)
		return contract.Spec[publicIP]{
			Find:   contract.Children[publicIP](s, "listPublicIpAddresses", s.Scoped("state", "Reserved")...),
			Facts:  func(a publicIP) []string { return []string{a.Ipaddress} },
			Config: s.InProject() + contract.Args("zone", s.Zone),
			Create: contract.Stage{
				Config: contract.Args("ip_address", first.Ipaddress), Facts: []string{first.Ipaddress}, State: map[string]string{"in_use": "false"},
			},
			Edit:    contract.Stage{Config: contract.Args("ip_address", second.Ipaddress), Plans: contract.Replace, Facts: []string{second.Ipaddress}},
			Delete:  func(a publicIP) { s.Do("releaseIpAddress", "id", a.Id) },
			Samples: contract.Samples{"ip_address": contract.Texts(first.Ipaddress, second.Ipaddress)},
		}
	}, contract.Without(contract.Drift, "a reservation has no settings"))
}
