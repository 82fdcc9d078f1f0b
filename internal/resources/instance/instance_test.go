package instance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

const keysAndGroups = `
resource "cloudstack_ssh_keypair" "a" { name = "a" }
resource "cloudstack_ssh_keypair" "b" { name = "b" }
resource "cloudstack_affinity_group" "apart" {
  name = "apart"
  type = "host anti-affinity"
}
`

func TestInstanceLifeCycleStopsAtMostOnce(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).NeedsUEFI()
	first := []string{`group = "blue"`, `ip_address = "10.1.1.50"`, `keypair = cloudstack_ssh_keypair.a.name`, `user_data = "#!/bin/one"`}
	second := keysAndGroups + config(`name = "renamed"`, `group = "green"`, `ip_address = "10.1.1.51"`, `service_offering = "Medium Instance"`,
		`keypairs = [cloudstack_ssh_keypair.b.name, cloudstack_ssh_keypair.a.name]`, `user_data = "#!/bin/two"`, `uefi = true`, `boot_mode = "Secure"`,
		`affinity_group_ids = [cloudstack_affinity_group.apart.id]`, `details = { keyboard = "uk", "nic.x" = "1" }`, `tags = { b = "~2" }`)
	holdsSecond := func() {
		vm := held(cloud)
		acctest.Equal(cloud, "instance",
			[]string{vm.Name, vm.Displayname, vm.Group, vm.Nic[0].Ipaddress, vm.Serviceofferingname, vm.Keypairs, vm.Bootmode, vm.Details["keyboard"],
				vm.Details["nic.x"], vm.State},
			[]string{"renamed", "renamed", "green", "10.1.1.51", "Medium Instance", "b,a", "secure", "uk", "1", "Running"})
		acctest.Equal(cloud, "affinity groups", len(vm.Affinitygroup), 1)
		acctest.Equal(cloud, "user data", heldUserData(cloud), "#!/bin/two")
		acctest.Equal(cloud, "tags", api.TagMap(vm.Tags), map[string]string{"b": "~2"})
	}
	harmless := edited(cloud, keysAndGroups+config(append(first, `display_name = "web"`, `tags = { a = "2" }`, `details = { keyboard = "us" }`)...), 0, func() {
		acctest.Equal(cloud, "details", []string{held(cloud).Details["keyboard"], held(cloud).Keypairs}, []string{"us", "a"})
	})
	for _, fact := range []string{"state", "created", "hypervisor", "os_type", "instance_name", "host_name", "root_volume_id", "ip_address", "nics",
		"user_data_hash"} {
		harmless.ConfigPlanChecks.PreApply = append(harmless.ConfigPlanChecks.PreApply, plancheck.ExpectKnownValue(web, tfjsonpath.New(fact), knownvalue.NotNull()))
	}
	cloud.Test(
		resource.TestStep{Config: keysAndGroups + config(append(first, `tags = { a = "1" }`)...)},
		acctest.Imported(web, "expunge", "user_data"),
		harmless,
		edited(cloud, second, 1, holdsSecond),
		mended(cloud, func() {
			whileStopped(cloud, "updateVMAffinityGroup", "affinitygroupids", "")()
			whileStopped(cloud, "resetSSHKeyForVirtualMachine", "keypair", "a")()
			elsewhere(cloud, "updateVirtualMachine", "group", "red", "name", "other", "details[0].SSH.KeyPairNames", "a")()
			cloud.Do("deleteTags", "resourceids", held(cloud).Id, "resourcetype", "UserVm")
		}, strings.Replace(second, `group = "green"`, "group = \"green\"\ndisplay_name = \"renamed\"", 1), 1, holdsSecond),
	)
}

