package explorer

import (
	"context"

	"terraform-provider-cloudstack/internal/acctest/explorer/census"
	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/provider"
)

// camp is a site in use.
type camp struct {
	Site
	variants
	resource *driver.Resource
	taker    census.Taker
	// origin is the cloud before the provider touched it.
	origin census.Census
	// latest is nil once the cloud may have changed.
	latest census.Census
	// references holds what earlier replays left on the server.
	references map[string]*reference
	// spoilt is set once a trial has left something behind, or taken a parent away.
	spoilt bool
}

func (e *expedition) pitchCamp() *camp {
	site := e.subject.Open(e.t, e.caller)
	server, err := provider.NewServer(context.Background(), "test", func(name string) string { return site.Cloud.Env[name] })
	e.must(err)
	if site.Wrap != nil {
		server = site.Wrap(server)
	}
	c := &camp{
		Site: site, resource: &driver.Resource{Type: e.subject.Type, Schema: e.schema, Server: server},
		taker: census.Taker{Cloud: site.Cloud, Marks: site.Marks}, references: map[string]*reference{},
	}
	c.variants = e.variantsOn(site)
	c.origin = e.census(c)
	return c
}

// census waits for the jobs that an apply left running.
func (e *expedition) census(c *camp) census.Census {
	if c.latest == nil {
		c.Cloud.FinishJobs()
		var err error
		c.latest, err = c.taker.Take()
		e.must(err)
	}
	return c.latest
}

// breakIn makes and destroys an object with each configuration, and takes what stays for part of the origin. The first
// instance on a network, for one, gives that network an address for good. It reports whether each create worked.
func (r *trial) breakIn(configs ...driver.Config) (created bool) {
	created = true
	for _, config := range configs {
		if config == nil {
			continue
		}
		made := r.apply(config)
		if created = created && !made.failed(); !made.failed() {
			r.remember(made, []driver.Config{config})
		}
		if !r.clear() || len(r.origin.Without(r.now())) > 0 {
			return created
		}
		if r.spoilt {
			clear(r.references)
		}
		r.origin, r.spoilt = r.now(), false
	}
	return created
}
