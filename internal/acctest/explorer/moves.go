package explorer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// move is something that a user does.
type move struct {
	name string
	make func(*expedition)
}

// once is a move that needs one object.
func once(part func(*trial)) func(*expedition) { return func(e *expedition) { e.try(part) } }

// beginning makes the object with which a move starts, and reports whether it could.
type beginning func(*trial, driver.Config) bool

func (s Subject) movesWith(argument string) []move {
	made, imported := (*trial).begin, (*trial).beginByImport
	moves := []move{
		{"create", create}, {"set", set(made)}, {"change", change(made)}, {"remove", remove(made)},
		{"pair", once((*trial).editTwo)}, {"mistype", once((*trial).mistype)}, {"spoil", once((*trial).spoil)},
		{"import-set", set(imported)}, {"import-change", change(imported)}, {"import-remove", remove(imported)},
		{"interrupt", disturb(updating, interrupt)}, {"timeout", disturb(updating, timeOut)},
	}
	if argument == Whole {
		moves = []move{
			{"create", create}, {"change", change(made)}, {"replace", replace(made)}, {"taint", taint(made)},
			{"import-change", change(imported)}, {"import-replace", replace(imported)}, {"import-taint", taint(imported)},
			{"inhabit-change", inhabit(updating)}, {"inhabit-replace", inhabit(replacing)}, {"inhabit-destroy", inhabit(destroying)},
			{"interrupt-create", disturb(creating, interrupt)}, {"interrupt-change", disturb(updating, interrupt)},
			{"interrupt-replace", disturb(replacing, interrupt)}, {"interrupt-destroy", disturb(destroying, interrupt)},
			{"timeout-create", disturb(creating, timeOut)}, {"timeout-change", disturb(updating, timeOut)}, {"timeout-destroy", disturb(destroying, timeOut)},
		}
	}
	// The block steers only the provider, and every timeout move uses it.
	if argument == "timeouts" {
		moves = []move{{"set", set(made)}, {"remove", remove(made)}}
	}
	if argument == "account" || argument == "account_name" {
		moves = append(moves, move{"import-replace", once((*trial).replaceForTenant)})
	}
	return slices.DeleteFunc(moves, func(m move) bool { return !s.Imports && strings.HasPrefix(m.name, "import") })
}

// create holds each sample to its promise: a fresh create succeeds with it.
func create(e *expedition) {
	for i := range 2 {
		e.try(func(r *trial) {
			config := []driver.Config{r.a, r.b}[i]
			if config == nil {
				return
			}
			if made := r.apply(config); made.failed() {
				if !r.tentative {
					r.find(Failed, "the create: %s", made.problem())
				}
				return
			}
			r.checkSettled(config)
			if destroyed := r.apply(nil); destroyed.failed() {
				r.find(Failed, "the destroy: %s", destroyed.problem())
			}
		})
	}
}

// withEither goes on to the second value if the first one asks nothing of the server, since that may be the default.
func withEither(part func(r *trial, with driver.Config) step) func(*expedition) {
	return func(e *expedition) {
		var first step
		e.try(func(r *trial) { first = part(r, r.a) })
		if first.plan.Keeps() && len(first.changes()) == 0 && e.schema[e.argument].Nested == nil {
			e.try(func(r *trial) { part(r, r.b) })
		}
	}
}

func set(begin beginning) func(*expedition) {
	return withEither(func(r *trial, with driver.Config) (s step) {
		if without := r.without(); begin(r, without) {
			s = r.judge(edit{from: without, to: with, doubtful: r.tentative})
		}
		return s
	})
}

func change(begin beginning) func(*expedition) {
	return once(func(r *trial) {
		if r.b != nil && begin(r, r.a) {
			r.judge(edit{from: r.a, to: r.b, doubtful: r.tentative})
		}
	})
}

