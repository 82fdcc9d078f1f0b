package acctest

import (
	"os"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// LongSweep reports whether the tests run under `make sweep`.
func LongSweep() bool {
	return os.Getenv("TEST_LONG_SWEEP") != ""
}

// Phase is a configuration, and a check of what the server must hold once it is applied.
type Phase struct {
	Name, Config string
	Holds        func()
	// Targets, if set, picks the calls to spoil from those that the phase makes.
	Targets func([]simulator.Call) []simulator.Call
	// Tidy deletes the object that nothing proved ours. It is called only if a failed apply asks a person to.
	Tidy func()
}

// Sweep applies the phases in turn, round after round, until the fault has hit each call that a
// phase makes. After a fault, one more apply must reach the goal. The last phase must lead
// back to the start, and jobs must take no time. It returns the calls that were hit.
func (w *Workspace) Sweep(fault simulator.Fault, phases ...Phase) (hit []Occurrence) {
	w.t.Helper()
	targets, rounds := make([][]Occurrence, len(phases)), 0
	for i, phase := range phases {
		w.cloud.ResetCalls()
		w.Configure(phase.Config).Apply()
		phase.Holds()
		calls := w.cloud.Calls()
		if phase.Targets != nil {
			calls = phase.Targets(calls)
		}
		targets[i] = occurrences(calls)
		rounds = max(rounds, len(targets[i]))
	}
	for round := 0; round < rounds && !w.t.Failed(); round++ {
		for i, phase := range phases {
			w.Configure(phase.Config)
			if round >= len(targets[i]) {
				w.Apply()
			} else if target := targets[i][round]; w.applyDespite(fault, target, phase) {
				hit = append(hit, target)
			}
			phase.Holds()
		}
	}
	return hit
}

func occurrences(calls []simulator.Call) (all []Occurrence) {
	seen := map[string]int{}
	for _, call := range calls {
		// Jobs are listed only if two happen to be awaited at once.
		if call.Command != "listAsyncJobs" {
			seen[call.Command]++
			all = append(all, Occurrence{call.Command, seen[call.Command]})
		}
	}
	slices.SortStableFunc(all, func(a, b Occurrence) int { return strings.Compare(a.Command, b.Command) })
	return all
}

// applyDespite spoils one call of an apply, and applies again if that failed.
func (w *Workspace) applyDespite(fault simulator.Fault, target Occurrence, phase Phase) (hit bool) {
	w.t.Helper()
	var came func() bool
	fault.Match, came = target.match()
	remove := w.cloud.Inject(fault)
	output, succeeded := w.Try("apply", "-auto-approve")
	remove()
	w.cloud.FinishJobs()
	switch {
	case came():
		w.t.Logf("%s: %s failed", phase.Name, target)
	case !succeeded:
		w.t.Fatalf("%s failed without a fault:\n%s", phase.Name, output)
	case target.N > 1 && strings.HasPrefix(target.Command, "list"):
		// The provider reuses a read for a moment, so only a slow run repeats it.
		w.t.Logf("%s: %s was not made this time", phase.Name, target)
	default:
		w.t.Errorf("%s: the fault never hit %s", phase.Name, target)
	}
	if !succeeded && phase.Tidy != nil && (Saying("nothing proves").MatchString(output) || Saying("Before you apply again, look for").MatchString(output)) {
		phase.Tidy()
	}
	// A change that came late may have undone a later one.
	if !succeeded || fault.Late > 0 {
		w.Apply()
	}
	return came()
}
