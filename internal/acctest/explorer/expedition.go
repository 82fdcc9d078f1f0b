package explorer

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// expedition is the trials of one argument. They share a camp for as long as each leaves it clean.
type expedition struct {
	findings []Finding
	t        *testing.T
	subject  Subject
	schema   driver.Schema
	argument string
	caller   Caller

	camp *camp
	// move is the one under way.
	move string
}

func (e *expedition) run(moves []move) {
	e.chooseCaller()
	for _, move := range moves {
		e.move = move.name
		if reason := e.camp.untried; reason != "" {
			e.log("untried: %s", reason)
		} else {
			move.make(e)
		}
	}
}

// chooseCaller hands the argument to Root if it needs more rights or a newer release than the type does.
func (e *expedition) chooseCaller() {
	if usable := e.moveCamp(); !usable && e.caller == Usual {
		e.caller = Root
		e.moveCamp()
	}
}

// moveCamp pitches a new camp, and reports whether a create there takes both of the argument's values.
func (e *expedition) moveCamp() (usable bool) {
	// What goes wrong here is for the move `create` to find.
	defer func(move string) { e.move = move }(e.move)
	e.move, e.camp = "", e.pitchCamp()
	if e.camp.untried != "" {
		return false
	}
	usable = e.newTrial().breakIn(e.camp.a, e.camp.b) || e.camp.tentative
	if e.camp.spoilt {
		e.camp = e.pitchCamp()
	}
	return usable
}

func (e *expedition) newTrial() *trial {
	return &trial{expedition: e, camp: e.camp, secrets: map[string]secrecy{}}
}

// try runs a part of the move on a clean camp, and destroys what that leaves.
func (e *expedition) try(part func(*trial)) {
	if e.camp.spoilt {
		e.moveCamp()
	}
	r := e.newTrial()
	part(r)
	r.clear()
}

func (e *expedition) log(format string, args ...any) {
	e.t.Logf("%s: %s", e.move, fmt.Sprintf(format, args...))
}

// find keeps the first finding of each check in a trial.
func (e *expedition) find(check Check, format string, args ...any) {
	if e.move == "" {
		return
	}
	finding := Finding{Trial{e.argument, e.move}, check, fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Trial == finding.Trial && f.Check == check }) {
		e.findings = append(e.findings, finding)
	}
}

func (e *expedition) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}
