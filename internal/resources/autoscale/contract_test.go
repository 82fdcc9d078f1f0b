package autoscale_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var lostInProjects = contract.Without(contract.TakeOverInProject, "0.6.0 reads it without its project")

// The contract makes the same counter more than once, which older servers refuse. They have a test of their own.
func TestCounterContract(t *testing.T) {
	type counter = cloudstack.Counter
	contract.Run(t, "cloudstack_counter", func(s *contract.Site) contract.Spec[counter] {
		name, first, second := s.Name("load"), s.Name("first"), s.Name("second")
		return contract.Spec[counter]{
			Find: contract.Children[counter](s, "listCounters", "name", name),
			Facts: func(c counter) []string {
				// This follows every create, so it keeps any two deletions apart.
				awaitNextSecond()
				return []string{c.Source, c.Value}
			},
			Config: contract.Args("name", name, "counter_provider", "VirtualRouter"),
			Create: contract.Stage{
				Config: contract.Args("source", "CPU", "value", first), Facts: []string{"CPU", first}, Alike: contract.Args("source", "cpu", "value", first),
			},
			Edit:    contract.Stage{Config: contract.Args("source", "MEMORY", "value", second), Plans: contract.Replace, Facts: []string{"MEMORY", second}},
			Delete:  func(c counter) { s.Do("deleteCounter", "id", c.Id) },
			Samples: counterSamples(s),
		}
	}, contract.ForRootAdmins(), contract.Since("4.22.0.0"), contract.OnRelease("4.22.0.0"), contract.Without(contract.Drift, "no command edits a counter"))
}

// owner names the project, or else the account, without which 0.6.0 never settles.
func owner(s *contract.Site) string { return cmp.Or(s.ByProjectID(), s.ByAccount("account_name")) }

func TestConditionContract(t *testing.T) {
	type condition = cloudstack.Condition
	contract.Run(t, "cloudstack_condition", func(s *contract.Site) contract.Spec[condition] {
		counter, low, high := s.Offered("listCounters", s.Counter), fmt.Sprint(s.Number()), fmt.Sprint(s.Number()+1)
		return contract.Spec[condition]{
			Find: contract.Keyed(contract.Children[condition](s, "listConditions", s.Scoped("counterid", counter)...), func(c condition) string {
				return map[string]string{low: c.Id, high: c.Id}[fmt.Sprint(c.Threshold)]
			}),
			Facts:  func(c condition) []string { return []string{c.Relationaloperator, fmt.Sprint(c.Threshold)} },
			Config: owner(s) + contract.Args("counter_id", counter),
			Create: contract.Stage{
				Config: contract.Args("relational_operator", "GT", "threshold", low), Facts: []string{"GT", low},
				Alike: contract.Args("relational_operator", "gt", "threshold", low+".5"),
			},
			Edit:    contract.Stage{Config: contract.Args("relational_operator", "LE", "threshold", high), Facts: []string{"LE", high}},
			Drift:   func(c condition) { s.Do("updateCondition", "id", c.Id, "relationaloperator", "EQ", "threshold", low) },
			Delete:  func(c condition) { s.Do("deleteCondition", "id", c.Id) },
			Samples: conditionSamples(s, counter),
		}
	}, lostInProjects)
}

func newCondition(s *contract.Site, operator string) string {
	return s.Parent("createCondition", "deleteCondition",
		s.Scoped("counterid", s.Offered("listCounters", s.Counter), "relationaloperator", operator, "threshold", "50")...)
}

func TestPolicyContract(t *testing.T) {
	type policy = cloudstack.AutoScalePolicy
	contract.Run(t, "cloudstack_autoscale_policy", func(s *contract.Site) contract.Spec[policy] {
		first, second, up, grow := newCondition(s, "GT"), newCondition(s, "GE"), s.Name("up"), s.Name("grow")
		return contract.Spec[policy]{
			Find: contract.Named[policy](s, "listAutoScalePolicies"),
			Facts: func(p policy) []string {
				return []string{p.Name, p.Action, fmt.Sprint(p.Duration, p.Quiettime), p.Conditions[0].Id}
			},
			Config: `action = "scaleup"`,
			Create: contract.Stage{
				Config: contract.Args("name", up, "duration", "60") + fmt.Sprintf("condition_ids = [%q]", first), Facts: []string{up, "SCALEUP", "60 300", first},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", grow, "duration", "90", "quiet_time", "0") + fmt.Sprintf("condition_ids = [%q]", second),
				Facts:  []string{grow, "SCALEUP", "90 0", second},
			},
			Drift:   func(p policy) { s.Do("updateAutoScalePolicy", "id", p.Id, "duration", "45", "conditionids", first) },
			Delete:  func(p policy) { s.Do("deleteAutoScalePolicy", "id", p.Id) },
			Respelt: []string{"action"},
			Samples: policySamples(s, first, second),
		}
	}, lostInProjects)
}

