package main

import (
	"cmp"
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	latency   = 50 * time.Millisecond
	vmJobTime = 4 * time.Second
	jobTime   = 200 * time.Millisecond
	rowCost   = 2 * time.Millisecond
)

// cloud is where a scenario runs, as a root administrator. It has a project, with a network that has room for a fleet.
type cloud struct {
	*simulator.Front
	live.Inventory
	keys simulator.Keys
	// do sends a command of the set-up, and waits for its job.
	do func(command string, params ...string) json.RawMessage
	// prefix starts every name that the whole cloud shares.
	prefix string

	account, domainID, projectID, zoneID, networkID string

	// server is nil for a live cloud.
	server *simulator.Server
}

func newCloud(perRow time.Duration) *cloud {
	server, err := simulator.Start(simulator.Options{Latency: latency, RowCost: perRow})
	check(err)
	c := &cloud{
		Front: server.Front, Inventory: live.InventoryIn(func(string) string { return "" }), keys: server.Keys(simulator.Admin), server: server,
		do: func(command string, params ...string) json.RawMessage {
			reply, err := server.Do(simulator.Admin, command, params...)
			check(err)
			return reply
		},
	}
	c.projectID, c.domainID = c.id("listProjects", "name", c.Project), c.id("listDomains", "name", simulator.Domain)
	c.furnish()
	return c
}

// liveCloud is the cloud in the environment, behind a proxy that counts calls. The scenario gets an account of its own, which leave deletes.
func liveCloud() (c *cloud, leave func()) {
	if os.Getenv("CLOUDSTACK_TEST_DISPOSABLE") == "" {
		log.Fatal("the benchmark loads a cloud with thousands of objects, so it needs a throwaway one, and CLOUDSTACK_TEST_DISPOSABLE=1")
	}
	ctx, prefix := context.Background(), live.NewPrefix()
	root, err := live.Connect(os.Getenv)
	check(err)
	account, err := root.NewAccount(ctx, prefix+"bench", simulator.Admin, true)
	check(err)
	front, err := simulator.StartProxy(os.Getenv("CLOUDSTACK_API_URL"), simulator.Options{})
	check(err)
	c = &cloud{
		Front: front, Inventory: live.InventoryIn(os.Getenv), prefix: prefix, account: account.Name, domainID: account.DomainID,
		keys: simulator.Keys{APIKey: account.Keys.APIKey, SecretKey: account.Keys.SecretKey},
	}
	c.do = c.bare().call
	c.Project = prefix + "bench"
	c.projectID, err = root.NewProject(ctx, c.Project, account)
	check(err)
	for _, limited := range []string{"0", "1", "2", "6", "8", "9", "10"} {
		c.do("updateResourceLimit", "projectid", c.projectID, "resourcetype", limited, "max", "-1")
	}
	c.furnish()
	return c, func() {
		front.Close()
		check(root.DeleteAccountNamed(ctx, account.Name))
	}
}

func (c *cloud) furnish() {
	c.zoneID = c.id("listZones", "name", c.Zone)
	c.do("updateConfiguration", "name", "network.guest.cidr.limit", "value", "16")
	c.networkID = c.id("createNetwork", "name", "fleet", "displaytext", "fleet", "zoneid", c.zoneID, "projectid", c.projectID,
		"gateway", "10.8.0.1", "netmask", "255.255.0.0", "networkofferingid", c.id("listNetworkOfferings", "name", c.NetworkOffering))
}

// slowJobs ends the set-up of a simulator, during which jobs take no time.
func (c *cloud) slowJobs() {
	c.server.SetJobTimes(vmJobTime, jobTime)
}

// only returns the object in a reply that wraps one, or the first that it lists.
func only[T any](reply json.RawMessage) (object T) {
	var fields map[string]json.RawMessage
	check(json.Unmarshal(reply, &fields))
	delete(fields, "count")
	for _, value := range fields {
		check(json.NewDecoder(strings.NewReader(strings.TrimPrefix(string(value), "["))).Decode(&object))
	}
	return object
}

func (c *cloud) id(command string, params ...string) string {
	return idIn(c.do(command, params...))
}

func idIn(reply json.RawMessage) string {
	object := only[struct{ ID, UUID string }](reply)
	return cmp.Or(object.ID, object.UUID)
}

// ownNetwork is outside the project, since 0.6.0 cannot read a project's rules.
func (c *cloud) ownNetwork() string {
	return c.id("createNetwork", "name", "own", "displaytext", "own", "zoneid", c.zoneID, "gateway", "10.1.1.1", "netmask", "255.255.255.0",
		"networkofferingid", c.id("listNetworkOfferings", "name", c.NetworkOffering))
}

// deployment holds the parameters of a small instance.
func (c *cloud) deployment(networkID string) []string {
	return []string{
		"zoneid", c.zoneID, "networkids", networkID, "serviceofferingid", c.id("listServiceOfferings", "name", c.SmallOffering),
		"templateid", c.id("listTemplates", "templatefilter", "executable", "name", c.Template, "zoneid", c.zoneID),
	}
}
