package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	latency   = 50 * time.Millisecond
	vmJobTime = 4 * time.Second
	jobTime   = 200 * time.Millisecond
	rowCost   = 2 * time.Millisecond
)

// cloud is a simulator with a network, in the project, that has room for a fleet.
type cloud struct {
	*simulator.Server
	projectID, zoneID, networkID string
}

func newCloud(perRow time.Duration) *cloud {
	server, err := simulator.Start(simulator.Options{Latency: latency, RowCost: perRow})
	check(err)
	c := &cloud{Server: server}
	c.projectID, c.zoneID = c.id("listProjects", "name", simulator.Project), c.id("listZones", "name", simulator.Zone)
	c.do("updateConfiguration", "name", "network.guest.cidr.limit", "value", "16")
	c.networkID = c.id("createNetwork", "name", "fleet", "zoneid", c.zoneID, "projectid", c.projectID, "gateway", "10.8.0.1", "netmask", "255.255.0.0",
		"networkofferingid", c.id("listNetworkOfferings", "name", simulator.IsolatedNetworkOffering))
	return c
}

// slowJobs ends the set-up, during which jobs take no time.
func (c *cloud) slowJobs() {
	c.SetJobTimes(vmJobTime, jobTime)
}

func (c *cloud) do(command string, params ...string) json.RawMessage {
	reply, err := c.Do(simulator.Admin, command, params...)
	check(err)
	return reply
}

// only returns the object in a reply that wraps one or lists one.
func only[T any](reply json.RawMessage) (object T) {
	var fields map[string]json.RawMessage
	check(json.Unmarshal(reply, &fields))
	delete(fields, "count")
	for _, value := range fields {
		check(json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimPrefix(string(value), "["), "]")), &object))
	}
	return object
}

func (c *cloud) id(command string, params ...string) string {
	return only[struct{ ID string }](c.do(command, params...)).ID
}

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
`, count, name, displayName, offering, script, tag, simulator.Template, simulator.Zone, simulator.Project, c.networkID)
}

func (c *cloud) plainMachines(count int) string {
	return c.machines(count, "vm", "one of many", simulator.SmallOffering, "#!/bin/sh\ntrue\n", "web")
}

// ownValues lists what sets one instance of a fleet apart, quoted as in state.
func (c *cloud) ownValues(id string) (values []string) {
	vm := only[cloudstack.VirtualMachine](c.do("listVirtualMachines", "id", id))
	for _, value := range []string{
		vm.Id, vm.Name, vm.Instancename, vm.Hostname, vm.Created, vm.Nic[0].Id, vm.Nic[0].Ipaddress, vm.Nic[0].Macaddress,
		c.id("listVolumes", "virtualmachineid", id, "projectid", c.projectID),
	} {
		values = append(values, `"`+value+`"`)
	}
	return values
}

// fleet returns a workspace that manages so many instances among a total. The
// provider applies the first; the others are made in the simulator and copied
// into state, since applying thousands would take far longer than what is measured.
func (b *bench) fleet(c *cloud, binary string, managed, total int) *workspace {
	w := b.workspace(c.Server, binary, c.plainMachines(1))
	w.run("apply", "-auto-approve")
	w.write("main.tf", c.plainMachines(managed))
	text := w.read("terraform.tfstate")
	var state struct {
		Resources []struct{ Instances []json.RawMessage }
	}
	check(json.Unmarshal([]byte(text), &state))
	entry := string(state.Resources[0].Instances[0])
	first := only[cloudstack.VirtualMachine](c.do("listVirtualMachines", "projectid", c.projectID, "userdata", "true"))
	entries, firstValues := []string{entry}, c.ownValues(first.Id)
	for i := 1; i < total; i++ {
		id := c.id("deployVirtualMachine", "name", fmt.Sprint("vm-", i), "displayname", first.Displayname, "userdata", first.Userdata, "zoneid", c.zoneID,
			"projectid", c.projectID, "networkids", c.networkID, "templateid", first.Templateid, "serviceofferingid", first.Serviceofferingid)
		c.do("createTags", "resourceids", id, "resourcetype", "UserVm", "tags[0].key", first.Tags[0].Key, "tags[0].value", first.Tags[0].Value)
		if i < managed {
			pairs := []string{`"index_key": 0`, fmt.Sprint(`"index_key": `, i)}
			for j, value := range c.ownValues(id) {
				pairs = append(pairs, firstValues[j], value)
			}
			entries = append(entries, strings.NewReplacer(pairs...).Replace(entry))
		}
	}
	w.write("terraform.tfstate", strings.Replace(text, entry, strings.Join(entries, ","), 1))
	return w
}