func TestNamesAndIDsAreInterchangeable(t *testing.T) {
	cloud := simulated(t)
	byID := config("template = "+quoted(cloud.IDOf("listTemplates", acctest.Template, "templatefilter", "featured", "showunique", "true")),
		"zone = "+quoted(cloud.IDOf("listZones", acctest.Zone)), "service_offering = "+quoted(cloud.IDOf("listServiceOfferings", "Small Instance")),
		"disk_offering = "+quoted(cloud.IDOf("listDiskOfferings", "Small")))
	cloud.Test(
		created(config(`disk_offering = "Small"`), func() { acctest.Equal(cloud, "data disks", len(dataVolumes(cloud)), 1) }),
		acctest.Unchanged(byID),
		acctest.Unchanged(config(`service_offering = "small instance"`, `display_name = ""`, `disk_offering = ""`, `project = null`, `root_disk_size = 0`)),
		replaced(config(`template = "Password template"`), func() { acctest.Equal(cloud, "template", held(cloud).Templatename, "Password template") }),
	)
}

func TestPowerState(t *testing.T) {
	cloud := simulated(t)
	is := func(state string) func() {
		return func() {
			acctest.Equal(cloud, "state", []string{held(cloud).State, cloud.Attribute(web, "state")}, []string{state, state})
		}
	}
	cloud.Test(
		created(config(`start_vm = false`), is("Stopped")),
		edited(cloud, config(`service_offering = "Medium Instance"`, `allow_stop_for_update = false`), 0, is("Stopped")),
		edited(cloud, config(`power_state = "running"`), 0, is("Running")),
		mended(cloud, elsewhere(cloud, "stopVirtualMachine"), config(`power_state = "running"`), 0, is("Running")),
		edited(cloud, config(`power_state = "stopped"`, `name = "off"`, `allow_stop_for_update = false`), 1, is("Stopped")),
		resource.TestStep{PreConfig: elsewhere(cloud, "startVirtualMachine"), Config: config(`name = "off"`, `allow_stop_for_update = false`), PlanOnly: true},
	)
}

func TestARestartIsAnnouncedOrRefused(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace()
	w.Configure(config()).Apply()
	warning := acctest.Saying("web will be restarted ... stopped to change `user_data`, `service_offering`")
	edits := []string{`user_data = "#!/bin/sh"`, `service_offering = "Medium Instance"`}
	acctest.Equal(cloud, "warned", warning.MatchString(w.Configure(config(edits...)).Run("plan")), true)
	acctest.Equal(cloud, "warned of a harmless edit", strings.Contains(w.Configure(config(`display_name = "x"`)).Run("plan"), "restarted"), false)
	cloud.ResetCalls()
	w.Configure(config(append(edits, `allow_stop_for_update = false`)...)).Fails("apply", "`user_data`, `service_offering`, but `allow_stop_for_update` is false")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

func TestPlacement(t *testing.T) {
	acctest.SimulatorOnly(t, "a move to another cluster needs primary storage for the whole zone")
	cloud := simulated(t)
	first := func(cluster string) cloudstack.Host {
		return acctest.List[cloudstack.Host](cloud, "listHosts", "type", "Routing", "clusterid", cloud.IDOf("listClusters", cluster))[0]
	}
	in := func(cluster string) func() {
		return func() {
			host := acctest.One[cloudstack.Host](cloud, "listHosts", "id", held(cloud).Hostid)
			acctest.Equal(cloud, "cluster and host", []string{host.Clustername, cloud.Attribute(web, "host_name")}, []string{cluster, host.Name})
		}
	}
	chosen := first(simulator.OtherCluster)
	cloud.Test(
		created(config("host_id = "+quoted(chosen.Id)), func() { acctest.Equal(cloud, "host", held(cloud).Hostid, chosen.Id) }),
		edited(cloud, config("cluster_id = "+quoted(first(simulator.Cluster).Clusterid), "pod_id = "+quoted(chosen.Podid)), 1, in(simulator.Cluster)),
		edited(cloud, config(), 0, in(simulator.Cluster)),
	)
}

func TestResize(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge, simulator.DynamicScaling)}).As(simulator.User)
	custom := func(arguments ...string) string {
		return config(append(arguments, `template = "Scalable template"`, `service_offering = "Custom Instance"`, `cpu_speed = 500`)...)
	}
	has := func(cpus, mhz, memory int64) func() {
		return func() {
			acctest.Equal(cloud, "size", size(cloud), instance.Size{CPUs: cpus, MHz: mhz, MiB: memory})
			acctest.Equal(cloud, "memory in state", cloud.Attribute(web, "memory"), fmt.Sprint(memory))
			acctest.Equal(cloud, "state", held(cloud).State, "Running")
		}
	}
	byDetails := custom(`details = { cpuNumber = "4", memory = "1536", keyboard = "uk" }`)
	cloud.Test(
		created(custom(`cpu_number = 1`, `memory = 1024`), has(1, 500, 1024)),
		edited(cloud, byDetails, 0, has(4, 500, 1536)),
		mended(cloud, whileStopped(cloud, "changeServiceForVirtualMachine", "serviceofferingid", cloud.IDOf("listServiceOfferings", "Small Instance")), byDetails,
			0, has(4, 500, 1536)),
		edited(cloud, custom(`cpu_number = 2`), 1, has(2, 500, 1536)),
		edited(cloud, config(`template = "Scalable template"`, `service_offering = "Constrained Instance"`, `memory = 1024`), 1, has(2, 1000, 1024)),
		acctest.Refused(config(`template = "Scalable template"`, `memory = 2048`), `"Small Instance" fixes `+"`memory` at 512"),
		edited(cloud, config(`template = "Scalable template"`, `service_offering = "Zonal Instance"`), 1, has(1, 500, 512)),
	)
}

