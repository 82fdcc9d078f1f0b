package acctest

import (
	"fmt"
	"sync/atomic"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Occurrence is the Nth call of a command, counted from 1. Unlike a call's place
// among all calls, it does not move when steps run side by side or polls come between.
type Occurrence struct {
	Command string
	N       int
}

func (o Occurrence) String() string { return fmt.Sprintf("%s #%d", o.Command, o.N) }

// match returns a fault's Match for the occurrence from now on, and a function that says whether it came.
func (o Occurrence) match() (match func(simulator.Call) bool, came func() bool) {
	var seen atomic.Int64
	return func(call simulator.Call) bool { return call.Command == o.Command && seen.Add(1) == int64(o.N) },
		func() bool { return seen.Load() >= int64(o.N) }
}

// TimesOut applies a configuration whose create timeout passes while the job of a call is
// pending, and returns the output. That job and those after it wait for FinishJobs.
//
// A timeout runs on the real clock, and on a busy computer may pass before the call is
// made. So config gets a `timeouts` block, with twice the time whenever that happened.
func (w *Workspace) TimesOut(stalled Occurrence, config func(timeouts string) string, args ...string) string {
	w.t.Helper()
	SimulatorOnly(w.t, "it holds a job back")
	defer w.cloud.SetJobTimes(0, 0)
	for timeout := time.Second; ; timeout *= 2 {
		match, came := stalled.match()
		remove := w.cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
			if match(call) {
				w.cloud.SetJobTimes(time.Hour, time.Hour)
			}
			return false
		}})
		output, succeeded := w.Configure(config(fmt.Sprintf("timeouts { create = %q }", timeout))).Try("apply", append(args, "-auto-approve")...)
		remove()
		if succeeded || !Saying("timed out").MatchString(output) || timeout > time.Minute {
			w.t.Fatalf("apply did not time out in %s:\n%s", stalled, output)
		}
		if came() {
			return output
		}
	}
}
