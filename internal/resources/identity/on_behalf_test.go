package identity_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const publicKey = `public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"`

// estate names the owner of what has no parent, and of nothing else.
var estate = acme + network("lan", ofAcme, `source_nat_ip = true`) +
	block("vpc.it", ofAcme, contract.Args("name", "vpc", "cidr", "10.8.0.0/16", "vpc_offering", simulator.VPCOffering)) +
	block("network.tier", `vpc_id = cloudstack_vpc.it.id`,
		contract.Args("name", "tier", "cidr", "10.8.1.0/24", "network_offering", simulator.TierNetworkOffering)) +
	block("ssh_keypair.it", ofAcme, `name = "ops"`, publicKey) +
	block("affinity_group.it", ofAcme, `name = "apart"`, `type = "host anti-affinity"`) +
	block("security_group.it", ofAcme, `name = "web"`) +
	block("user_data.it", ofAcme, `name = "boot"`, `userdata = "#!/bin/sh"`) +
	block("template.it", ofAcme, contract.Args("name", "base", "format", "VHD", "hypervisor", "Simulator",
		"url", "http://images.example.com/a.vhd", "os_type", simulator.OSType)) +
	block("iso.it", ofAcme, contract.Args("name", "tools", "url", "http://images.example.com/a.iso", "os_type", simulator.OSType)) +
	instance("web", `network_id = cloudstack_network.lan.id`, `template = cloudstack_template.it.name`,
		`iso = cloudstack_iso.it.name`, `keypair = cloudstack_ssh_keypair.it.name`,
		`associate_public_ip_address = true`, `tags = { a = "b" }`, "data_disk {\ndisk_offering = \"Small\"\n}") +
	block("disk.it", `name = "data"`, `disk_offering = "Small"`, `attach = true`, `virtual_machine_id = cloudstack_instance.web.id`) +
	block("volume_snapshot.it", `name = "backup"`, `volume_id = cloudstack_disk.it.id`) +
	block("disk.restored", `name = "restored"`, `snapshot_id = cloudstack_volume_snapshot.it.id`) +
	block("template.copy", `name = "copy"`, `snapshot_id = cloudstack_volume_snapshot.it.id`, contract.Args("os_type", simulator.OSType)) +
	block("ipaddress.it", `network_id = cloudstack_network.lan.id`) +
	block("firewall.it", `ip_address_id = cloudstack_ipaddress.it.id`, "rule {\ncidr_list = [\"0.0.0.0/0\"]\nprotocol = \"tcp\"\nports = [\"22\"]\n}") +
	block("loadbalancer_rule.it", `ip_address_id = cloudstack_ipaddress.it.id`, `member_ids = [cloudstack_instance.web.id]`,
		contract.Args("name", "web", "algorithm", "roundrobin", "public_port", "80", "private_port", "80")) +
	block("limits.it", ofAcme, `type = "instance"`, `max = 5`)

func TestADomainAdministratorMakesNothingThatItCouldNotDelete(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.DomainAdmin)
	cloud.ServeInProcess()
	w := cloud.Workspace()
	for kind, arguments := range map[string]string{
		"affinity_group": `type = "host anti-affinity"`,
		"template":       contract.Args("format", "VHD", "hypervisor", "Simulator", "url", "http://images.example.com/a.vhd", "os_type", simulator.OSType),
		"iso":            contract.Args("url", "http://images.example.com/a.iso", "os_type", simulator.OSType),
	} {
		of := func(account string) string {
			return block(kind+".it", arguments, `name = "it"`, account, contract.Args("domain_id", cloud.IDOf("listDomains", "ROOT")))
		}
		if kind != "affinity_group" {
			arguments += "\n" + contract.Args("zone", simulator.Zone)
		}
		w.Configure(of(`account = "user"`)).Fails("plan", "neither use nor delete it")
		w.Configure(of(`account = "domain-admin"`)).Run("plan")
	}
}

