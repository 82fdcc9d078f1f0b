package explorer

import (
	"context"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// patience ends an apply that would wait for its default timeout.
func patience() time.Duration {
	if acctest.Live() {
		return 20 * time.Minute
	}
	return 2 * time.Minute
}

// trial is one object's life on a camp.
type trial struct {
	*expedition
	*camp
	// start is the cloud before the object was made, and is nil while there is none.
	start census.Census
	// secrets holds those that the trial has seen so far.
	secrets map[string]secrecy
	// untold is set while the provider has never been asked to apply the imported object's configuration.
	untold bool
	// handMade holds what somebody else put on the object.
	handMade census.Census
}

// step is a plan, and its apply if the plan passed.
type step struct {
	plan    driver.Plan
	outcome driver.Outcome
	// calls are those of the apply.
	calls []simulator.Call
	took  time.Duration
	// before is what the server held before the apply, and erased what it no longer holds after it.
	before, erased census.Census
}

func (s step) failed() bool { return s.plan.Failed() || s.outcome.Failed() }

func (s step) problem() string {
	return strings.Join(slices.Concat(s.plan.Errors, s.plan.Breaches, s.outcome.Errors, s.outcome.Breaches), "; ")
}

func (s step) changes() []simulator.Call {
	return slices.DeleteFunc(slices.Clone(s.calls), acctest.Reads)
}

func (r *trial) now() census.Census { return r.census(r.camp) }

// plan makes the checks that hold for every plan. A nil configuration plans a destroy.
func (r *trial) plan(config driver.Config, force bool) driver.Plan {
	r.Cloud.ResetCalls()
	plan := r.resource.Plan(r.t.Context(), config, force)
	if changes := r.Cloud.Changes(); len(changes) > 0 {
		r.latest = nil
		r.find(Wrote, "the plan sent %s", changes[0])
	}
	r.learnSecrets(r.schema.Value(config))
	r.inspect("the plan", plan.Outcome, plan.After)
	return plan
}

// apply plans a configuration, and applies it.
func (r *trial) apply(config driver.Config) step {
	return r.carryOut(r.t.Context(), r.plan(config, false))
}

// carryOut makes the checks that hold for every apply.
func (r *trial) carryOut(ctx context.Context, plan driver.Plan) step {
	s := step{plan: plan}
	if plan.Failed() {
		return s
	}
	before, began := r.now(), time.Now()
	if r.start == nil {
		r.start = before
	}
	r.Cloud.ResetCalls()
	ctx, cancel := context.WithTimeout(ctx, patience())
	defer cancel()
	var sent atomic.Int64
	s.outcome = r.resource.Apply(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Add(1) }}), plan)
	s.took = time.Since(began)
	if s.outcome.Failed() {
		r.awaitArrival(int(sent.Load()))
	}
	s.calls = r.answeredCalls()
	if len(s.changes()) > 0 {
		r.latest = nil
	}
	r.untold = r.untold && plan.Action == driver.Nothing
	r.inspect("the apply", s.outcome, r.resource.State())
	s.before, s.erased = before, before.Erased(r.now())
	r.checkErased(s)
	return s
}

// awaitArrival keeps a request that an interrupt left in the socket from counting as the next step's.
// One that was cut off never arrives, so the wait is short.
func (r *trial) awaitArrival(sent int) {
	for deadline := time.Now().Add(time.Second); len(r.Cloud.Calls()) < sent && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

// answeredCalls waits for the requests that an interrupted apply left on their way.
func (r *trial) answeredCalls() []simulator.Call {
	for deadline := time.Now().Add(patience()); ; time.Sleep(2 * time.Millisecond) {
		calls := r.Cloud.Calls()
		if time.Now().After(deadline) || !slices.ContainsFunc(calls, func(call simulator.Call) bool { return call.Status == 0 }) {
			return calls
		}
	}
}

// begin makes the object with which a move starts.
func (r *trial) begin(config driver.Config) bool {
	if config == nil {
		r.log("untried: no such configuration is valid")
		return false
	}
	made := r.apply(config)
	if made.failed() {
		r.log("untried: the first create failed: %s", made.problem())
	}
	return !made.failed()
}

// clear destroys the object, so that the next one can be made, and reports whether that worked.
func (r *trial) clear() (cleared bool) {
	if r.start == nil {
		return true
	}
	cleared = !r.apply(nil).failed()
	r.resource.Forget()
	if r.taker.Purge(r.now(), r.origin) {
		r.latest = nil
	}
	now := r.now()
	r.spoilt = r.spoilt || !cleared || len(now.Without(r.origin))+len(r.origin.Without(now)) > 0
	r.start, r.untold = nil, false
	return cleared
}

// footprint is what the object has done to the cloud so far.
func (r *trial) footprint() census.Footprint { return census.Trace(r.origin, r.start, r.now()) }
