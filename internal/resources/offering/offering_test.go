package offering_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var block = acctest.Block

func described(name string, more ...string) []string {
	return append(more, "name", name, "displaytext", name)
}

func TestTakeOverReplacesNothingForEditsThatTheServerNeverGot(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := block("disk_offering.it", `name = "fast"`, `display_text = "Fast disks"`, `disk_size = 10`) +
		block("network_offering.it", contract.Args("name", "plain", "display_text", "Plain", "guest_ip_type", "Isolated", "traffic_type", "Guest",
			"conserve_mode", "false")) +
		block("service_offering_unconstrained.it", `name = "open"`, `display_text = "Open"`, `disk_storage = { min_iops = 100, max_iops = 200 }`, "# rate")
	w.Configure(config).Legacy().Apply()
	config = strings.NewReplacer("disk_size = 10", "disk_size = 20", "# rate", "network_rate = 50").Replace(config)
	w.Configure(config).Legacy().Applies("0 added, 2 changed, 0 destroyed")

	cloud.Says(w.Apply(), "0 added, 1 changed, 0 destroyed",
		"`disk_size` was never applied", "`conserve_mode` was never applied", "`network_rate` was never applied", "`disk_storage.min_iops` was never applied")
	disk := acctest.One[cloudstack.DiskOffering](cloud, "listDiskOfferings", "name", "fast")
	acctest.Equal(cloud, "the disk offering", fmt.Sprint(disk.Displaytext, " ", disk.Disksize, " ",
		w.Object("cloudstack_disk_offering.it").Text("disk_size")), "Fast disks 10 10")
	w.PlansEmpty()
	w.Configure(strings.Replace(config, "disk_size = 20", "disk_size = 10", 1)).PlansEmpty()

	w.Configure(strings.Replace(config, "disk_size = 20", "disk_size = 30", 1))
	cloud.Says(w.Apply("-replace=cloudstack_service_offering_unconstrained.it"), "2 added, 0 changed, 2 destroyed")
	made := acctest.One[serviceOffering](cloud, "listServiceOfferings", "name", "open")
	acctest.Equal(cloud, "the new service offering", fmt.Sprint(made.Miniops, made.Maxiops, made.Networkrate), "100 200 50")
	w.PlansEmpty()
}

