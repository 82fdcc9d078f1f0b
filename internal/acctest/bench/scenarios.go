package main

import (
	"fmt"
	"slices"
	"time"
)

type scenario struct {
	name string
	run  func(*bench)
}

// simulatedScenarios show how cost grows with the work.
func simulatedScenarios() (all []scenario) {
	for _, l := range ruleLists {
		all = append(all, scenario{"rules-" + l.kind, func(b *bench) { b.ruleList(l) }})
	}
	return slices.Concat(all, growthScenarios, fleetScenarios)
}

var fleetScenarios = []scenario{
	{"plan-1000", (*bench).planThousand},
	{"plan-costly-rows", (*bench).planCostlyRows},
	{"create", (*bench).create},
	{"change", (*bench).change},
	{"plan-few", (*bench).planFew},
	{"start-up", (*bench).startUp},
	{"disks", (*bench).disksAndAddresses},
	// This takes minutes, nearly all of them in the CLI.
	{"plan-10000", (*bench).planTenThousand},
}

// An exit code other than 0 means that the plan was not empty, and ends the benchmark.
var (
	plan  = []string{"plan", "-detailed-exitcode"}
	apply = []string{"apply", "-auto-approve"}
)

// both runs a scenario for each provider, on a simulator of its own.
func (b *bench) both(perRow time.Duration, scenario func(c *cloud, binary string) measurement) (legacy, ours measurement) {
	run := func(binary string) measurement {
		c := newCloud(perRow)
		defer c.Close()
		return scenario(c, binary)
	}
	return run(b.legacy), run(b.ours)
}

func (b *bench) planThousand() {
	var unrefreshed measurement
	legacy, ours := b.both(0, func(c *cloud, binary string) measurement {
		w := b.fleet(c, binary, 1000, 1000)
		m := w.median("Plan 1,000 instances", plan...)
		unrefreshed = w.median("  with -refresh=false", append(plan, "-refresh=false")...)
		if binary == b.legacy {
			w.binary = b.ours
			w.median("  first plan of 0.6.0's state", plan...)
		}
		return m
	})
	b.thousand = &ours
	b.atMost("Plan 1,000: calls", ours.calls, 40)
	b.atLeast("Plan 1,000: times as fast as 0.6.0", legacy.seconds/ours.seconds, 2.5)
	b.atMost("Plan 1,000: time over that with -refresh=false", ours.seconds/unrefreshed.seconds, 1.4)
}

func (b *bench) planCostlyRows() {
	legacy, ours := b.both(rowCost, func(c *cloud, binary string) measurement {
		return b.fleet(c, binary, 1000, 1000).measure(fmt.Sprintf("Plan 1,000 instances, %s a listed row", rowCost), plan...)
	})
	b.atLeast("Plan 1,000, costly rows: times as fast as 0.6.0", legacy.seconds/ours.seconds, 1)
}

func (b *bench) create() {
	const machines, parallelism = 50, 10
	_, ours := b.both(0, func(c *cloud, binary string) measurement {
		c.slowJobs()
		return b.workspace(c, binary, c.plainMachines(machines)).measure("Create 50 instances", apply...)
	})
	b.atMost("Create 50: time over the jobs' own", ours.seconds/(machines/parallelism*(vmJobTime+jobTime)).Seconds(), 1.2)
	b.atMost("Create 50: calls", ours.calls, 500)
}

func (b *bench) change() {
	legacy, ours := b.both(0, func(c *cloud, binary string) measurement {
		w := b.workspace(c, binary, c.plainMachines(10))
		w.run(apply...)
		c.slowJobs()
		w.write("main.tf", c.machines(10, "renamed", "changed", c.MediumOffering, "#!/bin/sh\nfalse\n", "db"))
		return w.measure("Five changes on each of 10 instances", apply...)
	})
	b.atLeast("Five changes: times as fast as 0.6.0", legacy.seconds/ours.seconds, 1.4)
	b.atMost("Five changes: calls beside the check of rights", ours.calls-float64(ours.commands["listApis"]), 150)
}

func (b *bench) planTenThousand() {
	if b.thousand == nil {
		b.planThousand()
	}
	c := newCloud(0)
	defer c.Close()
	ours := b.fleet(c, b.ours, 10000, 10000).measure("Plan 10,000 instances", plan...)
	b.atMost("Plan 10,000: calls over those at 1,000", ours.calls/b.thousand.calls, 12)
	b.atMost("Plan 10,000: provider CPU over that at 1,000", ours.cpuSeconds/b.thousand.cpuSeconds, 12)
	b.atMost("Plan 10,000: provider memory in MB", ours.megabytes, 300)
}

// planFew takes turns, many times, since a run is as short as the noise of a shared computer.
func (b *bench) planFew() {
	const work, turns = "Plan 5 instances among 10,000", 21
	first, second := newCloud(0), newCloud(0)
	defer first.Close()
	defer second.Close()
	old, now := b.fleet(first, b.legacy, 5, 10000), b.fleet(second, b.ours, 5, 10000)
	var oldRuns, newRuns []measurement
	for range turns {
		oldRuns, newRuns = append(oldRuns, old.run(plan...)), append(newRuns, now.run(plan...))
	}
	legacy, ours := old.medianOf(work, oldRuns), now.medianOf(work, newRuns)
	b.atMost("Plan 5 among 10,000: time over 0.6.0's", ours.seconds/legacy.seconds, 1.2)
	b.atMost("Plan 5 among 10,000: calls", ours.calls, legacy.calls)
	b.atMost("Plan 5 among 10,000: listings of the fleet", ours.unfiltered, 0)
}

func (b *bench) disksAndAddresses() {
	legacy, ours := b.both(0, func(c *cloud, binary string) measurement {
		w := b.workspace(c, binary, fmt.Sprintf(`
resource "cloudstack_disk" "many" {
  count         = 200
  name          = "disk-${count.index}"
  disk_offering = "Small"
  zone          = %q
  project       = %[2]q
}
resource "cloudstack_ipaddress" "many" {
  count      = 200
  network_id = %q
  project    = %[2]q
}
`, c.Zone, c.Project, c.networkID))
		w.run(append(apply, "-parallelism=40")...)
		return w.measure("Plan 200 disks and 200 addresses", plan...)
	})
	b.atMost("Disks and addresses: share of 0.6.0's calls", ours.calls/legacy.calls, 0.2)
}

// startUp is the plan of one instance, which is nearly all the start of the provider and the transfer of its schema.
func (b *bench) startUp() {
	const work, turns = "Plan one instance", 21
	c := newCloud(0)
	defer c.Close()
	w := b.workspace(c, b.legacy, c.plainMachines(1))
	w.run(apply...)
	binaries := []string{b.legacy, b.ours}
	if b.baseline != "" {
		binaries = append(binaries, b.baseline)
	}
	runs, seconds := map[string][]measurement{}, map[string]float64{}
	for range turns {
		for _, w.binary = range binaries {
			runs[w.binary] = append(runs[w.binary], w.run(plan...))
		}
	}
	for _, w.binary = range binaries {
		seconds[w.binary] = w.medianOf(work, runs[w.binary]).seconds
	}
	if b.baseline != "" {
		b.atMost(work+": time over the baseline's", seconds[b.ours]/seconds[b.baseline], 1.2)
	}
}
