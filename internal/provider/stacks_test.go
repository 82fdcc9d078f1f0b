package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func count(cloud *acctest.Cloud, command string, params ...string) int {
	return len(acctest.List[api.Named](cloud, command, params...))
}

func writeCertificate(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	certificate, key := acctest.Certificate(t, "shop.example.com", acctest.Year)
	w.Write("certificate.pem", certificate)
	w.Write("key.pem", key)
}

func example(t *testing.T, cloud *acctest.Cloud, name string) *acctest.Workspace {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("..", "..", "examples", name, "main.tf"))
	must(t, err)
	w := cloud.Workspace()
	w.Write("main.tf", string(source))
	return w
}

func TestExampleStacksLifeCycle(t *testing.T) {
	const sharedKey = "a-key-of-both-ends"
	for name, check := range map[string]func(*acctest.Cloud, *acctest.Workspace){
		"web-tier": func(cloud *acctest.Cloud, _ *acctest.Workspace) {
			balancer := acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules")
			acctest.Equal(cloud, "members", count(cloud, "listLoadBalancerRuleInstances", "id", balancer.Id), 3)
			acctest.Equal(cloud, "open port", acctest.One[cloudstack.FirewallRule](cloud, "listFirewallRules").Startport, 80)
		},
		"vpc-tiers": func(cloud *acctest.Cloud, _ *acctest.Workspace) {
			db := acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "db")
			rule := acctest.One[cloudstack.NetworkACL](cloud, "listNetworkACLs", "aclid", db.Aclid)
			acctest.Equal(cloud, "the database's rule", rule.Cidrlist+" "+rule.Startport, "10.30.1.0/24 5432")
			acctest.Equal(cloud, "mapped addresses", count(cloud, "listPublicIpAddresses", "isstaticnat", "true"), 1)
		},
		"dual-stack": func(cloud *acctest.Cloud, _ *acctest.Workspace) {
			acctest.Equal(cloud, "open IPv6 ports", count(cloud, "listIpv6FirewallRules"), 2)
		},
		"kubernetes": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			acctest.Equal(cloud, "workers", acctest.One[cloudstack.KubernetesCluster](cloud, "listKubernetesClusters").Size, 2)
			cloud.Says(w.Run("output", "-raw", "kubeconfig"), "client-key-data")
		},
		"autoscaled-https": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			writeCertificate(t, w)
			w.Applies("1 added, 1 changed, 1 destroyed")
			balancer := acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules")
			cloud.Await("two members", func() bool { return count(cloud, "listLoadBalancerRuleInstances", "id", balancer.Id) == 2 })
			acctest.Equal(cloud, "certificate", acctest.One[api.Named](cloud, "listSslCerts", "lbruleid", balancer.Id).ID,
				w.Object("cloudstack_ssl_certificate.web").Text("id"))
		},
		"vpc-vpn": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			tunnel := acctest.One[cloudstack.VpnConnection](cloud, "listVpnConnections")
			acctest.Equal(cloud, "tunnel", tunnel.Cidrlist+" "+tunnel.Ipsecpsk, "192.168.0.0/16 "+sharedKey)
			acctest.Equal(cloud, "key in state", strings.Contains(w.Read(acctest.StateFile), sharedKey), false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "kubernetes" {
				acctest.SimulatorOnly(t, "a cluster starts only with real nodes")
			}
			cloud := acctest.New(t, simulator.Options{Version: "4.22.0.0", Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
			if name == "dual-stack" {
				cloud.Offered("listNetworkOfferings", simulator.DualStackNetworkOffering)
			}
			w := example(t, cloud, name)
			w.Write("key.auto.tfvars", `shared_key = "`+sharedKey+`"`)
			writeCertificate(t, w)
			w.Apply()
			w.PlansEmpty()
			check(cloud, w)
			w.Destroy()
			acctest.Equal(cloud, "left", count(cloud, "listVirtualMachines")+count(cloud, "listVolumes")+count(cloud, "listPublicIpAddresses"), 0)
		})
	}
}

