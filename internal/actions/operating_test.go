package actions_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

type server = cloudstack.VirtualMachine

func operator(t *testing.T, options simulator.Options) (cloud *acctest.Cloud, networkID, instanceID string) {
	acctest.TerraformOnly(t, "actions")
	cloud = acctest.New(t, options)
	cloud.ServeInProcess()
	owner := acctest.Owner{Cloud: cloud}
	networkID = owner.Network("db", "10.1.1.1", "255.255.255.0")
	hosts := acctest.List[cloudstack.Host](cloud, "listHosts", "type", "Routing", "zoneid", cloud.IDOf("listZones", acctest.Zone))
	first, _ := hostPair(hosts)
	return cloud, networkID, owner.Instance("db", networkID, "hostid", first.Id)
}

// hostPair returns two hosts of one cluster.
func hostPair(hosts []cloudstack.Host) (first, second cloudstack.Host) {
	for i, host := range hosts {
		if at := slices.IndexFunc(hosts[:i], func(other cloudstack.Host) bool { return other.Clusterid == host.Clusterid }); at >= 0 {
			return hosts[at], host
		}
	}
	return first, second
}

// otherPool returns a pool that can take the volume. A live cloud must have one, since a pool is not easily taken away again.
func otherPool(do func(string, ...string) json.RawMessage, volume cloudstack.Volume) string {
	if !acctest.Live() {
		do("createStoragePool", "name", "second", "url", "nfs://192.0.2.1/second", "zoneid", volume.Zoneid, "scope", "ZONE", "hypervisor", simulator.Hypervisor)
	}
	for _, pool := range acctest.Rows[cloudstack.StoragePool](do("listStoragePools", "zoneid", volume.Zoneid)) {
		if pool.Id != volume.Storageid && pool.Clusterid == volume.Clusterid && pool.Scope != "HOST" && pool.State == "Up" {
			return pool.Id
		}
	}
	return ""
}

func refuses(cloud *acctest.Cloud, name, arguments, message string) {
	output, succeeded := configured(cloud, name, arguments).Try("apply", "-auto-approve", "-invoke=action.cloudstack_"+name+".it")
	acctest.Equal(cloud, name+" succeeds", succeeded, false)
	cloud.Says(output, message)
}

func TestAnInstanceMigratesToAnotherHost(t *testing.T) {
	cloud, _, id := operator(t, simulator.Options{})
	host := func() string { return acctest.One[server](cloud, "listVirtualMachines", "id", id).Hostid }
	instance, first := contract.Args("virtual_machine_id", id), host()
	invokes(cloud, "instance_migrate", instance, "migrateVirtualMachine")
	acctest.Equal(cloud, "has left its host", host() != first, true)
	back := instance + contract.Args("host_id", first)
	invokes(cloud, "instance_migrate", back, "migrateVirtualMachine")
	acctest.Equal(cloud, "host", host(), first)
	cloud.Says(invokes(cloud, "instance_migrate", back), "Instance db is already on host")

	cloud.Do("stopVirtualMachine", "id", id)
	refuses(cloud, "instance_migrate", back, "instance db is Stopped, and so is on no host")
	refuses(cloud.As(simulator.User), "instance_migrate", instance, "Your role may not call migrateVirtualMachine")
}

func TestVolumesMigrateToAnotherPool(t *testing.T) {
	cloud, _, id := operator(t, simulator.Options{})
	root := func() cloudstack.Volume {
		return acctest.One[cloudstack.Volume](cloud, "listVolumes", "virtualmachineid", id)
	}
	first, second := root().Storageid, otherPool(cloud.Do, root())
	if second == "" {
		t.Skip("needs two pools in one cluster")
	}
	cloud.Do("stopVirtualMachine", "id", id)
	for range 2 {
		invokes(cloud, "volume_migrate", contract.Args("volume_id", root().Id, "storage_pool_id", second), "migrateVolume")
		acctest.Equal(cloud, "pool", root().Storageid, second)
	}
	pools := fmt.Sprintf("volume_pools = { %q = %q }", root().Id, first)
	invokes(cloud, "instance_migrate", contract.Args("virtual_machine_id", id)+pools, "migrateVirtualMachineWithVolume")
	acctest.Equal(cloud, "pool", root().Storageid, first)
}

func TestARunningInstanceTakesItsVolumesAlong(t *testing.T) {
	acctest.SimulatorOnly(t, "the hypervisor Simulator of a real server moves no volume that is in use")
	cloud, _, id := operator(t, simulator.Options{Hypervisor: simulator.XenServer})
	far := cloud.IDOf("listHosts", simulator.ThirdHost)
	invokes(cloud, "instance_migrate", contract.Args("virtual_machine_id", id, "host_id", far, "with_volumes", "true"), "migrateVirtualMachineWithVolume")
	acctest.Equal(cloud, "host", acctest.One[server](cloud, "listVirtualMachines", "id", id).Hostid, far)
}

