// Command bench runs this provider and 0.6.0 side by side, on the simulator or on a live cloud, and
// holds the figures against the project's targets.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	if binary := os.Getenv(meterVariable); binary != "" {
		meter(binary)
		return
	}
	b := &bench{}
	flag.StringVar(&b.ours, "provider", "", "this provider's `binary`")
	flag.StringVar(&b.legacy, "legacy", "", "the 0.6.0 provider's `binary`")
	flag.StringVar(&b.cli, "cli", "terraform", "the terraform or tofu `program`")
	flag.StringVar(&b.baseline, "baseline", "", "an earlier `binary` of this provider, to hold the start-up against")
	onLiveCloud := flag.Bool("live", false, "run the scenarios for a real server, on the cloud in the environment")
	flag.BoolVar(&b.verbose, "v", false, "also print the calls by command")
	only := flag.String("run", "", "run only the scenarios whose name matches this `regexp`")
	flag.Parse()
	selected, err := regexp.Compile(*only)
	check(err)
	if b.ours == "" || b.legacy == "" {
		log.Fatal("-provider and -legacy are required")
	}
	b.scratch, err = os.MkdirTemp("", "bench")
	check(err)

	fmt.Printf("%-44s %-7s %9s %7s %9s %9s %10s\n", "Work", "Binary", "Time", "Calls", "CPU", "Memory", "Fetched")
	scenarios := simulatedScenarios()
	if *onLiveCloud {
		scenarios = liveScenarios()
	}
	for _, s := range scenarios {
		if selected.MatchString(s.name) {
			s.run(b)
		}
	}
	check(os.RemoveAll(b.scratch))
	if missed := b.report(); missed > 0 {
		log.Fatalf("%d targets missed", missed)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	ours, legacy, baseline, cli, scratch string
	verbose                              bool
	targets                              []target
	// thousand is our plan of 1,000 instances, which the plan of 10,000 is held against.
	thousand *measurement
}

type target struct {
	what, relation string
	got, limit     float64
	met            bool
}

func (b *bench) atMost(what string, got, limit float64) {
	b.targets = append(b.targets, target{what, "at most", got, limit, got <= limit})
}

func (b *bench) atLeast(what string, got, limit float64) {
	b.targets = append(b.targets, target{what, "at least", got, limit, got >= limit})
}

func (b *bench) report() (missed int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nTarget\tMeasured\tLimit\t")
	for _, t := range b.targets {
		verdict := "met"
		if !t.met {
			verdict, missed = "MISSED", missed+1
		}
		fmt.Fprintf(table, "%s\t%.4g\t%s %g\t%s\n", t.what, t.got, t.relation, t.limit, verdict)
	}
	check(table.Flush())
	return missed
}
