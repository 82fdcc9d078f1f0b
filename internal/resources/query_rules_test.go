package resources_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestQueryFindsRuleLists(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	o := cloud.InProject()
	ids := o.Estate()
	sourceNAT := acctest.One[api.Named](cloud, "listPublicIpAddresses", append(o.Scope, "associatednetworkid", ids["network"], "issourcenat", "true")...).ID
	acl := cloud.Make("createNetworkACLList", "name", "web", "description", "web", "vpcid", ids["vpc"])
	empty := cloud.Make("createNetworkACLList", "name", "empty", "description", "empty", "vpcid", ids["vpc"])
	for _, port := range []string{"80", "443"} {
		traffic := []string{"protocol", "tcp", "startport", port, "endport", port, "cidrlist", "10.1.1.0/25"}
		cloud.Do("createFirewallRule", append(traffic, "ipaddressid", sourceNAT)...)
		cloud.Do("createEgressFirewallRule", append(traffic, "networkid", ids["network"])...)
		cloud.Do("createNetworkACL", append(traffic, "aclid", acl)...)
		cloud.Do("authorizeSecurityGroupIngress", append(traffic, "securitygroupid", ids["security_group"])...)
		cloud.Do("createPortForwardingRule", "ipaddressid", ids["ipaddress"], "protocol", "tcp", "publicport", port, "privateport", port,
			"virtualmachineid", ids["instance"], "openfirewall", "false")
	}
	want := map[string][]string{
		"firewall.all": {sourceNAT}, "egress_firewall.all": {ids["network"]}, "port_forward.all": {ids["ipaddress"]},
		"network_acl_rule.all": {acl}, "network_acl_ruleset.all": {acl}, "security_group_rule.all": {ids["security_group"]},
		"network_acl.all": {empty, acl},
	}
	var blocks string
	for address := range want {
		kind := strings.TrimSuffix(address, ".all")
		blocks += listBlock(kind, "all", "", `project = "terraform"`) + listBlock(kind, "outside", "", "")
	}
	w := cloud.Workspace().Configure("")
	found, _ := query(t, w, blocks, "-generate-config-out=generated.tf")
	acctest.Equal(cloud, "listed", found, want)
	adopts(t, cloud, w, len(want)+1)
}
