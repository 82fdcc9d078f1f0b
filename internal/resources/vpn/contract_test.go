package vpn_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestGatewayContract(t *testing.T) {
	type gateway = cloudstack.VpnGateway
	contract.Run(t, "cloudstack_vpn_gateway", func(s *contract.Site) contract.Spec[gateway] {
		vpc := s.VPC()
		return contract.Spec[gateway]{
			Find:  contract.Children[gateway](s, "listVpnGateways", s.Scoped("vpcid", vpc)...),
			Facts: func(g gateway) []string { return []string{g.Vpcid} },
			Check: func(g gateway, state acctest.Object) {
				contract.Equal(s, "public_ip", state.Text("public_ip"), g.Publicip)
			},
			Config: contract.Args("vpc_id", vpc),
			Create: contract.Stage{Facts: []string{vpc}},
			Delete: func(g gateway) { s.Do("deleteVpnGateway", "id", g.Id) },
			Samples: contract.Samples{
				"vpc_id":        contract.Lazy(func() contract.Sample { return contract.Texts(vpc, s.VPC()) }),
				"ip_address_id": contract.Untried("without NSX or Netris, a VPC has one address that its gateway can take"),
			},
		}
	}, contract.Without(contract.Edit, "its one argument is its VPC"), contract.Without(contract.Drift, "no command edits a gateway"), lostInProjects)
}

var lostInProjects = contract.Without(contract.TakeOverInProject, "0.6.0 reads it without its project")

func peer(cidr string) []string {
	return []string{"gateway", "203.0.113.7", "cidrlist", cidr, "ipsecpsk", "secret", "ikepolicy", "aes256-sha256;modp2048", "esppolicy", "aes256-sha256"}
}

func TestCustomerGatewayContract(t *testing.T) {
	type gateway = cloudstack.VpnCustomerGateway
	contract.Run(t, "cloudstack_vpn_customer_gateway", func(s *contract.Site) contract.Spec[gateway] {
		office, branch := s.Name("office"), s.Name("branch")
		return contract.Spec[gateway]{
			Find: contract.Named[gateway](s, "listVpnCustomerGateways"),
			Facts: func(g gateway) []string {
				return []string{g.Name, g.Cidrlist, g.Ipsecpsk, fmt.Sprint(g.Dpd, g.Esplifetime), g.Ikeversion}
			},
			Config: s.InProject() + contract.Args("gateway", "203.0.113.7", "ike_policy", "aes256-sha256;modp2048", "esp_policy", "aes256-sha256"),
			Create: contract.Stage{
				Config: contract.Args("name", office, "cidr", "192.168.0.0/24", "ipsec_psk", "first", "dpd", "true", "esp_lifetime", "1800"),
				Facts:  []string{office, "192.168.0.0/24", "first", "true 1800", "ike"},
				Alike:  contract.Args("name", office, "cidr", "192.168.0.0/24", "ipsec_psk", "first", "dpd", "true", "esp_lifetime", "0"),
			},
			Edit: contract.Stage{
				Config: contract.Args("name", branch, "cidr", "192.168.0.0/24,192.168.1.0/24", "ipsec_psk", "second",
					"dpd", "false", "esp_lifetime", "900", "ike_version", "ikev2"),
				Facts: []string{branch, "192.168.0.0/24,192.168.1.0/24", "second", "false 900", "ikev2"},
			},
			Drift: func(g gateway) {
				s.Do("updateVpnCustomerGateway", append(peer("172.16.0.0/16"), "id", g.Id, "name", g.Name)...)
			},
			Delete: func(g gateway) { s.Do("deleteVpnCustomerGateway", "id", g.Id) },
			Samples: contract.Samples{
				"name":                contract.Texts(office, branch),
				"gateway":             contract.Texts("203.0.113.8", "203.0.113.9"),
				"cidr":                contract.Texts("192.168.2.0/24", "192.168.3.0/24,192.168.4.0/24"),
				"ipsec_psk":           contract.Texts("plain-key-one", "plain-key-two"),
				"ipsec_psk_wo":        contract.Texts("hidden-key-one", "hidden-key-two"),
				"ike_policy":          contract.Texts("aes128-sha256;modp2048", "aes256-sha512;modp3072"),
				"esp_policy":          contract.Texts("aes128-sha256", "aes256-sha512;modp3072"),
				"ike_lifetime":        contract.Texts("28800", "14400"),
				"esp_lifetime":        contract.Texts("1800", "900"),
				"ike_version":         contract.Texts("ikev1", "ikev2"),
				"dpd":                 contract.Flag(),
				"force_encapsulation": contract.Flag(),
				"split_connections":   contract.Flag(),
			},
		}
	}, lostInProjects)
}

