package vpn_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestATenantsVPNsAreMadeTaggedAndListed(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	acctest.SimulatorOnly(t, "it needs the simulator's second account")
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	tenant := contract.Args("account", simulator.OutsiderAccount, "domain_id", cloud.IDOf("listDomains", "ROOT"))
	w := cloud.Workspace().Configure("provider \"cloudstack\" {\n default_tags {\n tags = { team = \"net\" }\n }\n}\n" + office(tenant) +
		acctest.Block("vpc.it", tenant, contract.Args("name", "it", "cidr", "10.0.0.0/16", "vpc_offering", simulator.VPCOffering, "zone", simulator.Zone)) +
		acctest.Block("vpn_gateway.it", "vpc_id = cloudstack_vpc.it.id") +
		acctest.Block("vpn_connection.it", "vpn_gateway_id = cloudstack_vpn_gateway.it.id", "customer_gateway_id = "+officeAddress+".id") +
		acctest.Network("it", "10.1.1.0/24", tenant, "source_nat_ip = true") +
		acctest.Block("remote_access_vpn.it", "ip_address_id = cloudstack_network.it.source_nat_ip_id") +
		acctest.Block("vpn_user.it", tenant, `username = "ops"`, `password = "hunter22"`))
	w.Apply()
	w.PlansEmpty()
	server := w.Object("cloudstack_remote_access_vpn.it")
	acctest.Equal(cloud, "tags", len(acctest.List[api.Named](cloud, "listTags", "resourceid", server.Text("id"), "listall", "true")), 1)

	kinds := []string{"vpn_customer_gateway", "vpn_gateway", "vpn_connection", "remote_access_vpn", "vpn_user"}
	query := func(scope string) string {
		var blocks strings.Builder
		for _, kind := range kinds {
			fmt.Fprintf(&blocks, "list \"cloudstack_%s\" \"all\" {\n provider = cloudstack\n include_resource = true\n config {\n%s}\n}\n", kind, scope)
		}
		w.Write("main.tfquery.hcl", blocks.String())
		return w.Run("query", "-json")
	}
	theirs, own := query(tenant), query("")
	for _, kind := range kinds {
		id := w.Object("cloudstack_" + kind + ".it").Text("id")
		acctest.Equal(cloud, kind+" is the tenant's", strings.Contains(theirs, `"identity":{"id":"`+id), true)
		acctest.Equal(cloud, kind+" is the caller's", strings.Contains(own, id), false)
	}
	for _, key := range []string{"shared-key", server.Text("preshared_key")} {
		acctest.Equal(cloud, "a key is listed", strings.Contains(theirs, key), false)
	}
	w.Destroy()
}
