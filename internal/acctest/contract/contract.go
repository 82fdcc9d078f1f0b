// Package contract is the life cycle that every native resource must pass.
//
// A type describes itself in a Spec, which holds facts and no steps, and reaches the server only
// through a Site. So a new way to run all types needs no change to any of them.
package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/datasources/lookup"
)

// Spec describes one resource, whose object on the server is a T.
type Spec[T any] struct {
	// Find returns the objects that the resource may have made, by the resource's ID. It goes by the
	// site's names or by a parent, so that it finds an object made twice and none of a stranger's.
	Find func() map[string]T
	// Facts picks what the stages expect of the server.
	Facts func(held T) []string
	// Check compares state with the server after each apply. It may be nil.
	Check func(held T, state acctest.Object)

	// Config holds the arguments that all stages share.
	Config       string
	Create, Edit Stage
	// Legacy is what 0.6.0 applies, if it cannot apply Create.
	Legacy Stage
	// Samples holds two values of each argument, for the explorer.
	Samples Samples

	// Drift changes the edited object elsewhere, and Mend is what the next plan does about it.
	Drift func(held T)
	Mend  Action
	// Delete deletes the object elsewhere.
	Delete func(held T)

	// ImportPrefix goes before the slash in the long form of an import's ID. It defaults to the project.
	ImportPrefix string
	// Unreported attributes are those that an import cannot learn. Respelt ones it
	// learns in the server's spelling, which must still plan no change.
	Unreported, Respelt []string
}

// Stage is a configuration and its outcome.
type Stage struct {
	Config string
	// Plans is how an edit is made.
	Plans Action
	// Facts is what Spec.Facts must return.
	Facts []string
	// State holds attributes that state must have, such as defaults.
	State map[string]string
	// Alike is another spelling of Config, which must plan no change.
	Alike string
}

// Action is what a plan does to the resource.
type Action int

// The actions.
const (
	Update Action = iota
	Replace
	Create
)

func (a Action) summary() string {
	return [...]string{
		Update: "0 added, 1 changed, 0 destroyed", Replace: "1 added, 0 changed, 1 destroyed", Create: "1 added, 0 changed, 0 destroyed",
	}[a]
}

// Part is a part of the contract that a type may be unable to have.
type Part string

// The parts. TakeOver applies only to the types that 0.6.0 has. Only a type's second contract may be without Exploration.
const (
	Edit              Part = "edit"
	Drift             Part = "drift"
	Deletion          Part = "deletion elsewhere"
	Import            Part = "import"
	TakeOver          Part = "take-over"
	TakeOverInProject Part = "project in the take-over"
	Project           Part = "project"
	OrdinaryUser      Part = "ordinary user"
	DomainAdmin       Part = "domain administrator"
	SecondWriter      Part = "second writer"
	Exploration       Part = "exploration"
)

type terms struct {
	without            map[Part]string
	release, since     string
	byHypervisor       bool
	legacyNeedsRoot    bool
	lostInProjectsFrom string
	takenOverFrom      string
}

func (t terms) has(part Part) bool {
	_, omitted := t.without[part]
	return !omitted
}

// share lets a test run beside others, unless it changes what all of a live cloud shares.
func (t terms) share(test *testing.T) {
	if !acctest.Live() || t.has(OrdinaryUser) {
		test.Parallel()
	}
}

func (t terms) runsInProject(*Site) bool { return t.has(Project) }

func (t terms) takesOverInProject(s *Site) bool {
	return t.has(Project) && t.has(TakeOverInProject) && (t.lostInProjectsFrom == "" || !s.AtLeast(t.lostInProjectsFrom))
}

// Option changes the terms of a contract.
type Option func(*terms)

// Without leaves a part out, for a reason.
func Without(part Part, reason string) Option {
	return func(t *terms) { t.without[part] = reason }
}

// ForRootAdmins is for a type that is in no project, and that only root administrators manage.
func ForRootAdmins() Option {
	return func(t *terms) {
		for _, part := range []Part{Project, OrdinaryUser, DomainAdmin} {
			t.without[part] = "only root administrators manage it"
		}
	}
}

// OnRelease has the simulator play another release than its default, outside the matrix.
func OnRelease(version string) Option {
	return func(t *terms) { t.release = version }
}

// Since names the first release that has the type, where that is later than 4.18.
func Since(version string) Option {
	return func(t *terms) { t.since = version }
}

// OnEachHypervisor has the matrix run the type on KVM, XenServer and VMware.
func OnEachHypervisor() Option {
	return func(t *terms) { t.byHypervisor = true }
}

