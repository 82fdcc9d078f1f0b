package explorer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// Check names what went wrong.
type Check string

// The checks.
const (
	// Erased is for an object that went though the plan did not show it as destroyed.
	Erased Check = "erased"
	// Lost is for a replacement that destroyed the old object, and then failed.
	Lost Check = "lost"
	// Differs is for a server that holds something else than a fresh create would give, or an undisturbed apply.
	Differs Check = "differs"
	// Unsent is for a value that no list shows, which a create sends and an edit does not.
	Unsent Check = "unsent"
	// Replaced is for the removal of an argument, or an import, that replaces the object.
	Replaced Check = "replaced"
	// Unsettled is for a plan that is not empty after an apply.
	Unsettled Check = "unsettled"
	// Failed is for an apply of a valid configuration that fails.
	Failed Check = "failed"
	// Leaked is for a secret in a diagnostic, the log, private state or an attribute that is not meant for it.
	Leaked Check = "leaked"
	// Wrote is for a plan that changes something.
	Wrote Check = "wrote"
	// Broke is for what the CLI would report as a bug in the provider.
	Broke Check = "broke"
)

// Finding is a check that a trial failed.
type Finding struct {
	Trial
	Check Check
	Note  string
}

func (f Finding) String() string { return fmt.Sprintf("%s %s: %s", f.Trial, f.Check, f.Note) }

// inspect checks what the user gets to see of a step.
func (r *trial) inspect(what string, outcome driver.Outcome, object cty.Value) {
	if len(outcome.Breaches) > 0 {
		r.find(Broke, "in %s, %s", what, outcome.Breaches[0])
	}
	r.learnSecrets(object)
	r.checkOutput(what, outcome.Output)
	r.checkAttributes(what, r.schema, object, true)
}

// checkErased lets an update erase only the object's own parts that hold no data, such as rules.
func (r *trial) checkErased(s step) {
	own := r.own(s.plan.Before)
	for _, object := range s.erased.Sorted() {
		switch {
		case r.origin.Has(object):
			r.find(Erased, "a plan to %s erased a %s that was there before", s.plan.Action, object.Name)
		case r.handMade.Has(object):
			r.find(Erased, "a plan to %s erased a hand-made %s", s.plan.Action, object.Name)
		case object.Data && s.plan.Action == driver.Update && (own.Kind == nil || !own.Scales):
			r.find(Erased, "an update erased a %s", object.Name)
		}
	}
}

// own returns the server's object for a state, or nothing if the resource stands for no single new object.
func (r *trial) own(state cty.Value) census.Object {
	if !state.IsNull() {
		for _, object := range r.now().Without(r.origin).Sorted() {
			if state.GetAttr("id").RawEquals(cty.StringVal(object.ID)) {
				return object
			}
		}
	}
	return census.Object{}
}

// checkLost looks at a failed apply. If the provider could not have known that it would fail, the old configuration
// must bring back all that it destroyed.
func (r *trial) checkLost(s step, from driver.Config, foreseeable bool) {
	if s.plan.Action != driver.Replace || len(s.erased) == 0 {
		return
	}
	var kinds []string
	for _, object := range s.erased.Sorted() {
		kinds, foreseeable = append(kinds, object.Name), foreseeable || object.Data
	}
	if foreseeable || r.apply(from).failed() {
		r.find(Lost, "destroyed %s, and then: %s", strings.Join(slices.Compact(kinds), ", "), s.problem())
	}
}

// checkSettled expects an empty plan.
func (r *trial) checkSettled(config driver.Config) {
	switch plan := r.plan(config, false); {
	case plan.Failed():
		r.find(Unsettled, "the next plan fails: %s", step{plan: plan}.problem())
	case plan.Action != driver.Nothing:
		r.find(Unsettled, "the next plan is to %s %v", plan.Action, plan.Changed())
	}
	r.checkDataSource()
}
