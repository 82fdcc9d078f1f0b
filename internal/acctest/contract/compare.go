package contract

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// recordVariable has a live run write the server's facts, instead of checking them.
const recordVariable = "CLOUDSTACK_TEST_RECORD"

// recordedReleases are those of the real servers whose facts the simulator is held to.
var recordedReleases = []string{"4.18.2.5", "4.22.1.0"}

// Compare runs a script of commands as each stock role that the options allow, outside a project.
//
// On the simulator it does so for each recorded release, and fails where the outcome differs from what
// that real server did. Those facts are in testdata/server/<release>/<name>.txt. On a live cloud of such a
// release it checks the file against the server, or writes it if CLOUDSTACK_TEST_RECORD is set.
//
// A script must send the same commands in the same order each time, whatever else the cloud holds. Of the
// options, Since, ForRootAdmins and Without(OrdinaryUser or DomainAdmin) apply.
func Compare(t *testing.T, name string, script func(*Script), options ...Option) {
	t.Helper()
	agreed := agree(t, options)
	agreed.share(t)
	releases := recordedReleases
	if acctest.Live() {
		cloud := acctest.Remote(t, os.Getenv)
		if releases = []string{cloud.Release()}; !slices.Contains(recordedReleases, releases[0]) || cloud.Role() != simulator.Admin {
			t.Skipf("needs a root administrator of CloudStack %s", strings.Join(recordedReleases, " or "))
		}
	}
	for _, release := range releases {
		if release < agreed.since {
			continue
		}
		for _, role := range agreed.roles() {
			t.Run(release+"/"+string(role), func(t *testing.T) {
				s := &Script{Site: newSite(t, agreed, cell{release, role, simulator.Hypervisor}, func(*Site) bool { return false })}
				script(s)
				s.judge(filepath.Join("testdata", "server", release, name+".txt"))
			})
		}
	}
}

// Script sends commands and notes their outcomes. What it does through its Site is set-up, and is not noted.
type Script struct {
	*Site
	facts []fact
	// unmodelled names the fields that are recorded, and not compared.
	unmodelled []string
}

// Unmodelled leaves fields out of the comparison, for a reason.
func (s *Script) Unmodelled(reason string, fields ...string) {
	s.t.Logf("no comparison of %v: %s", fields, reason)
	s.unmodelled = append(s.unmodelled, fields...)
}

// Reply is what a command of a script returned.
type Reply struct {
	OK bool
	// ID is that of the first object in the reply.
	ID   string
	Body json.RawMessage
}

// IDOrNone returns an ID that names nothing if the command was refused, so that a script can go on to show who may call the next.
func (r Reply) IDOrNone() string { return cmp.Or(r.ID, "00000000-0000-4000-8000-000000000000") }

// Send runs a command, which may be refused, and waits for its job. It notes the error code, or else the
// kind of object in the reply, how many there are, and the state and the fields of the first.
func (s *Script) Send(command string, params ...string) Reply {
	return s.send(command, true, command, params)
}

// Twice is Send, and then again to see what a repeat does. An object that the repeat makes goes with the
// script's account; delete one that belongs to no account.
func (s *Script) Twice(command string, params ...string) (first, second Reply) {
	return s.Send(command, params...), s.send(command+" again", true, command, params)
}

// Browse is Send for a listing whose number of rows depends on the cloud.
func (s *Script) Browse(command string, params ...string) Reply {
	return s.send(command, false, command, params)
}

func (s *Script) send(label string, counted bool, command string, params []string) Reply {
	body, err := s.cloud.TryAs(s.role, command, params...)
	noted, id := observe(label, body, err, counted)
	if err != nil && acctest.Live() {
		s.t.Logf("%s: %v", label, err)
	}
	s.facts = append(s.facts, noted)
	return Reply{OK: err == nil, ID: id, Body: body}
}

// Order notes the order in which a command lists some objects, whose IDs are given oldest first.
func (s *Script) Order(ids []string, command string, params ...string) {
	s.t.Helper()
	var places []int
	for _, row := range List[struct{ ID string }](s.Site, command, params...) {
		if i := slices.Index(ids, row.ID); i >= 0 {
			places = append(places, i+1)
		}
	}
	s.Note(command+" order", places)
}

// Note notes any other fact, which must not hold an ID, a name or a text of the server's.
func (s *Script) Note(label string, value any) {
	s.facts = append(s.facts, fact{label: label, outcome: fmt.Sprint(value)})
}

// sampled fields are in a reply only once the server's collector of statistics has come round.
var sampled = strings.Fields(`cpuused diskioread diskiowrite diskkbsread diskkbswrite memoryintfreekbs memorykbs memorytargetkbs
	networkkbsread networkkbswrite`)

func (s *Script) judge(file string) {
	recorded, err := readRecord(file)
	if acctest.Live() && os.Getenv(recordVariable) != "" {
		if !s.t.Failed() {
			recorded[s.role] = s.facts
			Equal(s.Site, "writing the record", recorded.write(file), nil)
		}
		return
	}
	if len(recorded[s.role]) == 0 {
		s.t.Fatalf("%s has no facts of this role (%v): run this test on a real server, with %s=1", file, err, recordVariable)
	}
	for _, facts := range [][]fact{recorded[s.role], s.facts} {
		for i := range facts {
			facts[i].fields = without(facts[i].fields, slices.Concat(s.unmodelled, sampled))
		}
	}
	for _, difference := range differences(recorded[s.role], s.facts) {
		s.t.Error(difference)
	}
}
