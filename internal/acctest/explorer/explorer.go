// Package explorer makes every move that a user can make with a resource, and holds the server to the provider's rules after each.
//
// The moves come from the type's schema and from two samples of each argument. What counts is what the server
// lists afterwards, never what state says.
package explorer

import (
	"slices"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/kit/args"
)

// Subject is a resource type to explore.
type Subject struct {
	Type      string
	Arguments []Argument
	Facts     args.Table
	// Imports is set if the object's ID imports it.
	Imports bool
	// Open makes a new site, with the object's parents. It may be called several times in one test.
	Open func(*testing.T, Caller) Site
}

// Argument is the name of an argument, of a block, or `block.argument`.
type Argument struct {
	Name string
	// Caller is who tries it first.
	Caller Caller
}

// Caller is who applies the configuration.
type Caller int

const (
	// Usual has the fewest rights that the type needs.
	Usual Caller = iota
	// Root is a root administrator on the newest release, who takes over if Usual cannot use a sample.
	Root
	// Steward is Root outside projects, who acts for other accounts.
	Steward
)

// Site is a cloud with a Front, and the configurations that fit it.
type Site struct {
	Cloud     *acctest.Cloud
	Inventory live.Inventory
	// Prefix starts the names of the site's objects.
	Prefix string
	// Marks tell the site's objects from those of strangers on a live cloud. Without any, all objects count.
	Marks []string
	// Config and Edit are bodies of the resource's block. Edit may be empty.
	Config, Edit string
	// Sample returns the same each time, and may make objects at its first call.
	Sample func(argument string) Sample
	// Wrap, if set, stands between the explorer and the provider.
	Wrap func(tfprotov6.ProviderServer) tfprotov6.ProviderServer
}

// Sample is two values of an argument in HCL, and what must stand beside them.
type Sample struct {
	A, B, With string
	// Untried says why there are no values.
	Untried string
	// Tentative values are not written for the type, so a create may refuse them.
	Tentative bool
}

// Whole stands in an argument's place for the moves with the whole object.
const Whole = "whole"

// Trial is one move with one argument.
type Trial struct{ Argument, Move string }

func (t Trial) String() string { return t.Argument + "/" + t.Move }

// Trials returns all that can be tried with a subject.
func (s Subject) Trials() (trials []Trial) {
	for _, argument := range s.subtests() {
		for _, move := range s.movesWith(argument.Name) {
			trials = append(trials, Trial{argument.Name, move.name})
		}
	}
	return trials
}

func (s Subject) subtests() []Argument { return append([]Argument{{Name: Whole}}, s.Arguments...) }

// Explore makes the trials, in a subtest for each argument. It fails the test only if it cannot do its work.
func Explore(t *testing.T, subject Subject, trials []Trial) (findings []Finding) {
	t.Helper()
	schema, err := driver.SchemaOf(subject.Type)
	if err != nil {
		t.Fatal(err)
	}
	var reporting sync.Mutex
	t.Run("explore", func(t *testing.T) {
		for _, argument := range subject.subtests() {
			moves := slices.DeleteFunc(subject.movesWith(argument.Name), func(m move) bool { return !slices.Contains(trials, Trial{argument.Name, m.name}) })
			if len(moves) == 0 {
				continue
			}
			t.Run(argument.Name, func(t *testing.T) {
				if !acctest.Live() {
					t.Parallel()
				}
				e := &expedition{t: t, subject: subject, schema: schema, argument: argument.Name, caller: argument.Caller}
				e.run(moves)
				reporting.Lock()
				defer reporting.Unlock()
				findings = append(findings, e.findings...)
			})
		}
	})
	return findings
}
