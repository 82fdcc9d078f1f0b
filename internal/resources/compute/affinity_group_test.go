package compute_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestAffinityGroupContract(t *testing.T) {
	type group = cloudstack.AffinityGroup
	contract.Run(t, "cloudstack_affinity_group", func(s *contract.Site) contract.Spec[group] {
		name := s.Name("spread")
		return contract.Spec[group]{
			Find:   contract.Named[group](s, "listAffinityGroups"),
			Facts:  func(g group) []string { return []string{g.Name, g.Type, g.Description} },
			Config: s.InProject() + contract.Args("name", name, "type", "host anti-affinity"),
			Create: contract.Stage{Facts: []string{name, "host anti-affinity", name}},
			Edit:   contract.Stage{Config: `description = "apart"`, Plans: contract.Replace, Facts: []string{name, "host anti-affinity", "apart"}},
			Delete: func(g group) { s.Do("deleteAffinityGroup", "id", g.Id) },
			Samples: contract.Samples{
				"name":        contract.Texts(name, s.Name("other")),
				"description": contract.Texts("apart", "together"),
				"type":        contract.Texts("host anti-affinity", "host affinity"),
			},
		}
	}, contract.Without(contract.Drift, "no command edits an affinity group"))
}