func TestExampleOfATenantLifeCycle(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	domains := count(cloud, "listDomains", "listall", "true")
	w := example(t, cloud, "tenant")
	w.Write("password.auto.tfvars", `password = "Only-here-1"`)
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "password in state", strings.Contains(w.Read(acctest.StateFile), "Only-here-1"), false)

	keys := acctest.One[cloudstack.GetUserKeysResponse](cloud, "getUserKeys", "id", w.Object("cloudstack_user_keys.tenant").Text("id"))
	tenant := cloud.Workspace()
	tenant.Env = append(tenant.Env, "CLOUDSTACK_API_KEY="+keys.Apikey, "CLOUDSTACK_SECRET_KEY="+keys.Secretkey)
	tenant.Configure(`data "cloudstack_network" "it" { name = "default" }`).Apply()
	acctest.Equal(cloud, "the tenant's network", tenant.Object("data.cloudstack_network.it").Text("id"), w.Object("cloudstack_network.first").Text("id"))
	tenant.Configure(`resource "cloudstack_domain" "it" { name = "more" }`).Fails("apply", "Your role may not call createDomain")

	w.Destroy()
	acctest.Equal(cloud, "domains left", count(cloud, "listDomains", "listall", "true"), domains)
}

// The stack shows that types work together. A new type needs only its contract.
func TestManyTypesInOneStackAsAUserLifeCycle(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).Needs("4.22").As(simulator.User)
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
		acctest.Equal(cloud, "mapped instance", acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses",
			append(in, "isstaticnat", "true")...).Virtualmachineid, id)
		acctest.Equal(cloud, "member", acctest.One[api.Named](cloud, "listLoadBalancerRuleInstances", "id",
			w.Object("cloudstack_loadbalancer_rule.http").Text("id")).ID, id)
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

func TestExampleOfAZoneLifeCycle(t *testing.T) {
	acctest.SimulatorOnly(t, "the example adds KVM hosts")
	const password = "a-password-of-the-hosts"
	cloud := acctest.New(t, simulator.Options{})
	// The ISOs of these are for all zones, and would hold the new zone's store.
	for _, version := range acctest.List[api.Named](cloud, "listKubernetesSupportedVersions") {
		cloud.Do("deleteKubernetesSupportedVersion", "id", version.ID)
	}
	w := example(t, cloud, "zone")
	w.Write("password.auto.tfvars", `host_password = "`+password+`"`)
	w.Apply()
	w.PlansEmpty()
	zone := acctest.One[cloudstack.Zone](cloud, "listZones", "name", "west")
	acctest.Equal(cloud, "state", zone.Allocationstate, "Enabled")
	acctest.Equal(cloud, "system VMs", count(cloud, "listSystemVms", "zoneid", zone.Id), 1)
	acctest.Equal(cloud, "password in state", strings.Contains(w.Read(acctest.StateFile), password), false)
	cloud.Says(w.Destroy(), "was disabled, and its system VMs destroyed")
	acctest.Equal(cloud, "left", count(cloud, "listZones", "name", "west"), 0)
}

func TestExampleOfTheWalkThroughLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.Says(example(t, cloud, "names").Run("plan"), acctest.Zone, "Small Instance", acctest.Template)

	w := example(t, cloud, "first-instance")
	w.Write("terraform.tfvars", contract.Args("zone", acctest.Zone, "service_offering", "Small Instance", "template", acctest.Template,
		"public_key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl", "ssh_from", "203.0.113.7/32"))
	// The second round meets the first one's network, and its instance, which this user may not expunge.
	for range 2 {
		w.Apply()
		w.PlansEmpty()
		vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "state", "Running")
		rule := acctest.One[cloudstack.FirewallRule](cloud, "listFirewallRules")
		address := strings.TrimSpace(w.Run("output", "-raw", "address"))
		acctest.Equal(cloud, "the way in", fmt.Sprintln(vm.Publicip, vm.Keypairs, rule.Ipaddress, rule.Startport, rule.Cidrlist),
			fmt.Sprintln(address, "first", address, 22, "203.0.113.7/32"))
		cloud.Says(w.Destroy(), "3 destroyed")
	}
	acctest.Owner{Cloud: cloud}.Network("second", "10.2.1.1", "255.255.255.0")
	w.Fails("apply", "choose one with `network_id`")
}

func TestExampleOfARestoreLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.Backups)}).Needs("4.21").As(simulator.User)
	w := example(t, cloud, "backup-restore")
	w.Apply()
	cloud.Do("createBackup", "virtualmachineid", w.Object("cloudstack_instance.db").Text("id"))
	backupID := acctest.One[api.Named](cloud, "listBackups").ID
	cloud.Says(w.Apply(), backupID)

	cloud.ResetCalls()
	w.Apply("-var", "restore_backup_id="+backupID)
	w.Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"stopVirtualMachine", "restoreBackup", "startVirtualMachine"})
	w.PlansEmpty()
	w.Destroy()
}
