package contract

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Site is the cloud, the caller and the project of one trial. It has none of
// the simulator's controls, so that a contract runs on a live cloud too.
type Site struct {
	Inventory
	// Project and ProjectID are empty outside a project.
	Project, ProjectID string

	cloud   *acctest.Cloud
	t       *testing.T
	prefix  string
	parents int
}

func newSite(t *testing.T, agreed terms, inProject bool) *Site {
	s := &Site{Inventory: inventory(), t: t, prefix: "t" + strings.ToLower(rand.Text()[:8]) + "-"}
	if acctest.Live() {
		s.cloud = acctest.New(t)
	} else if s.cloud = acctest.Simulated(t, simulator.Options{Version: agreed.release}); agreed.has(OrdinaryUser) {
		s.cloud.As(simulator.User)
	}
	s.cloud.ServeInProcess()
	if inProject {
		s.Project, s.ProjectID = s.project, s.IDOf("listProjects", s.project, "listall", "true")
	}
	return s
}

// Name returns a name that no other trial uses.
func (s *Site) Name(word string) string { return s.prefix + word }

// InProject is the argument that puts a resource without a parent in the site's project.
func (s *Site) InProject() string {
	if s.Project == "" {
		return ""
	}
	return Args("project", s.Project)
}

// Scoped adds the site's project to a command's parameters.
func (s *Site) Scoped(params ...string) []string {
	if s.ProjectID == "" {
		return params
	}
	return slices.Concat(params, []string{"projectid", s.ProjectID})
}

// Do runs a command behind the provider's back, and waits for it. params are name, value pairs.
func (s *Site) Do(command string, params ...string) json.RawMessage {
	s.t.Helper()
	return s.cloud.Do(command, params...)
}

// IDOf returns the ID of the one object that a list command finds by name.
func (s *Site) IDOf(command, name string, params ...string) string {
	s.t.Helper()
	return s.cloud.IDOf(command, name, params...)
}

// Equal fails the test unless the values are equal. Nil and empty are.
func Equal[T any](s *Site, what string, got, want T) {
	s.t.Helper()
	acctest.Equal(s.cloud, what, got, want)
}

// Args writes name, value pairs as arguments. The CLI converts the text to a number or a bool where one is due.
func Args(pairs ...string) string {
	var lines strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		fmt.Fprintf(&lines, "%s = %q\n", pair[0], pair[1])
	}
	return lines.String()
}
