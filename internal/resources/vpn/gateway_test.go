package vpn_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAGatewayNamesItsAddress(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.21").As(simulator.User)
	cloud.ServeInProcess()
	config := func(arguments ...string) string {
		const inVPC = "vpc_id = cloudstack_vpc.main.id"
		return acctest.Block("vpc.main", contract.Args("name", "main", "cidr", "10.0.0.0/16", "vpc_offering", simulator.VPCOffering, "zone", simulator.Zone)) +
			acctest.Block("ipaddress.spare", inVPC) + acctest.Block("vpn_gateway.it", append(arguments, inVPC)...)
	}
	const own = "ip_address_id = cloudstack_vpc.main.source_nat_ip_id"
	w := cloud.Workspace().Configure(config(own))
	w.Apply()
	acctest.Equal(cloud, "address", w.Object("cloudstack_vpn_gateway.it").Text("public_ip"), w.Object("cloudstack_vpc.main").Text("source_nat_ip"))
	w.Configure(config()).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(config(own)).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(config("ip_address_id = cloudstack_ipaddress.spare.id")).Fails("plan", "is not the source NAT address")
}
