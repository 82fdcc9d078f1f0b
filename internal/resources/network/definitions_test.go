package network_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/network"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, network.Domain, definitions.Exceptions{
		"nic":                   {definitions.Tags: "the tags in the reply are the instance's, and ResourceObjectType.Nic supports none"},
		"secondary_ipaddress":   {definitions.Tags: "the tags in the reply are the instance's, and ResourceObjectType has no secondary address"},
		"static_nat":            {definitions.Tags: "it is a state of an address, whose tags cloudstack_ipaddress manages"},
		"ipaddress_reservation": {definitions.Tags: "it is a state of an address, whose tags cloudstack_ipaddress manages"},
		"network_permission":    {definitions.Tags: "the tags in the reply are the network's"},
		"loadbalancer_rule":     {definitions.Owner: "CreateLoadBalancerRuleCmd gives a rule to the owner of its address, whatever account is named"},
	})
}