func TestSecurityGroupsChangeInPlace(t *testing.T) {
	cloud := simulated(t)
	a := cloud.Make("createSecurityGroup", "name", "a")
	cloud.Make("createSecurityGroup", "name", "b")
	network := acctest.One[cloudstack.Network](cloud, "listNetworks", "zoneid", cloud.IDOf("listZones", simulator.SecurityGroupZone))
	grouped := func(groups string) string {
		return machine("zone = "+quoted(simulator.SecurityGroupZone), "network_id = "+quoted(network.Id), groups)
	}
	in := func(want ...string) func() {
		return func() {
			var names []string
			for _, group := range held(cloud).Securitygroup {
				names = append(names, group.Name)
			}
			acctest.Equal(cloud, "groups", names, want)
		}
	}
	cloud.Test(
		created(grouped(fmt.Sprintf("security_group_ids = [%q]", a)), in("a")),
		edited(cloud, grouped(`security_group_names = ["a"]`), 0, in("a")),
		edited(cloud, grouped(`security_group_names = ["a", "b"]`), 1, in("a", "b")),
		mended(cloud, whileStopped(cloud, "updateVirtualMachine", "securitygroupids", a), grouped(`security_group_names = ["a", "b"]`), 1, in("a", "b")),
		edited(cloud, grouped(""), 1, in("default")),
	)
}

func TestBasicZoneIgnoresTheNetwork(t *testing.T) {
	cloud := simulated(t)
	network := acctest.One[cloudstack.Network](cloud, "listNetworks", "zoneid", cloud.IDOf("listZones", simulator.BasicZone))
	cloud.Test(created(machine("zone = "+quoted(simulator.BasicZone), "network_id = "+quoted(network.Id), "name = null"), func() {
		acctest.Equal(cloud, "name", cloud.Attribute(web, "name"), held(cloud).Name)
	}))
}

