package rules_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// tagsOf returns the tags of a kind's rules: each combination once.
func (e *estate) tagsOf(kind string) (combinations []string) {
	for _, id := range e.held(kind) {
		var tags []string
		for _, tag := range acctest.List[struct{ Key, Value string }](e.Cloud, "listTags", "resourceid", id) {
			tags = append(tags, tag.Key+"="+tag.Value)
		}
		combinations = append(combinations, strings.Join(slices.Sorted(slices.Values(tags)), " "))
	}
	return slices.Compact(slices.Sorted(slices.Values(combinations)))
}

func TestEveryRuleGetsTheListsTags(t *testing.T) {
	e := simulated(t)
	stories := e.stories()
	tagged := func(blocks func(story) []string, tags string) string {
		return `provider "cloudstack" {
  default_tags { tags = { env = "test" } }
}
` + e.configure(stories, func(s story) []string { return append(slices.Clone(blocks(s)), tags) })
	}
	have := func(want ...string) {
		t.Helper()
		for _, s := range stories {
			acctest.Equal(e.Cloud, "the tags of "+s.kind, e.tagsOf(s.kind), want)
		}
	}
	w := e.Workspace().Configure(tagged(first, `tags = { a = "1", b = "1" }`))
	w.Apply()
	have("a=1 b=1 env=test")
	acctest.Equal(e.Cloud, "jobs for tags", strings.Count(strings.Join(e.Changes(), " "), "createTags"), len(stories))
	w.Configure(tagged(second, `tags = { a = "2" }`)).Apply()
	have("a=2 env=test")
	w.PlansEmpty()

	one := slices.Min(slices.Collect(maps.Values(e.held("firewall"))))
	e.Do("deleteTags", "resourcetype", "FirewallRule", "resourceids", one)
	acctest.Owner{Cloud: e.Cloud}.Tag("FirewallRule", one, "foreign", "1")
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(e.Cloud, "after drift", e.tagsOf("firewall"), []string{"a=2 env=test", "a=2 env=test foreign=1"})
	w.PlansEmpty()
}

func TestAnAdministratorListsATenantsRules(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud := acctest.Alone(t, simulator.Options{})
	e := newEstate(t, cloud.As(simulator.User))
	e.Workspace().Configure(e.configure(e.stories(), first)).Apply()
	tenant := acctest.One[struct{ Name, DomainID string }](e.Cloud, "listAccounts")
	var lists string
	for _, s := range e.stories() {
		lists += fmt.Sprintf("list \"cloudstack_%s\" \"all\" {\n provider = cloudstack\n config {\n account = %q\n domain_id = %q\n }\n}\n",
			s.kind, tenant.Name, tenant.DomainID)
	}
	w := cloud.As(simulator.Admin).Workspace().Configure("")
	w.Write("main.tfquery.hcl", lists)
	e.says(w.Run("query"), e.address, e.network, e.acl, e.web)
}
