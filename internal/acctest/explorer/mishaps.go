package explorer

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// operation is an apply that a move disturbs.
type operation struct {
	action driver.Action
	// timeout is its entry in the timeouts block.
	timeout string
	// recipe gives the configurations, of which the last is the one to disturb. It is nil if the type lacks one of them.
	recipe func(variants) []driver.Config
}

var (
	creating   = operation{driver.Create, "create", func(v variants) []driver.Config { return []driver.Config{v.a} }}
	replacing  = operation{driver.Replace, "", func(v variants) []driver.Config { return []driver.Config{v.a, v.a} }}
	destroying = operation{driver.Delete, "delete", func(v variants) []driver.Config { return []driver.Config{v.a, nil} }}
	updating   = operation{driver.Update, "update", func(v variants) []driver.Config {
		if v.b == nil {
			return nil
		}
		return []driver.Config{v.a, v.b}
	}}
)

// prepare applies all but the operation's last configuration, which it returns.
func (r *trial) prepare(op operation) (last driver.Config, ready bool) {
	recipe := op.recipe(r.variants)
	if recipe == nil || len(recipe) > 1 && !r.begin(recipe[0]) {
		return nil, false
	}
	return recipe[len(recipe)-1], true
}

func (r *trial) planFor(op operation, config driver.Config) driver.Plan {
	return r.plan(config, op.action == driver.Replace)
}

// mishap applies a configuration so that something goes wrong at a call, and reports whether the call came.
// An undisturbed apply took the time that is given.
type mishap func(r *trial, op operation, config driver.Config, at acctest.Occurrence, took time.Duration) (s step, came bool)

// disturb has a mishap at each call of an operation in turn. One more apply must then leave what an undisturbed one does.
func disturb(op operation, happen mishap) func(*expedition) {
	return func(e *expedition) {
		var rehearsal step
		e.try(func(r *trial) { rehearsal = r.rehearse(op) })
		for _, at := range worthDisturbing(rehearsal.calls) {
			e.try(func(r *trial) {
				if config, ready := r.prepare(op); ready {
					s, came := happen(r, op, config, at, rehearsal.took)
					if r.log("at %s, which came: %t", at, came); came {
						r.recoverFrom(s, op, at)
					}
				}
			})
		}
	}
}

// rehearse makes the operation undisturbed. It returns no calls if that fails, or if the plan is another.
func (r *trial) rehearse(op operation) step {
	config, ready := r.prepare(op)
	if !ready {
		return step{}
	}
	plan := r.planFor(op, config)
	if plan.Action != op.action {
		return step{}
	}
	s := r.carryOut(r.t.Context(), plan)
	if s.failed() {
		return step{}
	}
	if op.action == driver.Update || op.action == driver.Delete {
		r.remember(s, op.recipe(r.variants))
	}
	return s
}

// worthDisturbing leaves out the reads before the first change, at which nothing can go wrong, and the later rounds of a poll.
func worthDisturbing(calls []simulator.Call) (targets []acctest.Occurrence) {
	seen, changed, previous := map[string]int{}, false, ""
	for _, call := range calls {
		seen[call.Command]++
		changed = changed || !acctest.Reads(call)
		// Jobs are listed only if two happen to be awaited at once.
		if changed && call.Command != "listAsyncJobs" && (call.Command != previous || !acctest.Reads(call)) {
			targets = append(targets, acctest.Occurrence{Command: call.Command, N: seen[call.Command]})
		}
		previous = call.Command
	}
	return targets
}

// asksAPerson reports an error which says that the answer to a create was lost, and that nothing proves the object ours.
func asksAPerson(s step) bool {
	return strings.Contains(s.problem(), "nothing proves") || strings.Contains(s.problem(), "Before you apply again, look for")
}

func (r *trial) recoverFrom(s step, op operation, at acctest.Occurrence) {
	if asksAPerson(s) {
		r.log("a person must step in: %s", s.problem())
		return
	}
	recipe := op.recipe(r.variants)
	config := recipe[len(recipe)-1]
	if again := r.apply(config); again.failed() {
		r.find(Failed, "after a mishap at %s: %s", at, again.problem())
		return
	}
	r.checkSettled(config)
	if op.action == driver.Replace {
		recipe = recipe[:1]
	}
	if difference, _ := r.compare(result{Footprint: r.footprint()}, recipe...); difference != "" {
		r.find(Differs, "after a mishap at %s, %s", at, difference)
	}
}

// matching returns a fault's Match for a call, and sets came when that arrives.
func matching(at acctest.Occurrence, came *atomic.Bool) func(simulator.Call) bool {
	var seen atomic.Int64
	return func(call simulator.Call) bool {
		hit := call.Command == at.Command && seen.Add(1) == int64(at.N)
		if hit {
			came.Store(true)
		}
		return hit
	}
}

// interrupt is Ctrl-C while the call is on its way. The server still acts on it.
func interrupt(r *trial, op operation, config driver.Config, at acctest.Occurrence, _ time.Duration) (step, bool) {
	plan := r.planFor(op, config)
	ctx, stop := context.WithCancel(r.t.Context())
	defer stop()
	var came atomic.Bool
	match := matching(at, &came)
	defer r.Cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if match(call) {
			stop()
		}
		return false
	}})()
	return r.carryOut(ctx, plan), came.Load()
}

// timeOut has the server act on the call, and hold its answer back until the operation's timeout has passed.
//
// A timeout runs on the real clock, and on a busy computer may pass before the call is made. The move then starts again with a longer one.
func timeOut(r *trial, op operation, config driver.Config, at acctest.Occurrence, took time.Duration) (s step, came bool) {
	if _, bounded := r.schema["timeouts"].Nested[op.timeout]; !bounded || r.a.Has("timeouts") {
		return s, false
	}
	for limit := 2*took + 100*time.Millisecond; limit < patience(); limit *= 4 {
		var early bool
		if s, came, early = r.applyWithin(limit, op, config, at); !early || !r.clear() || r.spoilt {
			break
		}
		if _, ready := r.prepare(op); !ready {
			break
		}
	}
	return s, came
}

func (r *trial) applyWithin(limit time.Duration, op operation, config driver.Config, at acctest.Occurrence) (s step, came, early bool) {
	timeouts := r.parse(r.written("timeouts."+op.timeout, `"`+limit.String()+`"`))
	if config != nil {
		config = config.With(timeouts)
	}
	// State gets the block and loses it again behind the provider's back, so that the block itself is no edit.
	r.resource.Overwrite("timeouts", r.schema.Value(timeouts).GetAttr("timeouts"))
	defer r.resource.Overwrite("timeouts", cty.NullVal(r.schema["timeouts"].Type))
	plan := r.planFor(op, config)
	var hit atomic.Bool
	defer r.Cloud.Inject(simulator.Fault{Match: matching(at, &hit), AfterActing: true, Handler: func(w http.ResponseWriter, request *http.Request) {
		// Some calls are seen through after a timeout. They get what a gateway answers in the end.
		select {
		case <-request.Context().Done():
		case <-time.After(limit + 2*api.InterruptGrace):
		}
		w.WriteHeader(http.StatusGatewayTimeout)
	}})()
	s = r.carryOut(r.t.Context(), plan)
	timedOut := slices.ContainsFunc(s.outcome.Errors, func(text string) bool { return strings.Contains(text, api.ErrTimeout.Error()) })
	return s, hit.Load(), timedOut && !hit.Load()
}