func TestProtection(t *testing.T) {
	cloud := simulated(t).Needs("4.20")
	guarded := func(on bool) string {
		return config(`service_offering = "HA Instance"`, fmt.Sprint("delete_protection = ", on), fmt.Sprint("ha_enabled = ", !on),
			`associate_public_ip_address = true`, block("data_disk", `name = "d"`, `disk_offering = "Small"`))
	}
	is := func(on bool) func() {
		return func() {
			acctest.Equal(cloud, "protection and HA", []bool{held(cloud).Deleteprotection, held(cloud).Haenable}, []bool{on, !on})
		}
	}
	cloud.Test(
		created(guarded(true), is(true)),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "deleteprotection", "false", "haenable", "true"), guarded(true), 0, is(true)),
		resource.TestStep{Config: front, ExpectError: acctest.Saying("has delete protection enabled")},
		edited(cloud, guarded(false), 0, func() {
			is(false)()
			acctest.Equal(cloud, "changes", cloud.Changes(), []string{"updateVirtualMachine"})
			acctest.Equal(cloud, "what a refused destroy left",
				[]string{held(cloud).State, dataVolumes(cloud)["d"].Vmname, mappedAddresses(cloud)[0].Virtualmachinename},
				[]string{"Running", "web", "web"})
		}),
	)
	acctest.Equal(cloud, "volumes and addresses left", len(dataVolumes(cloud))+len(mappedAddresses(cloud)), 0)
}

func TestProviderDefaults(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	projectID := cloud.IDOf("listProjects", acctest.Project)
	inProject := func() cloudstack.VirtualMachine {
		return acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "projectid", projectID)
	}
	network := acctest.Network("front", "10.1.1.0/24", `project = "terraform"`)
	with := func(provider, tags string) string {
		return fmt.Sprintf("provider \"cloudstack\" {\n zone = %q\n %s\n}\n", acctest.Zone, provider) + network + machine("zone = null", tags)
	}
	tagged := func(own int, all map[string]string) func() {
		return func() {
			acctest.Equal(cloud, "tags", api.TagMap(inProject().Tags), all)
			acctest.Equal(cloud, "in state", []string{cloud.Attribute(web, "tags.%"), cloud.Attribute(web, "tags_all.%"), cloud.Attribute(web, "project")},
				[]string{fmt.Sprint(own), fmt.Sprint(len(all)), "terraform"})
		}
	}
	tag := func(key, value string) func() {
		return func() {
			cloud.Do("createTags", "resourceids", inProject().Id, "resourcetype", "UserVm", "tags[0].key", key, "tags[0].value", value)
		}
	}
	byProject := acctest.Imported(web, "expunge")
	byProject.ImportStateIdPrefix = "terraform/"
	cloud.Test(
		created(with(`default_tags { tags = { env = "a", team = "x" } }`, `tags = { env = "own" }`), tagged(1, map[string]string{"env": "own", "team": "x"})),
		acctest.Imported(web, "expunge", "user_data"),
		byProject,
		edited(cloud, with(`default_tags { tags = { env = "a" } }`, ""), 0, tagged(0, map[string]string{"env": "a"})),
		mended(cloud, tag("foreign", "1"), with("project = \"terraform\"\n default_tags { tags = { env = \"b\" } }", ""), 0,
			tagged(1, map[string]string{"env": "b", "foreign": "1"})),
		edited(cloud, with("", "tags = {}"), 0, tagged(0, nil)),
		replaced(with(`project = "terraform"`, `template = "Password template"`), tagged(0, nil)),
	)
}

func TestANewNameKeepsTheDisplayName(t *testing.T) {
	cloud := stockUser(t)
	w := cloud.Workspace().Configure(config(`display_name = "Front end"`))
	w.Apply()
	w.Configure(config(`name = "declared"`, `display_name = "Front end"`)).Apply()
	acctest.Equal(cloud, "names", []string{held(cloud).Name, held(cloud).Displayname}, []string{"declared", "Front end"})
	w.Configure(config(`name = "declared"`)).Apply()
	elsewhere(cloud, "updateVirtualMachine", "displayname", "Theirs")()
	w.Configure(config(`name = "omitted"`)).Apply()
	acctest.Equal(cloud, "names", []string{held(cloud).Name, held(cloud).Displayname}, []string{"omitted", "Theirs"})
}
