package autoscale

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Counters that every server has.
const (
	CPUCounter    = "VM CPU - average percentage"
	MemoryCounter = "VM Memory - average percentage"
)

type counter struct {
	cloud.Record
	source, value, provider string
}

var (
	counters        = cloud.NewTable[*counter](kind("counter", "Counter", "Counter"))
	deletedCounters = cloud.NewTable[*counter](&cloud.Kind{Name: "deletedcounter"})
)

func counterPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{counters.Kind},
		Commands: []cloud.Command{
			{Name: "createCounter", Admin: true, Class: "autoscale.CreateCounterCmd", Params: "name! source! value! provider!@4.18.0", Begin: createCounter},
			{Name: "deleteCounter", Admin: true, Class: "autoscale.DeleteCounterCmd", Subject: "id", Params: "id:counter!", Run: deleteCounter},
			{Name: "listCounters", Envelope: "counter", Params: cloud.PageParams + "id:counter name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*counter, counterReply]{Key: "counter", Rows: cloud.NewestFirst(counters.All(r)), Reply: (*counter).reply}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listCounters": reflect.TypeFor[counterReply]()},
		Stock:   stockCounters,
	}
}

// stockCounters adds namesakes, one for each provider of balancers.
func stockCounters(c *cloud.Cloud) {
	providers := []string{"VirtualRouter", "VpcVirtualRouter", "None"}
	if c.Knows("4.21") {
		providers = append(providers, "Netris")
	}
	for _, provider := range providers {
		counters.Insert(c, &counter{cloud.Record{Name: CPUCounter}, "CPU", "vm.cpu.average.percentage", provider})
		counters.Insert(c, &counter{cloud.Record{Name: MemoryCounter}, "MEMORY", "vm.memory.average.percentage", provider})
	}
}

type counterReply struct {
	cloud.IdentityReply
	Source   string `json:"source"`
	Value    string `json:"value"`
	Provider string `json:"provider"`
}

func (c *counter) reply() counterReply {
	return counterReply{c.Identity(), c.source, c.value, c.provider}
}

func createCounter(r *cloud.Request) (cloud.Work, error) {
	c := &counter{
		cloud.Record{Name: r.Text("name")}, cloud.OneOf(r.Text("source"), "CPU", "MEMORY", "VIRTUALROUTER", "SNMP", "NETSCALER"),
		r.Text("value"), cloud.OneOf(r.Text("provider"), "VirtualRouter", "VpcVirtualRouter", "Netscaler", "None"),
	}
	if c.source == "" {
		return cloud.Work{}, cloud.Invalid("The Source %s does not exist; Unable to create Counter", r.Text("source"))
	}
	if c.provider == "" {
		return cloud.Work{}, cloud.Invalid("The Provider %s does not exist; Unable to create Counter", r.Text("provider"))
	}
	if err := c.checkUnique(r); err != nil {
		return cloud.Work{}, err
	}
	counters.Insert(r, c)
	// The job of 4.19.3 still sets no result.
	if !r.Knows("4.20") {
		return cloud.Work{Created: c, Finish: func() (cloud.Body, error) { return nil, nil }}, nil
	}
	return created(c, "counter", c.reply)
}

// checkUnique follows the table's unique key, which before 4.22 covers deleted counters too.
func (c *counter) checkUnique(r *cloud.Request) error {
	alike := func(other *counter) bool { return other.provider == c.provider && other.value == c.value }
	twin := func(other *counter) bool { return alike(other) && other.source == c.source }
	switch {
	case !r.Knows("4.22") && (counters.Any(r, twin) || deletedCounters.Any(r, twin)):
		return cloud.Uncaught("Entity already exists: ")
	case r.Knows("4.22") && counters.Any(r, func(other *counter) bool { return alike(other) && other.Name == c.Name }):
		return cloud.Invalid("Counter with name %s and value %s already exists.", c.Name, c.value)
	}
	return nil
}

func deleteCounter(r *cloud.Request) (cloud.Body, error) {
	c := cloud.Arg[*counter](r, "id")
	if conditions.Any(r, func(test *condition) bool { return test.counter == c }) {
		return nil, cloud.APIError(cloud.CodeInUse, "Counter is in use.")
	}
	counters.Remove(r, c)
	deletedCounters.Insert(r, &counter{source: c.source, value: c.value, provider: c.provider})
	return cloud.Success()
}
