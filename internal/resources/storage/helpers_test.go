package storage_test

import (
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

const (
	inZone    = `zone = "` + acctest.Zone + `"`
	inProject = `project = "` + acctest.Project + `"`
	small     = `disk_offering = "Small"`
)

func block(kind, name string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_%s\" %q {\n%s\n}\n", kind, name, strings.Join(arguments, "\n"))
}

func disk(name string, arguments ...string) string {
	return block("disk", name, append(arguments, fmt.Sprintf("name = %q", name), inZone)...)
}

func on(instance string) string {
	return "virtual_machine_id = cloudstack_instance." + instance + ".id"
}

func attachedTo(instance string) string {
	return "attach = true\n" + on(instance)
}

// instances declares a network with instances in it. scope is inProject or nothing.
func instances(scope string, names ...string) string {
	config := acctest.Network("lan", "10.1.1.0/24", scope)
	for _, name := range names {
		config += acctest.Instance(name, "lan", scope)
	}
	return config
}

// held lists the one object of an address, wherever it lives.
func held[T any](cloud *acctest.Cloud, command, idParam, id string) T {
	if found := acctest.List[T](cloud, command, idParam, id); len(found) == 1 {
		return found[0]
	}
	return acctest.One[T](cloud, command, idParam, id, "projectid", api.AnyProject)
}

type volumeFacts struct {
	Name, Offering, Instance string
	GiB, Device              int64
	Protected                bool
	Tags                     map[string]string
}

func factsOf(cloud *acctest.Cloud, id string) volumeFacts {
	v := held[cloudstack.Volume](cloud, "listVolumes", "id", id)
	return volumeFacts{v.Name, v.Diskofferingname, v.Vmname, storage.GiB(&v), v.Deviceid, v.Deleteprotection, api.TagMap(v.Tags)}
}

// adopts imports the objects of one workspace by their bare IDs into another, and
// expects the configuration that the CLI generates to plan no change.
func adopts(cloud *acctest.Cloud, from *acctest.Workspace, addresses ...string) {
	var imports string
	for _, address := range addresses {
		imports += fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", address, from.Object(address).Text("id"))
	}
	w := cloud.Workspace().Configure(imports)
	w.Run("plan", "-generate-config-out=generated.tf")
	want := fmt.Sprintf("%d to import, 0 to add, 0 to change, 0 to destroy", len(addresses))
	plan := w.Run("plan")
	acctest.Equal(cloud, "a plain import in:\n"+plan, strings.Contains(plan, want), true)
}

// resizesUsedVolumes is false for the Simulator hypervisor of a real 4.18 server, which resizes only a volume that has no storage yet.
func resizesUsedVolumes(server interface{ AtLeast(string) bool }) bool {
	return !acctest.Live() || server.AtLeast("4.19")
}