func TestAServiceOfferingMovesToItsForm(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	forms := map[string]string{
		"fixed":         contract.Args("cpu_number", "1", "cpu_speed", "500", "memory", "512", "host_tags", "a"),
		"constrained":   contract.Args("cpu_speed", "500", "min_cpu_number", "1", "max_cpu_number", "2", "min_memory", "512", "max_memory", "1024"),
		"unconstrained": "",
	}
	var before, after string
	for form, size := range forms {
		arguments := size + contract.Args("name", form, "display_text", form)
		// Without this, 0.6.0 has the server drop the bounds.
		before += block("service_offering."+form, arguments, fmt.Sprint("customized = ", form != "fixed"))
		after += block("service_offering_"+form+".it", arguments) +
			fmt.Sprintf("moved {\nfrom = cloudstack_service_offering.%s\nto = cloudstack_service_offering_%[1]s.it\n}\n", form)
	}
	w.Configure(before).Legacy().Apply()
	w.Configure(after).Applies("0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "ID", w.Object("cloudstack_service_offering_fixed.it").Text("id"), cloud.IDOf("listServiceOfferings", "fixed"))
}

func TestRenamingOfferingsTouchesNothingThatUsesThem(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	names := func(name string) string { return contract.Args("name", name+"-old", "display_text", name) }
	config := fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", acctest.Zone) +
		block("service_offering_fixed.it", names("compute"), contract.Args("cpu_number", "1", "cpu_speed", "500", "memory", "512")) +
		block("disk_offering.it", names("disk"), `disk_size = 5`) +
		block("network_offering.it", names("network"), contract.Args("guest_ip_type", "Isolated", "traffic_type", "Guest", "enable", "true"),
			`supported_services = ["dhcp", "SourceNat"]`) +
		block("vpc_offering.it", names("vpc"), `enable = true`, `supported_services = ["Dhcp"]`,
			"service_capability_list {\n"+contract.Args("service", "Connectivity", "capability_type", "DistributedRouter", "capability_value", "true")+"}") +
		block("vpc.it", `name = "vpc"`, `cidr = "10.8.0.0/16"`, `vpc_offering = cloudstack_vpc_offering.it.name`) +
		block("network.it", `name = "lan"`, `cidr = "10.1.1.0/24"`, `network_offering = cloudstack_network_offering.it.name`) +
		block("instance.it", `name = "web"`, contract.Args("template", simulator.Template, "expunge", "true", "allow_stop_for_update", "false"),
			`network_id = cloudstack_network.it.id`,
			`service_offering = cloudstack_service_offering_fixed.it.name`, `disk_offering = cloudstack_disk_offering.it.name`) +
		block("disk.it", `name = "data"`, `disk_offering = cloudstack_disk_offering.it.name`) +
		`data "cloudstack_vpc_offering" "it" { id = cloudstack_vpc_offering.it.id }`
	w.Configure(config).Apply()
	acctest.Equal(cloud, "capability", w.Object("data.cloudstack_vpc_offering.it").Text("service_capability_list.0.capability_type"), "DistributedRouter")
	cloud.ResetCalls()
	config = strings.ReplaceAll(config, "-old", "-new")
	cloud.Says(w.Configure(config).Apply(), "0 added, 8 changed, 0 destroyed")
	acctest.Equal(cloud, "changes", slices.Sorted(slices.Values(cloud.Changes())),
		[]string{"updateDiskOffering", "updateNetworkOffering", "updateServiceOffering", "updateVPCOffering"})
	w.PlansEmpty()
	cloud.Says(w.Configure(strings.NewReplacer(`"dhcp"`, `"Dns"`, `"Dhcp"`, `"Dns"`, `"512"`, `"1024"`).Replace(config)).Run("plan"),
		`What uses offering "compute-new" keeps the old one`,
		`network offering "network-new" is in use ... network "lan"`, `offering "vpc-new" is in use ... VPC "vpc"`)
	w.Destroy()
}

func TestAnOfferingThatCannotBeMadeFailsThePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const names = "name = \"a\"\ndisplay_text = \"a\""
	w.Configure(block("service_offering.half", names, `cpu_number = 2`)+block("service_offering.ha", names, `offer_ha = true`, `storage_type = "local"`)+
		block("disk_offering.it", names, `disk_size = 5`, `customized = true`)+block("vpc_offering.it", names)).
		Fails("plan", "set `cpu_number`, `cpu_speed` and `memory`", "on local storage cannot be restarted",
			"either a `disk_size`", "`supported_services` must be set")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

func TestAModeThatTheServerLacksFailsThePlan(t *testing.T) {
	_, w := acctest.Administered(t, simulator.Options{Version: "4.18.2.5"})
	w.Configure(networkOffering("routed", `network_mode = "ROUTED"`)).Fails("plan", "`network_mode` needs CloudStack 4.20")
}

func TestARemovalEditsAnOfferingOrIsRefused(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := func(ofDisk, ofNetwork string) string {
		return block("disk_offering.it", contract.Args("name", "fast", "display_text", "Fast", "disk_size", "5"), ofDisk) +
			networkOffering("plain", `supported_services = ["Dhcp"]`, ofNetwork)
	}
	local, vlan := contract.Args("storage_type", "local"), contract.Args("specify_vlan", "true")
	w.Configure(config(local+contract.Args("tags", "ssd", "display_offering", "false", "provisioning_type", "THIN"), vlan+"enable = true")).Apply()
	w.Configure(config("", "")).Fails("plan", "`storage_type` cannot be removed", "`specify_vlan` cannot be removed")
	w.Configure(config(local, vlan)).Applies("0 added, 2 changed, 0 destroyed")
	disk := acctest.One[cloudstack.DiskOffering](cloud, "listDiskOfferings", "name", "fast")
	acctest.Equal(cloud, "what the server holds", []string{disk.Tags, fmt.Sprint(disk.Displayoffering), heldNetworkOffering(cloud, w).State},
		[]string{"", "true", "Disabled"})
}

func TestAQueryListsEachOfferingUnderItsForm(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud, w := acctest.Administered(t, simulator.Options{})
	bounds := []string{"cpuspeed", "500", "mincpunumber", "1", "maxcpunumber", "2", "minmemory", "512", "maxmemory", "1024", "customized", "true"}
	made := map[string]string{
		"service_offering_fixed":         cloud.Make("createServiceOffering", small("fixed")...),
		"service_offering_constrained":   cloud.Make("createServiceOffering", described("bounded", bounds...)...),
		"service_offering_unconstrained": cloud.Make("createServiceOffering", described("open")...),
		"disk_offering":                  cloud.Make("createDiskOffering", described("fast", "disksize", "5")...),
		"network_offering":               cloud.Make("createNetworkOffering", isolated("plain", provided("VirtualRouter", "Dhcp")...)...),
		"vpc_offering":                   cloud.Make("createVPCOffering", described("small", "supportedservices", "Dhcp")...),
	}
	for _, kind := range append(slices.Collect(maps.Keys(made)), "service_offering") {
		w.Configure("").Write("main.tfquery.hcl", fmt.Sprintf("list \"cloudstack_%s\" \"all\" {\nprovider = cloudstack\ninclude_resource = true\n}\n", kind))
		listed := w.Run("query")
		for other, id := range made {
			acctest.Equal(cloud, kind+" lists "+other, strings.Contains(listed, id), strings.HasPrefix(other, kind))
		}
	}
}
