package network_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAMemberOnASecondaryAddress(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	base := acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") + acctest.Instance("web", "lan", `ip_address = "10.1.1.10"`) +
		block(public, inLAN) + block(secondary, onWeb, `ip_address = "10.1.1.20"`)
	w := cloud.Workspace()
	config := func(members, addresses string) string {
		return base + balancerBlock(`name = "http"`, `algorithm = "source"`, "member_ids = "+members, "member_ips = "+addresses)
	}
	leaves := func(members, addresses string, want ...string) {
		t.Helper()
		w.Configure(config(members, addresses)).Apply()
		var held []string
		type member struct{ LBVMIPAddresses []string }
		for _, row := range acctest.List[member](cloud, "listLoadBalancerRuleInstances", "id", w.Object(rule).Text("id"), "lbvmips", "true") {
			held = append(held, row.LBVMIPAddresses...)
		}
		acctest.Equal(cloud, "the addresses after "+addresses, held, want)
		w.PlansEmpty()
	}
	const one, onSecondary = "[" + web + ".id]", "{ (" + web + ".id) = " + secondary + ".ip_address }"
	leaves(one, onSecondary, "10.1.1.20")
	leaves(one, "null", "10.1.1.10")
	leaves(one, onSecondary, "10.1.1.20")
	w.Configure(config("[]", onSecondary)).Fails("plan", "is not among `member_ids`")
	leaves("[]", "null")
}