func TestTheRouterOfATenantIsFoundAndRebooted(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	tenant := acctest.Owner{Cloud: cloud}
	network := tenant.Network("db", "10.1.1.1", "255.255.255.0")
	tenant.Instance("db", network)

	w := cloud.As(simulator.DomainAdmin).Workspace().Configure(fmt.Sprintf(`
data "cloudstack_router" "it" { network_id = %[1]q }
data "cloudstack_routers" "all" { network_id = %[1]q }`, network))
	w.Apply()
	router := w.Object("data.cloudstack_router.it")
	acctest.Equal(cloud, "router", []string{router.Text("state"), router.Text("network_id"), router.Text("requires_upgrade")},
		[]string{"Running", network, "false"})
	acctest.Equal(cloud, "listed", w.Object("data.cloudstack_routers.all").Text("ids.0"), router.Text("id"))
	invokes(cloud, "router_reboot", contract.Args("router_id", router.Text("id")), "rebootRouter")
	invokes(cloud.As(simulator.Admin), "router_upgrade", contract.Args("router_id", router.Text("id")), "upgradeRouterTemplate")
}

func TestAnUpgradeWaitsForTheRouter(t *testing.T) {
	acctest.SimulatorOnly(t, "it outdates every router")
	cloud, network, _ := operator(t, simulator.Options{})
	router := func() cloudstack.Router {
		return acctest.One[cloudstack.Router](cloud, "listRouters", "networkid", network)
	}
	id := router().Id
	cloud.Do("updateConfiguration", "name", "minreq.sysvmtemplate.version", "value", "4.99.0")
	acctest.Equal(cloud, "needs an upgrade", router().Requiresupgrade, true)
	cloud.SetJobTimes(0, time.Second)
	invokes(cloud, "router_upgrade", contract.Args("router_id", id), "upgradeRouterTemplate")
	acctest.Equal(cloud, "needs an upgrade", router().Requiresupgrade, false)
}

// consoleProxy prefers the system VM that no other test depends on.
func consoleProxy(all []api.Named) api.Named {
	return all[max(0, slices.IndexFunc(all, func(vm api.Named) bool { return strings.HasPrefix(vm.Name, "v-") }))]
}

func TestASystemVMAndAHostAreRestarted(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	// A zone gets its system VMs once it has secondary storage and public addresses.
	if zoneID := cloud.IDOf("listZones", acctest.Zone); !acctest.Live() {
		cloud.Do("addImageStore", "provider", "NFS", "url", "nfs://10.0.0.1/images", "zoneid", zoneID)
		cloud.Do("createVlanIpRange", "zoneid", zoneID, "gateway", "203.0.113.1", "netmask", "255.255.255.0", "startip", "203.0.113.9")
	}
	invokes(cloud, "system_vm_reboot", contract.Args("system_vm", consoleProxy(acctest.List[api.Named](cloud, "listSystemVms")).Name), "rebootSystemVm")
	refuses(cloud, "system_vm_reboot", `system_vm = "s-0-VM"`, `no system VM is named "s-0-VM"`)
	host := acctest.List[api.Named](cloud, "listHosts", "type", "Routing")[0]
	invokes(cloud, "host_reconnect", contract.Args("host_id", host.ID), "reconnectHost")
}

const noSuchID = "00000000-0000-4000-8000-000000000000"

func TestOperationsAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "operations", func(s *contract.Script) {
		s.Unmodelled("the server notes its own bookkeeping among the details, and reports a boot type only without any", "details", "bootmode", "boottype")
		network := s.Network(1)
		id := s.Instance(network)
		router := s.Send("listRouters", "networkid", network).IDOrNone()
		s.Send("rebootRouter", "id", router)
		s.Send("upgradeRouterTemplate", "id", router)
		s.Send("queryAsyncJobResult", "jobid", noSuchID)
		s.Send("rebootSystemVm", "id", noSuchID)
		s.Send("reconnectHost", "id", noSuchID)
		if s.RootAdmin() {
			compareMigrations(s, network)
			return
		}
		s.Send("migrateVirtualMachine", "virtualmachineid", id, "autoselect", "true")
		s.Send("migrateVirtualMachineWithVolume", "virtualmachineid", id)
		s.Send("migrateVolume", "volumeid", s.Volume(), "storageid", noSuchID)
	})
}

func compareMigrations(s *contract.Script, networkID string) {
	first, second := hostPair(contract.List[cloudstack.Host](s.Site, "listHosts", "type", "Routing", "zoneid", s.ZoneID()))
	id := s.Parent("deployVirtualMachine", "", "name", s.ParentName(), "zoneid", s.ZoneID(), "networkids", networkID, "hostid", first.Id,
		"serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering), "templateid", s.TemplateID())
	s.Finally("destroyVirtualMachine", "id", id, "expunge", "true")
	s.Send("migrateVirtualMachineWithVolume", "virtualmachineid", id, "hostid", second.Id)
	s.Twice("migrateVirtualMachine", "virtualmachineid", id, "hostid", second.Id)
	root := contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", id)
	pool := otherPool(s.Do, root)
	s.SkipUnless(pool != "", "two pools in one cluster")
	s.Send("migrateVolume", "volumeid", root.Id, "storageid", pool, "livemigrate", "true")
	s.Do("stopVirtualMachine", "id", id)
	s.Send("migrateVirtualMachine", "virtualmachineid", id, "hostid", first.Id)
	s.Send("migrateVirtualMachineWithVolume", "virtualmachineid", id, "hostid", first.Id)
	s.Twice("migrateVolume", "volumeid", root.Id, "storageid", pool)
	s.Send("migrateVirtualMachineWithVolume", "virtualmachineid", id, "migrateto[0].volume", root.Id, "migrateto[0].pool", root.Storageid)
}
