package acctest

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-version"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// These stand before the simulator's controls. On a live cloud they do the like, or skip the rest of the test.

// Keys returns the credentials of a role.
func (c *Cloud) Keys(role simulator.Role) simulator.Keys {
	c.t.Helper()
	if c.Server != nil {
		return c.Server.Keys(role)
	}
	return simulator.Keys(c.lodging.account(role).Keys)
}

// FinishJobs acts on all late requests, and returns when the caller's jobs have ended.
func (c *Cloud) FinishJobs() {
	c.t.Helper()
	if c.Server != nil {
		c.Server.FinishJobs()
		return
	}
	c.ActOnLateCalls()
	c.Await("the jobs to end", func() bool {
		for _, job := range List[struct{ JobStatus int }](c, "listAsyncJobs") {
			if job.JobStatus == 0 {
				return false
			}
		}
		return true
	})
}

// Await polls until the server has reached a state.
func (c *Cloud) Await(what string, reached func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !reached(); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// SetJobTimes changes how long the jobs submitted from now on take.
func (c *Cloud) SetJobTimes(vm, other time.Duration) {
	c.t.Helper()
	SimulatorOnly(c.t, "it sets how long jobs take")
	c.Server.SetJobTimes(vm, other)
}

// Advance moves the clock that objects see.
func (c *Cloud) Advance(by time.Duration) {
	c.t.Helper()
	SimulatorOnly(c.t, "it moves the clock")
	c.Server.Advance(by)
}

// Release returns the server's version, without a vendor's or a snapshot's suffix.
func (c *Cloud) Release() string {
	c.t.Helper()
	var reply struct {
		Capability struct{ CloudStackVersion string }
	}
	if err := json.Unmarshal(c.Do("listCapabilities"), &reply); err != nil {
		c.t.Fatal(err)
	}
	release, _, _ := strings.Cut(reply.Capability.CloudStackVersion, "-")
	return release
}

// AtLeast compares the server's version with a release.
func (c *Cloud) AtLeast(release string) bool {
	c.t.Helper()
	running, err := version.NewVersion(c.Release())
	return err != nil || running.GreaterThanOrEqual(version.Must(version.NewVersion(release)))
}

// Needs skips the rest of the test on a live cloud that is older than the release.
func (c *Cloud) Needs(release string) *Cloud {
	c.t.Helper()
	if c.Server == nil && !c.AtLeast(release) {
		c.t.Skipf("needs CloudStack %s", release)
	}
	return c
}

// NeedsUEFI skips the rest of the test on a live cloud that is not said to have a host which boots that way.
func (c *Cloud) NeedsUEFI() *Cloud {
	c.t.Helper()
	if c.Server == nil && !live.InventoryIn(os.Getenv).UEFI {
		c.t.Skip("needs a host that can boot by UEFI")
	}
	return c
}

// BreakRouter makes the router of a network refuse every change of its rules, until repair is called.
func (c *Cloud) BreakRouter(networkID string) (repair func()) {
	c.t.Helper()
	SimulatorOnly(c.t, "it breaks a router")
	return c.Server.BreakRouter(networkID)
}

// LockWaits counts the requests that have slept for a lock.
func (c *Cloud) LockWaits() int {
	c.t.Helper()
	SimulatorOnly(c.t, "it counts the waits for a lock")
	return c.Server.LockWaits()
}
