package explorer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/kit/args"
)

// edit is a change of configuration for an object that exists.
type edit struct {
	from, to driver.Config
	// force is the CLI's -replace.
	force bool
	// doubtful is set if a fresh create may refuse the new configuration, for reasons that a provider cannot foresee.
	doubtful bool
}

// judge applies an edit. A plan may refuse any; one that passes must work, and leave what a fresh create would.
func (r *trial) judge(e edit) step {
	untold := r.untold
	s := r.carryOut(r.t.Context(), r.plan(e.to, e.force))
	switch {
	case s.plan.Failed():
		r.log("the plan refuses it: %s", s.problem())
	case s.failed():
		r.checkLost(s, e.from, !e.doubtful)
		if r.log("the apply fails: %s", s.problem()); r.canCreate(e.to) {
			r.find(Failed, "%s", s.problem())
		}
	default:
		r.log("planned to %s", s.plan.Action)
		r.checkSettled(e.to)
		r.purgeDetached(s)
		r.checkLikeFresh(s, e, r.staying(s, e, untold))
	}
	return s
}

// purgeDetached deletes the volumes that a step has taken from an instance. They are kept for their data, which a fresh create does not have.
func (r *trial) purgeDetached(s step) {
	for key, volume := range r.now().Without(r.origin) {
		wasAttached := s.before.Has(volume) && s.before[key].Field("virtualmachineid") != ""
		if volume.Name == "volume" && wasAttached && volume.Field("virtualmachineid") == "" && volume.ID != r.own(r.resource.State()).ID {
			r.taker.Purge(census.Census{key: volume}, r.origin)
			r.latest = nil
		}
	}
}

// checkLikeFresh compares the server with a fresh create, in which the arguments that may stay have either value.
func (r *trial) checkLikeFresh(s step, e edit, staying []string) {
	ours := result{Footprint: r.footprint(), leftAlone: map[string]cty.Value{}}
	for _, name := range r.schema.Arguments() {
		if value := r.resource.State().GetAttr(name); s.plan.Keeps() && !e.from.Has(name) && !e.to.Has(name) && value.RawEquals(s.plan.Before.GetAttr(name)) {
			ours.leftAlone[name] = value
		}
	}
	for choice := 1<<len(staying) - 1; choice > 0; choice-- {
		kept := e.to
		for i, name := range staying {
			if choice&(1<<i) != 0 {
				kept = kept.Setting(name, e.from.At(name))
			}
		}
		if difference, theirs := r.compare(ours, kept); theirs != nil && difference == "" {
			return
		}
	}
	switch difference, theirs := r.compare(ours, e.to); {
	case theirs == nil:
		r.log("there is nothing to compare it with")
	case difference != "":
		r.find(Differs, "after a plan to %s, %s", s.plan.Action, difference)
	case s.plan.Keeps():
		r.checkSent(s, e, staying, theirs)
	}
}

// checkSent is for the values that no list shows.
func (r *trial) checkSent(s step, e edit, staying []string, fresh *reference) {
	earlier, sent := r.schema.Texts(r.schema.Value(e.from)), sentBy(s)
	for _, text := range r.schema.Texts(r.schema.Value(e.to)) {
		unseen := text.Secret() || r.factsOf(text.Attribute).Unreported
		edited := !slices.ContainsFunc(earlier, func(old driver.Written) bool { return old.Value == text.Value })
		if unseen && edited && !slices.Contains(staying, text.Attribute) && shows(fresh.sent, text.Value) && !shows(sent, text.Value) {
			r.find(Unsent, "a plan to %s did not send %s", s.plan.Action, text.Attribute)
		}
	}
}

// staying names the edited arguments for which the rules let the server keep its value.
func (r *trial) staying(s step, e edit, untold bool) (names []string) {
	if !s.plan.Keeps() {
		return nil
	}
	for _, name := range r.schema.Edited(e.from, e.to) {
		facts, removed := r.factsOf(name), e.to.At(name).IsNull()
		warned := slices.ContainsFunc(s.plan.Warnings, func(warning string) bool { return strings.Contains(warning, secretOf(name)) })
		switch {
		case facts.Edit == args.Local, (facts.Edit == args.Fixed || facts.Edit == args.FixedParent) && warned:
		// No plan can see an edit of a write-only value that has no version.
		case facts.Edit == args.Fixed && strings.HasSuffix(name, args.WriteOnlySuffix):
		case removed && (facts.Omitted == args.ServerChooses || slices.Contains(places, name)):
		// A provider learns what is configured only from an apply, and an import that matches needs none.
		case removed && untold:
		default:
			continue
		}
		names = append(names, name)
	}
	return names
}

// places say where an object is. Like an address, that has no default to go back to.
var places = []string{"zone", "project", "project_id", "account", "account_name", "domain_id"}

// secretOf returns the argument of which a name is the write-only form or the version, or else the name.
func secretOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, args.VersionSuffix), args.WriteOnlySuffix)
}

// factsOf takes a block's facts for an argument in it. There, the server chooses what is computed.
func (r *trial) factsOf(name string) args.Facts {
	block, inner, nested := strings.Cut(name, ".")
	if facts, stated := r.subject.Facts[name]; stated {
		return facts
	}
	if !nested {
		return r.subject.Facts[secretOf(name)]
	}
	facts := r.subject.Facts[block]
	if r.schema[block].Nested[inner].Computed {
		facts.Omitted = args.ServerChooses
	}
	return facts
}
