package explorer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// reference is what some applies leave on the server, if nothing disturbs them.
type reference struct {
	census.Footprint
	state cty.Value
	// sent holds the values of the last apply's parameters.
	sent string
	// chosen names the fields in which two such runs differ.
	chosen []string
}

func sentBy(s step) string {
	var sent strings.Builder
	for _, call := range s.changes() {
		fmt.Fprintln(&sent, call.Arguments())
	}
	return sent.String()
}

func (r *trial) keyOf(recipe []driver.Config) (key string) {
	for _, config := range recipe {
		key += r.schema.Value(config).GoString()
	}
	return key
}

// replay destroys the trial's object, and applies the configurations in turn. It returns nil if that fails.
func (r *trial) replay(recipe ...driver.Config) *reference {
	if !r.clear() {
		return nil
	}
	defer r.clear()
	var last step
	for _, config := range recipe {
		if last = r.apply(config); last.failed() {
			r.log("a fresh create fails: %s", last.problem())
			return nil
		}
	}
	return r.remember(last, recipe)
}

// remember takes the trial's object for the reference of the configurations that made it.
func (r *trial) remember(last step, recipe []driver.Config) *reference {
	made := &reference{Footprint: r.footprint(), state: r.resource.State(), sent: sentBy(last)}
	r.references[r.keyOf(recipe)] = made
	return made
}

func (r *trial) canCreate(config driver.Config) bool {
	return r.references[r.keyOf([]driver.Config{config})] != nil || r.replay(config) != nil
}

// result is what a move left.
type result struct {
	census.Footprint
	// leftAlone holds the values of the arguments that no configuration had, and that the move did not change.
	leftAlone map[string]cty.Value
}

// compare describes how a result differs from what the configurations give. The reference is nil if they cannot be applied.
//
// An earlier reference can acquit a result, but not convict it: the parents may have changed since.
func (r *trial) compare(ours result, recipe ...driver.Config) (difference string, theirs *reference) {
	if theirs = r.references[r.keyOf(recipe)]; theirs != nil && theirs.differenceFrom(ours) == "" {
		return "", theirs
	}
	first := r.replay(recipe...)
	if first == nil || first.differenceFrom(ours) == "" {
		return "", first
	}
	if theirs = r.replay(recipe...); theirs == nil {
		return "", nil
	}
	theirs.chosen = census.Differing(first.Fields, theirs.Fields)
	return theirs.differenceFrom(ours), theirs
}

func (ref *reference) differenceFrom(ours result) string {
	var described []string
	differing := census.Differing(ours.Fields, ref.Fields)
	for _, field := range differing {
		if !slices.Contains(ref.chosen, field) && !ref.followsHistory(ours, field) {
			described = append(described, fmt.Sprintf("%s is %v, not %v", census.Spoken(field), ours.Fields[field], ref.Fields[field]))
		}
	}
	excused := func(field string) bool { return slices.Contains(differing, field) }
	if described == nil && !slices.Equal(ours.Rows(excused), ref.Rows(excused)) {
		return "the same values are spread otherwise over the objects"
	}
	return strings.Join(described, "; ")
}

// followsHistory reports a field that holds an argument which was never configured, such as a description that began as the first name.
func (ref *reference) followsHistory(ours result, field string) bool {
	surplus := slices.DeleteFunc(slices.Clone(ours.Fields[field]), func(value string) bool { return slices.Contains(ref.Fields[field], value) })
	for name, value := range ours.leftAlone {
		if !value.RawEquals(ref.state.GetAttr(name)) && len(slices.Compact(slices.Clone(surplus))) == 1 && strings.EqualFold(surplus[0], driver.Text(value)) {
			return true
		}
	}
	return false
}
