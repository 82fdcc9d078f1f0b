package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func count(cloud *acctest.Cloud, command string, params ...string) int {
	return len(acctest.List[api.Named](cloud, command, params...))
}

func TestExampleStacksLifeCycle(t *testing.T) {
	for name, check := range map[string]func(*acctest.Cloud){
		"web-tier": func(cloud *acctest.Cloud) {
			balancer := acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules")
			acctest.Equal(cloud, "members", count(cloud, "listLoadBalancerRuleInstances", "id", balancer.Id), 3)
			acctest.Equal(cloud, "open port", acctest.One[cloudstack.FirewallRule](cloud, "listFirewallRules").Startport, 80)
		},
		"vpc-tiers": func(cloud *acctest.Cloud) {
			db := acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "db")
			rule := acctest.One[cloudstack.NetworkACL](cloud, "listNetworkACLs", "aclid", db.Aclid)
			acctest.Equal(cloud, "the database's rule", rule.Cidrlist+" "+rule.Startport, "10.30.1.0/24 5432")
			acctest.Equal(cloud, "mapped addresses", count(cloud, "listPublicIpAddresses", "isstaticnat", "true"), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := acctest.Simulated(t, simulator.Options{})
			source, err := os.ReadFile(filepath.Join("..", "..", "examples", name, "main.tf"))
			if err != nil {
				t.Fatal(err)
			}
			w := cloud.Workspace()
			w.Write("main.tf", string(source))
			w.Apply()
			w.PlansEmpty()
			check(cloud)
			w.Destroy()
			acctest.Equal(cloud, "left", count(cloud, "listVirtualMachines")+count(cloud, "listVolumes")+count(cloud, "listPublicIpAddresses"), 0)
		})
	}
}

// The stack shows that types work together. A new type needs only its contract.
func TestManyTypesInOneStackAsAUserLifeCycle(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{}).As(simulator.User)
	source, err := os.ReadFile(filepath.Join("testdata", "every_type.tf"))
	if err != nil {
		t.Fatal(err)
	}
	in := []string{"projectid", cloud.IDOf("listProjects", acctest.Project)}
	w := cloud.Workspace().Configure(string(source))
	wired := func() string {
		id := w.Object("cloudstack_instance.web").Text("id")
		w.PlansEmpty()
		acctest.Equal(cloud, "forward's instance", acctest.One[cloudstack.PortForwardingRule](cloud, "listPortForwardingRules", in...).Virtualmachineid, id)
		acctest.Equal(cloud, "mapped instance", acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", append(in, "isstaticnat", "true")...).Virtualmachineid, id)
		acctest.Equal(cloud, "member", acctest.One[api.Named](cloud, "listLoadBalancerRuleInstances", "id", w.Object("cloudstack_loadbalancer_rule.http").Text("id")).ID, id)
		acctest.Equal(cloud, "firewall rules", count(cloud, "listFirewallRules", in...), 2)
		return id
	}
	w.Apply()
	first := wired()
	w.Apply("-replace=cloudstack_instance.web")
	acctest.Equal(cloud, "replaced", wired() != first, true)
	w.Destroy()
	for _, command := range []string{"listVirtualMachines", "listVolumes", "listPublicIpAddresses", "listVPCs", "listSnapshots"} {
		acctest.Equal(cloud, command+" afterwards", count(cloud, command, in...)+count(cloud, command), 0)
	}
}