func TestConnectionContract(t *testing.T) {
	type tunnel = cloudstack.VpnConnection
	contract.Run(t, "cloudstack_vpn_connection", func(s *contract.Site) contract.Spec[tunnel] {
		farEnd := func(cidr string) string {
			return s.Parent("createVpnCustomerGateway", "deleteVpnCustomerGateway", s.Scoped(append(peer(cidr), "name", s.ParentName())...)...)
		}
		// A far end can be deleted only after the VPC, which takes the tunnels along.
		far, otherFar := farEnd("192.168.0.0/24"), farEnd("192.168.1.0/24")
		vpc := s.VPC()
		near := s.Parent("createVpnGateway", "", "vpcid", vpc)
		return contract.Spec[tunnel]{
			Find:   contract.Children[tunnel](s, "listVpnConnections", s.Scoped("vpcid", vpc)...),
			Facts:  func(c tunnel) []string { return []string{c.S2scustomergatewayid, fmt.Sprint(c.Passive)} },
			Config: contract.Args("customer_gateway_id", far, "vpn_gateway_id", near),
			Create: contract.Stage{Facts: []string{far, "false"}},
			Edit:   contract.Stage{Config: "passive = true", Plans: contract.Replace, Facts: []string{far, "true"}},
			Delete: func(c tunnel) { s.Do("deleteVpnConnection", "id", c.Id) },
			// The router's checks move it.
			Respelt: []string{"state"},
			Samples: contract.Samples{
				"customer_gateway_id": contract.Texts(far, otherFar),
				"vpn_gateway_id": contract.Lazy(func() contract.Sample {
					return contract.Texts(near, s.Parent("createVpnGateway", "", "vpcid", s.VPC()))
				}),
				"passive": contract.Flag(),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a connection"), lostInProjects)
}

// sourceNAT makes a VPC, and returns the ID of its address.
func sourceNAT(s *contract.Site) string {
	return contract.One[cloudstack.PublicIpAddress](s, "listPublicIpAddresses", s.Scoped("vpcid", s.VPC(), "issourcenat", "true")...).Id
}

func TestRemoteAccessContract(t *testing.T) {
	type server = cloudstack.RemoteAccessVpn
	contract.Run(t, "cloudstack_remote_access_vpn", func(s *contract.Site) contract.Spec[server] {
		address := sourceNAT(s)
		return contract.Spec[server]{
			Find:  contract.Children[server](s, "listRemoteAccessVpns", s.Scoped("publicipid", address)...),
			Facts: func(v server) []string { return []string{v.Iprange} },
			Check: func(v server, state acctest.Object) {
				contract.Equal(s, "the key", state.Text("preshared_key"), v.Presharedkey)
			},
			Config:     contract.Args("ip_address_id", address),
			Create:     contract.Stage{Config: `ip_range = "10.9.0.1-10.9.0.9"`, Facts: []string{"10.9.0.2-10.9.0.9"}},
			Edit:       contract.Stage{Config: `ip_range = "10.9.1.1-10.9.1.20"`, Plans: contract.Replace, Facts: []string{"10.9.1.2-10.9.1.20"}},
			Delete:     func(server) { s.Do("deleteRemoteAccessVpn", "publicipid", address) },
			Unreported: []string{"open_firewall"},
			Samples: contract.Samples{
				"ip_address_id":       contract.Lazy(func() contract.Sample { return contract.Texts(address, sourceNAT(s)) }),
				"ip_range":            contract.Texts("10.9.2.1-10.9.2.9", "10.9.3.1-10.9.3.20"),
				"open_firewall":       contract.Flag(),
				"store_preshared_key": contract.Flag(),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a VPN server"))
}

func TestUserContract(t *testing.T) {
	type user = cloudstack.VpnUser
	contract.Run(t, "cloudstack_vpn_user", func(s *contract.Site) contract.Spec[user] {
		s.Do("createRemoteAccessVpn", "publicipid", sourceNAT(s), "iprange", "10.9.0.1-10.9.0.9")
		first, second := s.Name("ops"), s.Name("dev")
		return contract.Spec[user]{
			Find: contract.Keyed(contract.Children[user](s, "listVpnUsers", s.Scoped()...), func(u user) string {
				return map[string]string{first: u.Id, second: u.Id}[u.Username]
			}),
			Facts:      func(u user) []string { return []string{u.Username, u.State} },
			Config:     s.InProject() + `password = "s3cret"`,
			Create:     contract.Stage{Config: contract.Args("username", first), Facts: []string{first, "Active"}},
			Edit:       contract.Stage{Config: contract.Args("username", second), Plans: contract.Replace, Facts: []string{second, "Active"}},
			Delete:     func(u user) { s.Do("removeVpnUser", s.Scoped("username", u.Username)...) },
			Unreported: []string{"password"},
			Samples: contract.Samples{
				"username":    contract.Texts(first, second),
				"password":    contract.Texts("plain-word-one", "plain-word-two"),
				"password_wo": contract.Texts("hidden-word-one", "hidden-word-two"),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a VPN user"))
}