func TestProfileContract(t *testing.T) {
	type profile = cloudstack.AutoScaleVmProfile
	contract.Run(t, "cloudstack_autoscale_vm_profile", func(s *contract.Site) contract.Spec[profile] {
		small, medium := s.IDOf("listServiceOfferings", s.SmallOffering), s.IDOf("listServiceOfferings", s.MediumOffering)
		grace := time.Duration(s.Number()) * time.Second
		return contract.Spec[profile]{
			Find: contract.Keyed(contract.Children[profile](s, "listAutoScaleVmProfiles", s.Scoped("templateid", s.TemplateID())...), func(p profile) string {
				return map[int]string{s.Number(): p.Id}[p.Expungevmgraceperiod]
			}),
			Facts: func(p profile) []string {
				return []string{p.Serviceofferingid, p.Userdata, p.Otherdeployparams["rootdisksize"]}
			},
			Config: owner(s) + contract.Args("zone", s.Zone, "template", s.Template),
			Create: contract.Stage{
				Config: contract.Args("service_offering", s.SmallOffering, "user_data", "IyEvYmluL3NoCg==", "destroy_vm_grace_period", grace.String()),
				Facts:  []string{small, "IyEvYmluL3NoCg==", ""},
				Alike:  contract.Args("service_offering", small, "user_data", "#!/bin/sh\n", "destroy_vm_grace_period", fmt.Sprint(s.Number(), "s")),
			},
			Edit: contract.Stage{
				Config: contract.Args("service_offering", s.MediumOffering, "user_data", "#cloud-config\n", "destroy_vm_grace_period", grace.String()) +
					`other_deploy_params = { rootdisksize = 20 }`,
				Facts: []string{medium, "I2Nsb3VkLWNvbmZpZwo=", "20"},
			},
			Drift: func(p profile) {
				s.Do("updateAutoScaleVmProfile", "id", p.Id, "serviceofferingid", small, "userdata", "IyEvYmluL3NoCg==")
			},
			Delete:  func(p profile) { s.Do("deleteAutoScaleVmProfile", "id", p.Id) },
			Samples: profileSamples(s),
		}
	}, lostInProjects)
}

// atRest returns the ID of a group once that is not scaling.
func atRest(s *contract.Site, id string) string {
	for contract.One[cloudstack.AutoScaleVmGroup](s, "listAutoScaleVmGroups", s.Scoped("id", id)...).State == "SCALING" {
		awaitNextSecond()
	}
	return id
}

func TestGroupContract(t *testing.T) {
	type group = cloudstack.AutoScaleVmGroup
	contract.Run(t, "cloudstack_autoscale_vm_group", func(s *contract.Site) contract.Spec[group] {
		policies := fmt.Sprintf("scaleup_policy_ids = [%q]\nscaledown_policy_ids = [%q]\n", newPolicy(s, "scaleup", "GT"), newPolicy(s, "scaledown", "LT"))
		profile, network := newProfile(s), s.Network(1)
		s.Instance(network)
		rule := newRule(s, network)
		web, shop := s.Name("web"), s.Name("shop")
		return contract.Spec[group]{
			Find: contract.Children[group](s, "listAutoScaleVmGroups", s.Scoped("lbruleid", rule)...),
			Facts: func(g group) []string {
				return []string{g.Name, fmt.Sprint(g.Minmembers, g.Maxmembers, g.Interval, g.State == "DISABLED")}
			},
			Config: policies + contract.Args("lbrule_id", rule, "vm_profile_id", profile, "cleanup", "true"),
			Create: contract.Stage{
				Config: contract.Args("name", web, "min_members", "1", "max_members", "2"), Facts: []string{web, "1 2 30 false"},
				State: map[string]string{"display": "true"},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", shop, "min_members", "2", "max_members", "3", "interval", "20"), Facts: []string{shop, "2 3 20 false"},
			},
			Drift:      func(g group) { s.Do("disableAutoScaleVmGroup", "id", atRest(s, g.Id)) },
			Delete:     func(g group) { s.Do("deleteAutoScaleVmGroup", "id", atRest(s, g.Id), "cleanup", "true") },
			Unreported: []string{"cleanup"},
			Samples:    groupSamples(s, network, rule, profile),
		}
	}, lostInProjects)
}

func TestANewThresholdMustBeWhole(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	arguments := contract.Args("counter_id", acctest.List[cloudstack.Counter](cloud, "listCounters")[0].Id, "relational_operator", "GT", "threshold", "0.8")
	cloud.Workspace().Configure(`resource "cloudstack_condition" "it" {`+"\n"+arguments+"}").Fails("plan", "would use 0 for 0.8")
}