func remove(begin beginning) func(*expedition) {
	return withEither(func(r *trial, with driver.Config) (s step) {
		without := r.without()
		if without == nil || !begin(r, with) {
			return s
		}
		s = r.judge(edit{from: with, to: without})
		// In place of a write-only form stands the plain one, and the like. That is no mere removal.
		onlyRemoves := !slices.ContainsFunc(r.schema.Edited(with, without), func(name string) bool { return !without.At(name).IsNull() })
		if !s.plan.Failed() && s.plan.Action == driver.Replace && onlyRemoves {
			r.find(Replaced, "the removal replaces the object")
		}
		return s
	})
}

func replace(begin beginning) func(*expedition) {
	return once(func(r *trial) {
		if begin(r, r.a) {
			r.judge(edit{from: r.a, to: r.a, force: true})
		}
	})
}

func taint(begin beginning) func(*expedition) {
	return once(func(r *trial) {
		if begin(r, r.a) {
			r.resource.Taint()
			r.judge(edit{from: r.a, to: r.a})
		}
	})
}

// editTwo changes the argument together with the next one that can stand beside it.
func (r *trial) editTwo() {
	if !r.canCreate(r.a) || !r.canCreate(r.b) {
		return
	}
	all := r.subject.Arguments
	at := slices.IndexFunc(all, func(a Argument) bool { return a.Name == r.argument })
	for _, other := range slices.Concat(all[at+1:], all[:at]) {
		if other.Caller != Usual || other.Name == "timeouts" || secretOf(other.Name) == secretOf(r.argument) {
			continue
		}
		from, to := r.vary(r.Site, r.a, other.Name), r.vary(r.Site, r.b, other.Name)
		// The other sample may have made parents.
		r.latest = nil
		r.origin = r.now()
		// The other sample may also override this one.
		if from.untried != "" || !from.a.At(r.argument).RawEquals(r.a.At(r.argument)) || !to.b.At(r.argument).RawEquals(r.b.At(r.argument)) {
			continue
		}
		if r.plan(from.a, false).Failed() {
			continue
		}
		if r.log("with %s", other.Name); r.breakIn(from.a, to.b) && !r.spoilt && r.begin(from.a) {
			r.judge(edit{from: from.a, to: to.b})
			return
		}
		if r.spoilt {
			return
		}
	}
}

// beginByImport makes the object, drops it from state, imports it, and applies the same configuration.
func (r *trial) beginByImport(config driver.Config) bool {
	return r.begin(config) && r.importAs(config)
}

func (r *trial) importAs(config driver.Config) bool {
	made := *r.resource
	r.resource.Forget()
	outcome := r.resource.Import(r.t.Context(), made.State().GetAttr("id").AsString())
	r.untold = true
	r.inspect("the import", outcome, r.resource.State())
	first := step{outcome: outcome}
	if !outcome.Failed() {
		first.plan = r.plan(config, false)
	}
	if !first.failed() && first.plan.Keeps() {
		first = r.carryOut(r.t.Context(), first.plan)
	}
	switch {
	case first.failed():
		r.find(Failed, "the import: %s", first.problem())
	case !first.plan.Keeps():
		r.find(Replaced, "the first plan after the import is to %s %v", first.plan.Action, first.plan.Changed())
	default:
		return true
	}
	*r.resource = made
	return false
}

// replaceForTenant imports a tenant's object under a configuration that names no owner. Its replacement must be the tenant's too.
func (r *trial) replaceForTenant() {
	unowned := r.a.Setting(r.argument, cty.NilVal).Setting("domain_id", cty.NilVal)
	if r.caller != Steward || !r.begin(r.a) || !r.importAs(unowned) {
		return
	}
	s := r.carryOut(r.t.Context(), r.plan(unowned, true))
	if s.failed() {
		r.checkLost(s, unowned, true)
	} else if difference, _ := r.compare(result{Footprint: r.footprint()}, r.a); difference != "" {
		r.find(Differs, "%s", difference)
	}
}
