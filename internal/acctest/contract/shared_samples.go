package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// sharedArguments names those for which the explorer has samples of its own.
func sharedArguments(schema *tfprotov6.SchemaBlock) []string {
	top := arguments(schema)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(top)), func(name string) bool { return !shared(name, top) })
	if blockIn(schema, "timeouts") != nil {
		names = append(names, "timeouts")
	}
	return names
}

func blockIn(schema *tfprotov6.SchemaBlock, name string) *tfprotov6.SchemaBlock {
	for _, block := range schema.BlockTypes {
		if block.TypeName == name {
			return block.Block
		}
	}
	return nil
}

func callerFor(sharedArgument string) explorer.Caller {
	if slices.Contains([]string{"account", "account_name", "domain_id"}, sharedArgument) {
		return explorer.Steward
	}
	return explorer.Usual
}

// sampler builds each sample of a site once.
type sampler struct {
	site   *Site
	given  Samples
	schema *tfprotov6.SchemaBlock
	top    map[string]*tfprotov6.SchemaAttribute
	built  map[string]explorer.Sample
}

func (s *sampler) sample(argument string) explorer.Sample {
	if built, found := s.built[argument]; found {
		return built
	}
	sample, given := s.given[argument]
	if !given {
		sample = s.shared(argument)
	}
	if sample.lazy != nil {
		sample = sample.lazy().Beside(sample.With)
		s.checkBuilt(argument, sample)
	}
	// An object that has a parent cannot be in every zone or have every owner.
	tentative := !given && argument != "tags" && argument != "timeouts"
	s.built[argument] = explorer.Sample{A: sample.A, B: sample.B, With: sample.With, Untried: sample.Untried, Tentative: tentative}
	return s.built[argument]
}

// checkBuilt asks of a lazy sample what the others were asked before any site was used.
func (s *sampler) checkBuilt(argument string, sample Sample) {
	all := maps.Clone(s.given)
	all[argument] = sample
	if gaps := all.gaps(s.schema); len(gaps) > 0 {
		s.site.t.Errorf("the samples are incomplete: %s", strings.Join(gaps, "; "))
	}
}

func (s *sampler) shared(argument string) Sample {
	site := s.site
	switch argument {
	case "timeouts":
		entry := blockIn(s.schema, argument).Attributes[0].Name
		return Values(Args(entry, "30m"), Args(entry, "40m"))
	case "tags":
		return Values(`{ kept = "1", edited = "2", dropped = "3" }`, `{ kept = "1", edited = "4", added = "5" }`)
	case "force_destroy":
		return Flag()
	case "zone":
		return site.zones()
	case "project", "project_id":
		first, second := api.Named{ID: site.ProjectID, Name: site.Project}, site.otherProject()
		if first.ID == "" {
			first = site.otherProject()
		}
		if argument == "project" {
			return Texts(first.Name, second.Name)
		}
		return Texts(first.ID, second.ID)
	case "account", "account_name":
		first := site.Tenant()
		return Texts(first.Name, site.Tenant().Name).Beside(Args("domain_id", first.Domainid))
	case "domain_id":
		account := "account"
		if s.top[account] == nil {
			account = "account_name"
		}
		first := site.Tenant()
		return Texts(first.Domainid, site.NamesakeOf(first.Name)).Beside(Args(account, first.Name))
	}
	return Untried("the contract has no sample")
}

func (s *Site) zones() Sample {
	for _, zone := range List[struct{ Name, AllocationState string }](s, "listZones") {
		if zone.Name != s.Zone && zone.AllocationState == "Enabled" && !acctest.Live() {
			return Texts(s.Zone, zone.Name)
		}
	}
	return Untried("the inventory has one zone")
}

// otherProject makes a project for the caller, who may not be allowed to.
func (s *Site) otherProject() api.Named {
	name, owner := s.ParentName(), s.Account()
	reply, err := s.cloud.TryAs(simulator.Admin, "createProject", "name", name, "displaytext", name, "account", owner.Name, "domainid", owner.Domainid)
	if err != nil {
		s.t.Fatal(err)
	}
	project := acctest.Rows[api.Named](reply)[0]
	s.Finally("deleteProject", "id", project.ID, "cleanup", "true")
	return project
}

// NamesakeOf makes an account of the same name in a new domain, and returns that domain's ID.
func (s *Site) NamesakeOf(account string) (domainID string) {
	domainID = s.Parent("createDomain", "deleteDomain", "name", s.ParentName())
	s.Parent("createAccount", "deleteAccount", "username", account, "password", "Pass-1234", "email", "a@example.com",
		"firstname", "A", "lastname", "B", "roleid", s.IDOf("listRoles", "User"), "domainid", domainID)
	return domainID
}
