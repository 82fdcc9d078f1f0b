package acctest

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Remote returns the cloud that an environment names, with its caller. It has no Front.
func Remote(t *testing.T, getenv func(string) string) *Cloud {
	t.Helper()
	client, err := live.Connect(getenv)
	if err != nil {
		t.Fatal(err)
	}
	cloud := &Cloud{t: t, remote: client, Env: map[string]string{}}
	for _, name := range live.Variables {
		cloud.Env[name] = getenv(name)
	}
	return cloud
}

// Guest returns the live cloud for a test whose names are its own, and skips it before the release, if one is given.
// If the environment's caller is a root administrator, the test acts in a new account of the role, which may expunge.
func Guest(t *testing.T, role simulator.Role, since string) *Cloud {
	t.Helper()
	cloud := Remote(t, os.Getenv)
	if since != "" {
		cloud.Needs(since)
	}
	if cloud.Role() != simulator.Admin {
		return cloud
	}
	cloud.lodging = lodge(t, cloud.remote, true)
	return cloud.As(role)
}

// ProjectOr returns the name of a new project where the test has accounts of its own, and else the given one.
func (c *Cloud) ProjectOr(stock string) string {
	c.t.Helper()
	if c.lodging == nil {
		return stock
	}
	name := c.lodging.prefix + "project"
	c.lodging.makeProject(name, c.role)
	return name
}

// startSettings are read when the server starts, so a test cannot change them.
var startSettings = []string{simulator.Backups, simulator.Quota}

// NeedsDisposable skips a test on a live cloud that may hold something of value.
func NeedsDisposable(t *testing.T) {
	t.Helper()
	if os.Getenv(disposableVariable) == "" {
		t.Skip("uses fixed names or changes what a cloud shares, so it needs a disposable one")
	}
}

func disposable(t *testing.T, options simulator.Options, alone bool) *Cloud {
	t.Helper()
	NeedsDisposable(t)
	cloud := Remote(t, os.Getenv)
	cloud.skipUnlessLike(options)
	shared := maps.Clone(options.Settings)
	maps.DeleteFunc(shared, func(name, _ string) bool {
		return name == simulator.UsersMayExpunge || slices.Contains(startSettings, name)
	})
	if alone = alone || len(shared) > 0; !alone {
		t.Parallel()
	} else {
		// This panics under a parallel parent, where the test would delete what others beside it have made.
		t.Setenv(disposableVariable, os.Getenv(disposableVariable))
	}
	cloud.lodging = lodge(t, cloud.remote, options.Settings[simulator.UsersMayExpunge] == "true")
	if alone {
		cloud.lodging.takeWholeCloud()
	}
	cloud.As(simulator.Admin)
	for name, value := range shared {
		cloud.Do("updateConfiguration", "name", name, "value", value)
	}
	cloud.BehindProxy(options)
	return cloud
}

// BehindProxy gives a live cloud a Front, through which the provider then calls it.
func (c *Cloud) BehindProxy(options simulator.Options) {
	c.t.Helper()
	front, err := simulator.StartProxy(c.Env["CLOUDSTACK_API_URL"], options)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(front.Close)
	c.Front, c.Env["CLOUDSTACK_API_URL"] = front, front.URL()
}

// skipUnlessLike skips a test whose options ask for what the live cloud is not.
func (c *Cloud) skipUnlessLike(options simulator.Options) {
	c.t.Helper()
	if options.VMJobTime+options.JobTime+options.RowCost > 0 {
		SimulatorOnly(c.t, "it sets how long jobs take")
	}
	if options.Keyless {
		SimulatorOnly(c.t, "it starts from a new server")
	}
	if parts := strings.Split(options.Version, "."); len(parts) > 1 && !strings.HasPrefix(c.Release(), parts[0]+"."+parts[1]+".") {
		c.t.Skipf("is for CloudStack %s.%s", parts[0], parts[1])
	}
	if wanted := cmp.Or(options.Hypervisor, simulator.Hypervisor); !strings.EqualFold(wanted, live.InventoryIn(os.Getenv).Hypervisor) {
		c.t.Skipf("is for the hypervisor %s", wanted)
	}
	for name, wanted := range options.Settings {
		value, known, err := c.remote.Setting(c.t.Context(), name)
		if err != nil {
			c.t.Fatal(err)
		}
		if !known || slices.Contains(startSettings, name) && value != wanted {
			c.t.Skipf("needs a server with %s = %s", name, wanted)
		}
	}
}
