package main

import (
	"fmt"
	"slices"
)

// liveScenarios hold the provider against 0.6.0 and against plain calls, on a real server.
func liveScenarios() (all []scenario) {
	for _, f := range slices.Concat(ruleFamilies, families) {
		for _, count := range f.sizes {
			all = append(all, scenario{fmt.Sprintf("%s-%d", f.name, count), func(b *bench) { b.family(f, count) }})
		}
	}
	return append(all, scenario{"plan-1000", (*bench).planLiveFleet})
}

// lifeCycle holds the measurements of one way to do a workload. A step that was left out took no time.
type lifeCycle struct{ create, plan, unrefreshed, edit, destroy measurement }

func (b *bench) family(f family, count int) {
	c, leave := liveCloud()
	defer leave()
	name, work := fmt.Sprintf("%d of %s", count, f.name), f.prepare(c, count)
	bare, ours, legacy := c.bareLifeCycle(name, count, work), b.lifeCycle(c, b.ours, name, work), b.lifeCycle(c, b.legacy, name, work)
	for _, step := range []struct {
		verb               string
		bare, ours, legacy measurement
	}{
		{"Create", bare.create, ours.create, legacy.create}, {"Edit", bare.edit, ours.edit, legacy.edit}, {"Destroy", bare.destroy, ours.destroy, legacy.destroy},
	} {
		if step.ours.seconds > 0 {
			// An apply walks the graph twice, to plan and to apply. No provider is spared that.
			b.atMost(step.verb+" "+name+": time over bare calls and the CLI", step.ours.seconds/(step.bare.seconds+2*ours.unrefreshed.seconds), 1.2)
			b.atMost(step.verb+" "+name+": time over 0.6.0's", step.ours.seconds/step.legacy.seconds, 1)
		}
	}
	if f.name == "firewall" && count == 40 {
		b.atLeast("Create "+name+": times as fast as 0.6.0", legacy.create.seconds/ours.create.seconds, 8)
	}
	switch gain := legacy.plan.seconds / ours.plan.seconds; {
	case count < 200:
	case gain >= 2:
		b.atLeast("Plan "+name+": times as fast as 0.6.0", gain, 2)
	default:
		b.atMost("Plan "+name+": time over that with -refresh=false", ours.plan.seconds/ours.unrefreshed.seconds, 1.2)
	}
}

func (b *bench) lifeCycle(c *cloud, binary, name string, work workload) (all lifeCycle) {
	w := b.workspace(c, binary, work.config(false))
	if binary == b.ours {
		all.create = w.measure("Create "+name, apply...)
		all.plan, all.unrefreshed = w.median("Plan "+name, plan...), w.median("  with -refresh=false", append(plan, "-refresh=false")...)
	} else {
		all.create = w.measure("Create "+name, append(apply, work.legacyFlags...)...)
		// Some of 0.6.0's plans are never empty.
		all.plan = w.measure("Plan "+name, "plan")
	}
	if work.edit != nil {
		w.write("main.tf", work.config(true))
		all.edit = w.measure("Edit "+name, apply...)
	}
	all.destroy = w.measure("Destroy "+name, "destroy", "-auto-approve")
	return all
}

func (c *cloud) bareLifeCycle(name string, count int, work workload) (all lifeCycle) {
	ids := make([]string, count)
	if work.idOf == nil {
		work.idOf = idIn
	}
	all.create = c.timeBare("Create "+name, count, work.createsInTurn, func(i int) {
		request := work.create(i)
		ids[i] = work.idOf(c.do(request[0], request[1:]...))
	})
	each := func(verb string, inTurn bool, requestFor func(int, string) []string) measurement {
		return c.timeBare(verb+" "+name, count, inTurn, func(i int) {
			request := requestFor(i, ids[i])
			c.do(request[0], request[1:]...)
		})
	}
	if work.edit != nil {
		all.edit = each("Edit", false, work.edit)
	}
	all.destroy = each("Destroy", work.removesInTurn, work.remove)
	return all
}

// planLiveFleet has both providers plan the state that 0.6.0 wrote, once this one has refreshed its copy.
func (b *bench) planLiveFleet() {
	const work = "Plan 1,000 instances"
	c, leave := liveCloud()
	defer leave()
	w := b.fleet(c, b.legacy, 1000, 1000)
	legacy := w.median(work, plan...)
	w.median("  with -refresh=false", append(plan, "-refresh=false")...)
	w.binary = b.ours
	w.measure("  first plan of 0.6.0's state", plan...)
	w.run(append(apply, "-refresh-only")...)
	ours := w.median(work, plan...)
	w.median("  with -refresh=false", append(plan, "-refresh=false")...)
	b.atLeast(work+": times as fast as 0.6.0", legacy.seconds/ours.seconds, 5)
}