func TestAnAdministratorBuildsForATenantAndRenamesIt(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.ServeInProcess()
	// The caller's namesake must be neither taken for the tenant's pair nor deleted with it.
	own := cloud.Make("createSSHKeyPair", "name", "ops")
	w := cloud.Workspace().Configure(estate)
	w.Apply()
	w.PlansEmpty()
	type owned struct{ ID, Name, Account string }
	for command, params := range map[string][]string{
		"listNetworks": {"type", "Isolated"}, "listVPCs": nil, "listAffinityGroups": nil, "listUserData": nil,
		"listTemplates": {"templatefilter", "self"}, "listVirtualMachines": nil,
		"listVolumes": nil, "listPublicIpAddresses": nil, "listLoadBalancerRules": nil,
	} {
		found := acctest.List[owned](cloud, command, append(params, "domainid", id(w, "domain.it"))...)
		if len(found) == 0 || slices.ContainsFunc(found, func(o owned) bool { return o.Account != "shop" && o.Account != "system" }) {
			t.Errorf("%s: not all are the tenant's: %v", command, found)
		}
	}
	acctest.Equal(cloud, "inherited account", w.Object("cloudstack_instance.web").Text("account"), "shop")

	cloud.ResetCalls()
	renamed := rename(estate, `"shop"`, `"store"`)
	cloud.Says(w.Configure(renamed).Apply(), "Resources: 0 added, ... changed, 0 destroyed")
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"updateAccount"})
	w.PlansEmpty()

	cloud.Says(w.Destroy(), `Domain "acme" will be deleted ... It owns 1 instance, 4 volumes and 2 networks`)
	acctest.Equal(cloud, "pairs", acctest.One[owned](cloud, "listSSHKeyPairs", "name", "ops", "listall", "true").ID, own)
}

func TestAnAdministratorMakesATenantsCluster(t *testing.T) {
	acctest.SimulatorOnly(t, "a Kubernetes cluster starts only on nodes that really run")
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.As(simulator.DomainAdmin)
	config := acme + block("kubernetes_cluster.it", ofAcme,
		contract.Args("name", "apps", "size", "1", "kubernetes_version", simulator.KubernetesVersion, "service_offering", simulator.KubernetesOffering))
	w.Configure(config).Apply()
	acctest.Equal(cloud, "owner", acctest.One[cloudstack.KubernetesCluster](cloud, "listKubernetesClusters", "listall", "true").Account, "shop")
	cloud.Says(w.Configure(rename(config, `"shop"`, `"store"`)).Apply(), "Resources: 0 added, ... changed, 0 destroyed")
	w.Destroy()
}

func TestOnlyAnotherAccountReplacesWhatATenantOwns(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.ServeInProcess()
	other := block("account.other", login("bob"), `password = "x"`, `account_type = 0`, `domain_id = cloudstack_domain.it.id`)
	with := func(owner ...string) string {
		return rename(acme, `" }`, "\"\nproject = \"terraform\"\n}", "{ zone", "{\nzone") + other + network("lan", owner...) +
			block("ssh_keypair.it", append(owner, `name = "ops"`, publicKey)...)
	}
	const inDomain = `domain_id = cloudstack_domain.it.id`
	w := cloud.Workspace().Configure(with(ofAcme))
	w.Apply()
	acctest.Equal(cloud, "the provider's project yields", w.Object("cloudstack_network.lan").Text("project"), "")
	w.Configure(with()).PlansEmpty()
	w.Configure(with(`account = "shpo"`, inDomain)).Fails("plan", `no account named "shpo"`)
	w.Configure(with()+network("more", inDomain)).Fails("plan", "`domain_id` needs `account`")

	// A rename made elsewhere loses nothing, and the configuration may follow it.
	cloud.Do("updateAccount", "id", id(w, "account.it"), "newname", "store")
	w.Configure(rename(with(ofAcme), `"shop"`, `"store"`)).Applies("0 added, 2 changed, 0 destroyed")
	w.Configure(rename(with(`account = "bob"`, inDomain), `"shop"`, `"store"`)).Applies("2 added, 0 changed, 2 destroyed")
	acctest.Equal(cloud, "owner", acctest.One[cloudstack.SSHKeyPair](cloud, "listSSHKeyPairs", "domainid", id(w, "domain.it")).Account, "bob")

	imports := fmt.Sprintf("import {\nto = cloudstack_ssh_keypair.it\nid = \"%s/bob/ops\"\n}\n", id(w, "domain.it"))
	cloud.Workspace().Configure(imports + block("ssh_keypair.it", `name = "ops"`, contract.Args("account", "bob", "domain_id", id(w, "domain.it")))).
		Applies("1 imported, 0 added, 0 changed, 0 destroyed")
}
