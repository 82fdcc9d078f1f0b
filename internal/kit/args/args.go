// Package args holds what a type states about each of its arguments, and the planning that follows from it.
package args

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// Edit is what a change of an argument does to an object that exists.
type Edit int

const (
	// InPlace is sent by the type's Update.
	InPlace Edit = iota + 1
	// Replaces makes the object anew.
	Replaces
	// Fixed counts only at creation, and is not worth the object: the plan keeps the prior value, and warns.
	Fixed
	// FixedParent is Fixed for a parent's ID, except that a new parent replaces the object. 0.6.0 took
	// such an edit without effect, so configurations may hold one.
	FixedParent
	// Decided is left to the type's Plan, as for a name that may mean the same object. Its description says what happens.
	Decided
	// Local steers the provider, and is no property of the object.
	Local
)

// Omitted is what an object holds for an optional, computed argument that the configuration lacks.
type Omitted int

const (
	// ServerChooses is for an address, a name or the like, which stays when the argument is removed.
	ServerChooses Omitted = iota + 1
	// Planned is left to the type's Plan, which can ask whether the argument was removed.
	Planned
)

// Facts describe one argument. Whether it is secret is in the schema, as Sensitive.
type Facts struct {
	Edit Edit

	// An optional, computed argument needs one of these three, unless a plan modifier gives its default.
	Omitted Omitted
	// Default is what a create without the argument gives. Removing the argument goes back to it.
	// One that was never configured leaves the server's value alone, as in 0.6.0.
	Default attr.Value
	// DefaultFrom is Default where that is the value of another argument.
	DefaultFrom string
	// Irreversible is set if no update takes the argument back to its default, though Edit is not Replaces. Its removal is then a plan error.
	Irreversible bool

	// Unreported is set if no reply holds the value, so that an import cannot learn it.
	Unreported bool
	// Unapplied is set if 0.6.0 recorded edits that it never sent, of an argument that Replaces and cannot drift.
	// Such a value is a warning for as long as the configuration keeps it, and only a later edit replaces the object.
	Unapplied bool
	// WriteOnly adds <name>_wo, and <name>_wo_version unless the argument is Fixed. The model needs a field for each.
	WriteOnly bool
	// Needed demands either form of a WriteOnly argument, of a new object only: generated configuration has no secrets.
	Needed bool
	// Since is the first release that knows the argument, if that is later than 4.18.
	Since string
}

// Table holds the facts by argument, a nested one being parent.child.
type Table map[string]Facts

// All gives several arguments the same facts.
func All(facts Facts, names ...string) Table {
	table := Table{}
	for _, name := range names {
		table[name] = facts
	}
	return table
}

// Join merges tables. A later entry takes the place of an earlier one.
func Join(tables ...Table) Table {
	joined := Table{}
	for _, table := range tables {
		maps.Copy(joined, table)
	}
	return joined
}

// names keeps the order of diagnostics the same from run to run.
func (t Table) names() []string { return slices.Sorted(maps.Keys(t)) }

// The suffixes of a WriteOnly argument's two companions.
const (
	WriteOnlySuffix = "_wo"
	VersionSuffix   = "_wo_version"
)

func (f Facts) hasDefault() bool { return f.Default != nil || f.DefaultFrom != "" }
