package compute_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestInstanceGroupContract(t *testing.T) {
	type group = cloudstack.InstanceGroup
	contract.Run(t, "cloudstack_instance_group", func(s *contract.Site) contract.Spec[group] {
		name, renamed := s.Name("web"), s.Name("shop")
		return contract.Spec[group]{
			Find:    contract.Named[group](s, "listInstanceGroups"),
			Facts:   func(g group) []string { return []string{g.Name} },
			Config:  s.InProject(),
			Create:  contract.Stage{Config: contract.Args("name", name), Facts: []string{name}, Alike: contract.Args("name", strings.ToUpper(name))},
			Edit:    contract.Stage{Config: contract.Args("name", renamed), Facts: []string{renamed}},
			Drift:   func(g group) { s.Do("updateInstanceGroup", "id", g.Id, "name", s.Name("other")) },
			Delete:  func(g group) { s.Do("deleteInstanceGroup", "id", g.Id) },
			Samples: contract.Samples{"name": contract.Texts(name, renamed)},
		}
	})
}

func TestInstancesFollowTheirGroup(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	cloud.ServeInProcess()
	group := func(name string) string { return acctest.Block("instance_group.it", contract.Args("name", name)) }
	member := func(group string) string {
		return acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan", "group = "+group)
	}
	const named = "cloudstack_instance_group.it.name"
	w := cloud.Workspace().Configure(member(`"made"`))
	w.Apply()
	w.Configure(member(`"made"`)+group("made")).Fails("apply", "An instance's `group` makes a group too ... import it")

	holdsTheInstance := func() {
		t.Helper()
		vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines")
		acctest.Equal(cloud, "the instance's group", vm.Groupid, w.Object("cloudstack_instance_group.it").Text("id"))
		w.PlansEmpty()
	}
	w.Configure(member(named) + group("blue")).Apply()
	w.Configure(member(named) + group("green")).Apply()
	holdsTheInstance()
	w.Apply("-replace=cloudstack_instance_group.it")
	w.Applies("0 added, 1 changed, 0 destroyed")
	holdsTheInstance()

	w.Configure(member(`""`) + group("green") + `data "cloudstack_instance_groups" "all" { depends_on = [cloudstack_instance.web] }
output "names" { value = join(",", sort(data.cloudstack_instance_groups.all.instance_groups[*].name)) }`)
	cloud.Says(w.Apply(), `names = "green,made"`)
	w.Destroy()
}

func TestInstanceGroupsAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "instance_groups", func(s *contract.Script) {
		first, _ := s.Twice("createInstanceGroup", "name", s.Name("b"))
		second := s.Send("createInstanceGroup", "name", s.Name("a"))
		s.Order([]string{first.ID, second.ID}, "listInstanceGroups")
		s.Twice("updateInstanceGroup", "id", second.ID, "name", s.Name("c"))
		s.Send("updateInstanceGroup", "id", second.ID, "name", s.Name("C"))
		s.Send("updateInstanceGroup", "id", second.ID, "name", s.Name("b"))
		s.Send("listInstanceGroups", "id", second.ID)
		s.Twice("deleteInstanceGroup", "id", second.ID)
		s.Send("listInstanceGroups", "id", second.ID)
	})
}
