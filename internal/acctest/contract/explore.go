package contract

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/provider"
)

// explore hands a type to the explorer.
func explore[T any](t *testing.T, resourceType string, agreed terms, describe func(*Site) Spec[T]) {
	subject := explorer.Subject{Type: resourceType, Facts: factsOf(resourceType), Imports: agreed.has(Import)}
	schema := schemaOf(t, resourceType)
	top := arguments(schema)
	// The first site only shows which samples there are.
	var samples Samples
	var surveyed bool
	t.Run("explore samples", func(t *testing.T) {
		samples = describe(explorationSite(t, agreed, explorer.Usual)).Samples
		if gaps := samples.gaps(schema); len(gaps) > 0 {
			t.Fatalf("the samples of %s are incomplete: %s", resourceType, strings.Join(gaps, "; "))
		}
		surveyed = true
	})
	if !surveyed {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		subject.Arguments = append(subject.Arguments, explorer.Argument{Name: name})
	}
	for _, name := range sharedArguments(schema) {
		if _, given := samples[name]; !given {
			subject.Arguments = append(subject.Arguments, explorer.Argument{Name: name, Caller: callerFor(name)})
		}
	}
	subject.Open = func(t *testing.T, caller explorer.Caller) explorer.Site {
		site := explorationSite(t, agreed, caller)
		spec := describe(site)
		opened := explorer.Site{
			Cloud: site.cloud, Inventory: site.Inventory, Prefix: site.prefix, Marks: site.marks(), Config: spec.Config + "\n" + spec.Create.Config,
			Sample: (&sampler{site: site, given: spec.Samples, schema: schema, top: top, built: map[string]explorer.Sample{}}).sample,
		}
		if agreed.has(Edit) {
			opened.Edit = spec.Config + "\n" + spec.Edit.Config
		}
		return opened
	}
	explorer.Run(t, subject)
}

func factsOf(resourceType string) args.Table {
	for _, domain := range provider.Domains {
		for _, kind := range domain.Types {
			if facts := kind.Facts(); kit.ProviderName+"_"+facts.Name == resourceType {
				return facts.Arguments
			}
		}
	}
	return nil
}

// explorationSite has a Front on a live cloud too. A move may leave a parent gone or in use, so its removal may fail.
func explorationSite(t *testing.T, agreed terms, caller explorer.Caller) *Site {
	at, inProject := agreed.usual(), agreed.runsInProject
	if caller != explorer.Usual {
		at.role, at.release = simulator.Admin, newest
	}
	if caller == explorer.Steward {
		inProject = func(*Site) bool { return false }
	}
	if acctest.Live() {
		acctest.NeedsDisposable(t)
	}
	site := newSite(t, agreed, at, inProject)
	if site.forgiving = true; acctest.Live() {
		site.cloud.BehindProxy(simulator.Options{})
	} else {
		// An exploration makes hundreds of objects, and cannot wait for each download.
		site.TemplateURL, site.ISOURL = strings.Replace(site.TemplateURL, "slow", "quick", 1), strings.Replace(site.ISOURL, "slow", "quick", 1)
	}
	return site
}

// marks returns what the rows of the site's objects hold on a live cloud, which others use at the same time.
func (s *Site) marks() []string {
	if !acctest.Live() {
		return nil
	}
	return slices.DeleteFunc([]string{s.prefix, s.Account().Name, s.ProjectID}, func(mark string) bool { return mark == "" })
}
