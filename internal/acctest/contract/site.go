package contract

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Site is the cloud, the caller and the project of one trial. It has none of
// the simulator's controls, so that a contract runs on a live cloud too.
type Site struct {
	// Contracts take such names from here alone.
	live.Inventory
	// Project and ProjectID are empty outside a project.
	Project, ProjectID string

	cloud   *acctest.Cloud
	role    simulator.Role
	t       *testing.T
	prefix  string
	parents int
	// forgiving is set if the removal of a parent may fail.
	forgiving bool
	// subnets holds the first three bytes of the networks, by ID.
	subnets map[string]string
}

// newSite takes only the role from the cell on a live cloud, which otherwise is what it is.
func newSite(t *testing.T, agreed terms, at cell, inProject func(*Site) bool) *Site {
	s := &Site{t: t, prefix: live.NewPrefix(), subnets: map[string]string{}}
	if acctest.Live() {
		s.Inventory = live.InventoryIn(os.Getenv)
		s.cloud = acctest.Guest(t, at.role, agreed.since)
		if s.role = s.cloud.Role(); !slices.Contains(agreed.roles(), s.role) {
			t.Skipf("is not for the role %s", s.role)
		}
	} else {
		s.Inventory, s.role = simulatedInventory(at.hypervisor), at.role
		s.cloud = acctest.Simulator(t, simulator.Options{
			Version: at.release, Hypervisor: at.hypervisor, Settings: simulator.On(simulator.UsersMayExpunge, simulator.Backups, simulator.Quota),
		}).As(at.role)
	}
	if inProject(s) {
		s.Project = s.cloud.ProjectOr(s.Inventory.Project)
		s.ProjectID = s.IDOf("listProjects", s.Project, "listall", "true")
	}
	return s
}

// AtLeast compares the server's version with a release.
func (s *Site) AtLeast(release string) bool { return s.cloud.AtLeast(release) }

// RootAdmin reports whether the caller is a root administrator.
func (s *Site) RootAdmin() bool { return s.role == simulator.Admin }

// Name returns a name that no other trial uses, and that the sweeper knows. Whatever
// does not go with its parent must have one from here or from ParentName.
func (s *Site) Name(word string) string { return s.prefix + "it-" + word }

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

// Offered returns the ID of something that not every cloud has, and skips the trial on a live cloud without it.
func (s *Site) Offered(command, name string) string {
	s.t.Helper()
	return s.cloud.Offered(command, name)
}

// Serves reports whether the caller may send a command, which some plugin may bring.
func (s *Site) Serves(command string) bool {
	_, err := s.cloud.TryAs(s.role, "listApis", "name", command)
	return err == nil
}

// Await polls until the server has reached a state.
func (s *Site) Await(what string, reached func() bool) {
	s.t.Helper()
	s.cloud.Await(what, reached)
}

// SkipUnless skips the trial on a live cloud that lacks something. The simulator must have it.
func (s *Site) SkipUnless(has bool, what string) {
	s.t.Helper()
	if !has && acctest.Live() {
		s.t.Skip("needs " + what)
	}
	Equal(s, "the simulator has "+what, has, true)
}

// Number is from 1000 to 999999, and marks an object that has no name as this trial's.
func (s *Site) Number() int { return 1000 + int(crc32.ChecksumIEEE([]byte(s.prefix))%999000) }

// Account returns the caller's account.
func (s *Site) Account() cloudstack.Account { return One[cloudstack.Account](s, "listAccounts") }

// ByProjectID is InProject for the types that take project_id.
func (s *Site) ByProjectID() string {
	if s.ProjectID == "" {
		return ""
	}
	return Args("project_id", s.ProjectID)
}

// ByAccount names the caller as the owner, which 0.6.0 needs for some types.
func (s *Site) ByAccount(argument string) string {
	account := s.Account()
	return Args(argument, account.Name, "domain_id", account.Domainid)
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
