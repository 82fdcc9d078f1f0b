package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

func (c *cloud) machines(count int, name, displayName, offering, script, tag string) string {
	return fmt.Sprintf(`
resource "cloudstack_instance" "fleet" {
  count            = %d
  name             = "%s-${count.index}"
  display_name     = %q
  service_offering = %q
  user_data        = %q
  tags             = { role = %q }
  template         = %q
  zone             = %q
  project          = %q
  network_id       = %q
  expunge          = true
}
`, count, name, displayName, offering, script, tag, c.Template, c.Zone, c.Project, c.networkID)
}

func (c *cloud) plainMachines(count int) string {
	return c.machines(count, "vm", "one of many", c.SmallOffering, "#!/bin/sh\ntrue\n", "web")
}

// stoppedMachines need no hosts, of which a test cloud has few.
func (c *cloud) stoppedMachines(count int) string {
	return strings.Replace(c.plainMachines(count), "expunge ", "start_vm = false\n  expunge ", 1)
}

// ownValues lists what sets one instance of a fleet apart, quoted as in state.
func (c *cloud) ownValues(id string) (values []string) {
	vm := only[cloudstack.VirtualMachine](c.do("listVirtualMachines", "id", id, "projectid", c.projectID))
	for _, value := range []string{
		vm.Id, vm.Name, vm.Instancename, vm.Created, vm.Nic[0].Id, vm.Nic[0].Ipaddress, vm.Nic[0].Macaddress,
		c.id("listVolumes", "virtualmachineid", id, "projectid", c.projectID),
	} {
		values = append(values, `"`+value+`"`)
	}
	return values
}

// fleet returns a workspace that manages so many stopped instances among a total. The provider applies the first.
// The others are made by plain calls and copied into state, since applying thousands would take far longer than what is measured.
func (b *bench) fleet(c *cloud, binary string, managed, total int) *workspace {
	w := b.workspace(c, binary, c.stoppedMachines(1))
	w.run(apply...)
	first := only[cloudstack.VirtualMachine](c.do("listVirtualMachines", "projectid", c.projectID, "userdata", "true"))
	ids := make([]string, total)
	ids[0] = first.Id
	sideBySide(total-1, 1, func(i int) {
		ids[i+1] = c.id("deployVirtualMachine", "name", fmt.Sprint("vm-", i+1), "displayname", first.Displayname, "userdata", first.Userdata,
			"zoneid", c.zoneID, "projectid", c.projectID, "networkids", c.networkID, "templateid", first.Templateid,
			"serviceofferingid", first.Serviceofferingid, "startvm", "false")
		c.do("createTags", "resourceids", ids[i+1], "resourcetype", "UserVm", "tags[0].key", first.Tags[0].Key, "tags[0].value", first.Tags[0].Value)
	})
	w.write("main.tf", c.stoppedMachines(managed))
	text := w.read("terraform.tfstate")
	var state struct {
		Resources []struct{ Instances []json.RawMessage }
	}
	check(json.Unmarshal([]byte(text), &state))
	entry := string(state.Resources[0].Instances[0])
	entries, firstValues := make([]string, managed), c.ownValues(first.Id)
	sideBySide(managed, 2, func(i int) {
		pairs := []string{`"index_key": 0`, fmt.Sprint(`"index_key": `, i)}
		for j, value := range c.ownValues(ids[i]) {
			pairs = append(pairs, firstValues[j], value)
		}
		entries[i] = strings.NewReplacer(pairs...).Replace(entry)
	})
	w.write("terraform.tfstate", strings.Replace(text, entry, strings.Join(entries, ","), 1))
	return w
}
