package network_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestTheSimulatorBalancesLikeTheServer(t *testing.T) {
	certificate, key := acctest.Certificate(t, "www.example.com", acctest.Year)
	_, otherKey := acctest.Certificate(t, "www.example.com", acctest.Year)
	contract.Compare(t, "balancers", func(s *contract.Script) {
		network := s.Network(1)
		member := s.Instance(network)
		plain, secure := compareBalancerRules(s, s.Address(network))
		compareBalancerMembers(s, plain, member)
		compareStickiness(s, plain)
		s.Send("uploadSslCert", "name", s.Name("odd"), "certificate", certificate, "privatekey", otherKey)
		compareCertificates(s, plain, secure, "name", s.Name("www"), "certificate", certificate, "privatekey", key)
		s.Twice("deleteLoadBalancerRule", "id", plain)
		s.Send("listLoadBalancerRules", "id", plain)
		s.Send("listLoadBalancerRuleInstances", "id", plain)
		s.Send("listLBStickinessPolicies", "lbruleid", plain)
		compareInternalBalancers(s)
	})
}

func compareBalancerRules(s *contract.Script, address string) (plain, secure string) {
	on := func(port string, more ...string) []string {
		return append(more, "name", "port-"+port, "algorithm", "source", "publicipid", address,
			"publicport", port, "privateport", "80", "openfirewall", "false")
	}
	first, _ := s.Twice("createLoadBalancerRule", on("80")...)
	second := s.Send("createLoadBalancerRule", on("443", "protocol", "ssl", "description", "secure", "cidrlist", "10.0.0.0/8,192.0.2.0/24")...)
	s.Order([]string{first.ID, second.ID}, "listLoadBalancerRules", "publicipid", address)
	s.Note("cidrlist", contract.One[cloudstack.LoadBalancerRule](s.Site, "listLoadBalancerRules", "id", second.ID).Cidrlist)
	s.Send("updateLoadBalancerRule", "id", first.ID, "name", "renamed")
	s.Note("name after that", contract.One[cloudstack.LoadBalancerRule](s.Site, "listLoadBalancerRules", "id", first.ID).Name)
	s.Twice("updateLoadBalancerRule", "id", first.ID, "protocol", "tcp", "algorithm", "leastconn")
	s.Send("updateLoadBalancerRule", "id", first.ID, "algorithm", "random")
	s.Send("listLoadBalancerRules", "id", first.ID)
	return first.ID, second.ID
}

// compareBalancerMembers notes only how many members are listed, since the fields of an instance are compared with its own commands.
func compareBalancerMembers(s *contract.Script, rule, member string) {
	count := func() {
		s.Note("listLoadBalancerRuleInstances", len(contract.List[api.Named](s.Site, "listLoadBalancerRuleInstances", "id", rule)))
	}
	s.Twice("assignToLoadBalancerRule", "id", rule, "virtualmachineids", member)
	count()
	s.Send("listLoadBalancerRules", "id", rule)
	s.Twice("removeFromLoadBalancerRule", "id", rule, "virtualmachineids", member)
	count()
}

func compareStickiness(s *contract.Script, rule string) {
	policy := func(method, param string) []string {
		return []string{"lbruleid", rule, "name", "sticky", "methodname", method, "param[0].name", param, "param[0].value", "srv"}
	}
	held := func() (ids []string) {
		for _, each := range contract.One[cloudstack.LBStickinessPolicy](s.Site, "listLBStickinessPolicies", "lbruleid", rule).Stickinesspolicy {
			ids = append(ids, each.Id)
		}
		s.Note("policies", len(ids))
		return ids
	}
	s.Send("listLBStickinessPolicies", "lbruleid", rule)
	s.Send("createLBStickinessPolicy", policy("SourceBased", "cookie-name")...)
	s.Twice("createLBStickinessPolicy", policy("LbCookie", "cookie-name")...)
	s.Send("listLBStickinessPolicies", "lbruleid", rule)
	for _, id := range held() {
		s.Twice("deleteLBStickinessPolicy", "id", id)
	}
	held()
}

func compareCertificates(s *contract.Script, plain, secure string, upload ...string) {
	first, second := s.Twice("uploadSslCert", upload...)
	s.Send("listSslCerts", "accountid", s.Account().Id)
	s.Send("listSslCerts", "lbruleid", secure)
	s.Send("assignCertToLoadBalancer", "lbruleid", plain, "certid", first.ID)
	s.Twice("assignCertToLoadBalancer", "lbruleid", secure, "certid", first.ID)
	s.Send("listSslCerts", "lbruleid", secure)
	s.Send("deleteSslCert", "id", first.ID)
	s.Twice("removeCertFromLoadBalancer", "lbruleid", secure)
	s.Send("assignCertToLoadBalancer", "lbruleid", secure, "certid", second.ID)
	s.Send("updateLoadBalancerRule", "id", secure, "protocol", "tcp")
	s.Send("listSslCerts", "certid", second.ID)
	s.Twice("deleteSslCert", "id", second.ID)
	s.Send("listSslCerts", "certid", second.ID)
}

func compareInternalBalancers(s *contract.Script) {
	tier := s.Tier(s.VPC(), s.Offered("listNetworkOfferings", s.InternalBalancerOffering), 1)
	member := s.Instance(tier)
	on := func(port string) []string {
		return []string{
			"name", "port-" + port, "algorithm", "source", "scheme", "Internal", "networkid", tier, "sourceipaddressnetworkid", tier,
			"sourceipaddress", "10.0.1.200", "sourceport", port, "instanceport", "80",
		}
	}
	first, _ := s.Twice("createLoadBalancer", on("80")...)
	second := s.Send("createLoadBalancer", on("81")...)
	s.Order([]string{first.ID, second.ID}, "listLoadBalancers", "networkid", tier)
	s.Send("assignToLoadBalancerRule", "id", first.ID, "virtualmachineids", member)
	s.Send("listLoadBalancers", "id", first.ID)
	s.Send("listLoadBalancerRules", "id", first.ID)
	s.Twice("deleteLoadBalancer", "id", first.ID)
	s.Send("listLoadBalancers", "id", first.ID)
}
