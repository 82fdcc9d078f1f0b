package image_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func golden(arguments ...string) string {
	return `resource "cloudstack_template" "golden" {` + "\n" +
		contract.Args("name", "golden", "os_type", simulator.OSType) + strings.Join(arguments, "\n") + "\n}\n"
}

func zones(names ...string) string { return `zones = ["` + strings.Join(names, `", "`) + `"]` }

func zonesHolding(cloud *acctest.Cloud, scope ...string) (names []string) {
	for _, row := range acctest.List[cloudstack.Template](cloud, "listTemplates", append(scope, "templatefilter", "self", "name", "golden")...) {
		names = append(names, row.Zonename)
	}
	return slices.Sorted(slices.Values(names))
}

func TestAGoldenImageLifeCycle(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	o := cloud.InProject()
	builder := o.Instance("builder", o.Network("build", "10.1.1.1", "255.255.255.0"))
	root := acctest.One[api.Named](cloud, "listVolumes", o.Scope...).ID
	w := cloud.Workspace().Configure(golden(contract.Args("volume_id", root)))
	w.Fails("apply", `instance "builder" is Running`)
	cloud.Do("stopVirtualMachine", "id", builder)
	w.Configure(golden(contract.Args("volume_id", root, "zone", simulator.BasicZone))).Fails("apply", "starts in the zone of its volume")
	w.Configure(golden(contract.Args("volume_id", root, "is_featured", "true"))).Fails("plan", "does not take this `is_featured`")
	w.Configure(golden(contract.Args("volume_id", root, "is_public", "true"))).Apply()
	w.PlansEmpty()
	w.Configure(golden(contract.Args("volume_id", root, "is_public", "false"))).Fails("plan", "`is_public` cannot be edited")
	made := w.Object("cloudstack_template.golden")
	acctest.Equal(cloud, "inherited", []string{made.Text("project"), made.Text("zone"), made.Text("hypervisor")},
		[]string{simulator.Project, simulator.Zone, simulator.Hypervisor})
	// The builder may go once the image is made.
	w.Configure(golden(`is_public = true`)).PlansEmpty()
	w.Configure(golden()).Fails("plan", "`is_public` cannot be edited")

	snapshot := cloud.Make("createSnapshot", "volumeid", root)
	w.Configure(golden(contract.Args("snapshot_id", snapshot, "is_extractable", "true"))).Fails("plan", "does not take this `is_extractable`")
	if cloud.AtLeast("4.22") {
		acctest.SimulatorOnly(t, "the Simulator hypervisor gives a snapshot's template no size, and 4.22 copies none without one")
	}
	w.Configure(golden(contract.Args("snapshot_id", snapshot), zones(simulator.BasicZone))).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "zones", zonesHolding(cloud, o.Scope...), []string{simulator.BasicZone})
	w.Destroy()
	acctest.Equal(cloud, "zones", zonesHolding(cloud, o.Scope...), nil)
}

func TestATemplateChangesItsZonesInPlace(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	from := func(file string) string {
		return contract.Args("url", "http://images.example.com/"+file+".vhd", "format", "VHD", "hypervisor", simulator.Hypervisor)
	}
	w := cloud.Workspace().Configure(golden(from("base"), contract.Args("zone", simulator.Zone)))
	w.Apply()
	holds := func(argument string, want ...string) {
		t.Helper()
		w.Configure(golden(from("base"), argument)).Applies("0 added, 1 changed, 0 destroyed")
		w.PlansEmpty()
		acctest.Equal(cloud, "zones", zonesHolding(cloud), slices.Sorted(slices.Values(want)))
	}
	both := zones(simulator.Zone, cloud.IDOf("listZones", simulator.BasicZone))
	holds(both, simulator.Zone, simulator.BasicZone)
	cloud.Do("deleteTemplate", "id", w.Object("cloudstack_template.golden").Text("id"), "zoneid", cloud.IDOf("listZones", simulator.Zone))
	holds(both, simulator.Zone, simulator.BasicZone)
	holds(zones(simulator.SecurityGroupZone, simulator.BasicZone), simulator.SecurityGroupZone, simulator.BasicZone)
	holds(contract.Args("zone", simulator.BasicZone), simulator.SecurityGroupZone, simulator.BasicZone)

	// Only the simulator can be made to fail a copy in silence.
	if acctest.Live() {
		return
	}
	w.Configure(golden(from("nocopy"), both)).Fails("apply", "reported success, but made no copy")
	cloud.Says(w.Destroy(), "1 destroyed")
}
