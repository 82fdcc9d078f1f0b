// Package cloud is the simulator's protocol core: records, parameter binding, jobs, listing, scope,
// settings and tags. It knows no domain. Each one describes itself in Parts, and reaches the domains
// that import it through an Event or a Query.
package cloud

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Cloud is the whole state of one server. It is not safe for concurrent use.
type Cloud struct {
	Root       *Domain // the ROOT domain
	Hypervisor string  // of every host

	catalog     *Catalog
	version     string
	posesAs     release
	clockOffset time.Duration
	settings    map[string]string
	shipped     map[string]string
	jobs        jobBoard

	objects    map[string]Object // by ID, softly removed ones included
	byKey      map[databaseKey]Object
	tables     map[*Kind]storage
	lastNumber int
}

// ClockAdvanced is raised with the new time after Advance.
const ClockAdvanced Event[time.Time] = "clock advanced"

// Setup is what tells one server from another.
type Setup struct {
	Version, Hypervisor string
	Settings            map[string]string // those that differ from a stock server's
}

// New returns a cloud that holds only the initial inventory.
func New(catalog *Catalog, setup Setup) (*Cloud, error) {
	c := &Cloud{
		Hypervisor: setup.Hypervisor, catalog: catalog, version: setup.Version, posesAs: parseRelease(setup.Version),
		jobs:    jobBoard{byID: map[string]*job{}, busyUntil: map[string]time.Time{}},
		objects: map[string]Object{}, byKey: map[databaseKey]Object{}, tables: map[*Kind]storage{},
	}
	if !c.Knows("4.18") || c.Knows("4.24") {
		return nil, fmt.Errorf("%q is not a CloudStack release from 4.18 to 4.23, such as 4.21.0.0", setup.Version)
	}
	c.stockSettings()
	for _, name := range slices.Sorted(maps.Keys(setup.Settings)) {
		if err := c.SetSetting(name, setup.Settings[name]); err != nil {
			return nil, fmt.Errorf("%s=%s: %s", name, setup.Settings[name], asError(err).Text)
		}
	}
	for _, stock := range catalog.stock {
		stock(c)
	}
	return c, nil
}

func (c *Cloud) state() *Cloud { return c }

// Objects yields all objects in no order, softly removed ones included.
func (c *Cloud) Objects() iter.Seq[Object] { return maps.Values(c.objects) }

// Now is the time that objects see.
func (c *Cloud) Now() time.Time { return time.Now().Add(c.clockOffset) }

// Advance moves the clock that objects see.
func (c *Cloud) Advance(by time.Duration) {
	c.clockOffset += by
	ClockAdvanced.Raise(c, c.Now())
}

// release is a CloudStack version.
type release [4]int

// parseRelease reads as many numbers as there are, so "" is older than every release.
func parseRelease(text string) release {
	var parsed release
	for i, part := range strings.SplitN(strings.TrimSuffix(text, "+"), ".", len(parsed)) {
		digits, _, _ := strings.Cut(part, "-")
		parsed[i], _ = strconv.Atoi(digits)
	}
	return parsed
}

// Knows reports whether the server has what came with a release.
func (c *Cloud) Knows(since string) bool {
	if since == "" {
		return true
	}
	wanted := parseRelease(since)
	return slices.Compare(c.posesAs[:], wanted[:]) >= 0
}