// TakenOverByRootAdmin is for a type of which 0.6.0 has only a form that needs that role.
func TakenOverByRootAdmin() Option {
	return func(t *terms) { t.legacyNeedsRoot = true }
}

// LostInProjectsFrom names the release from which 0.6.0 no longer finds the type in a project.
func LostInProjectsFrom(version string) Option {
	return func(t *terms) { t.lostInProjectsFrom = version }
}

// TakenOverFrom names the first release that knows all the parameters that 0.6.0 sends. A real server ignores the others, and the simulator refuses them.
func TakenOverFrom(version string) Option {
	return func(t *terms) { t.takenOverFrom = version }
}

func agree(t *testing.T, options []Option) terms {
	t.Helper()
	agreed := terms{without: map[Part]string{}}
	for _, option := range options {
		option(&agreed)
	}
	for part, reason := range agreed.without {
		if strings.TrimSpace(reason) == "" {
			t.Fatalf("%s is left out without a reason", part)
		}
		t.Logf("no %s: %s", part, reason)
	}
	return agreed
}

// Run holds a type to the contract. describe is called once for each site, and makes the parents there.
//
// Call it from a test named Test…Contract in the type's domain, with the type as a literal:
// that is how the check for types without a contract finds it.
func Run[T any](t *testing.T, resourceType string, describe func(*Site) Spec[T], options ...Option) {
	t.Helper()
	agreed := agree(t, options)
	start := func(t *testing.T, at cell, inProject func(*Site) bool) *trial[T] {
		if !acctest.Live() {
			t.Parallel()
		}
		site := newSite(t, agreed, at, inProject)
		site.cloud.ServeInProcess(resourceType, lookup.Plural(resourceType))
		spec := describe(site)
		if gaps := spec.gaps(agreed); len(gaps) > 0 {
			t.Fatalf("the contract of %s is incomplete: %s", resourceType, strings.Join(gaps, "; "))
		}
		return &trial[T]{t: t, site: site, spec: spec, terms: agreed, resourceType: resourceType, w: site.cloud.Workspace()}
	}
	lifeCycle := func(name string, at cell) {
		t.Run(name, func(t *testing.T) { start(t, at, agreed.runsInProject).lifeCycle() })
	}
	takeOver := func(name string, at cell) {
		if agreed.legacyNeedsRoot {
			at.role = simulator.Admin
		}
		if old := legacySchema(t, resourceType); old != nil && agreed.has(TakeOver) {
			t.Run(name, func(t *testing.T) { start(t, at, agreed.takesOverInProject).takeOver(old) })
		}
	}
	agreed.share(t)
	usual := agreed.usual()
	lifeCycle("life cycle", usual)
	takeOver("take-over", usual)
	if agreed.has(Exploration) && (explorer.Thorough() || !acctest.Live()) {
		explore(t, resourceType, agreed, describe)
	}
	if acctest.Live() {
		return
	}
	if long := acctest.LongSweep(); long || resourceType == alwaysSwept {
		t.Run("sweep", func(t *testing.T) { start(t, usual, agreed.runsInProject).sweep(long) })
	}
	if !wholeMatrix() {
		if resourceType == cornerType {
			lifeCycle("matrix/"+corner.String(), corner)
		}
		return
	}
	for _, at := range agreed.matrix() {
		lifeCycle("matrix/"+at.String(), at)
	}
	// A take-over is mostly 0.6.0 at work, so it runs once on each release.
	for _, release := range []string{cmp.Or(agreed.takenOverFrom, agreed.since, oldest), newest} {
		takeOver("matrix/"+release+"/take-over", cell{release, usual.role, usual.hypervisor})
	}
}

// gaps names what would let a step pass without proving anything, or be skipped in silence.
func (s Spec[T]) gaps(agreed terms) (gaps []string) {
	if s.Find == nil || s.Facts == nil || len(s.Create.Facts) == 0 {
		gaps = append(gaps, "it needs Find, Facts and Create.Facts")
	}
	for part, given := range map[Part]bool{Edit: s.Edit.Config != "", Drift: s.Drift != nil, Deletion: s.Delete != nil} {
		if given != agreed.has(part) {
			gaps = append(gaps, fmt.Sprintf("%s must be either described or left out with Without", part))
		}
	}
	if s.Edit.Config != "" && slices.Equal(s.Edit.Facts, s.Create.Facts) {
		gaps = append(gaps, "the edit changes none of the facts")
	}
	return gaps
}
