package identity_test

import (
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/identity"
)

func TestProjectRoleContract(t *testing.T) {
	type role = identity.ProjectRole
	contract.Run(t, "cloudstack_project_role", func(s *contract.Site) contract.Spec[role] {
		project := func() string {
			name := s.ParentName()
			return s.Parent("createProject", "deleteProject", "name", name, "displaytext", name)
		}
		s.ProjectID = project()
		name, renamed := s.Name("reader"), s.Name("viewer")
		rules := func(r role) []identity.RoleRule {
			return contract.List[identity.RoleRule](s, "listProjectRolePermissions", s.Scoped("projectroleid", r.ID)...)
		}
		first, second := []string{"allow list*", "allow startVirtualMachine", "deny *"}, []string{"deny listUsers", "allow list*", "allow *"}
		return contract.Spec[role]{
			Find:   contract.Named[role](s, "listProjectRoles"),
			Facts:  func(r role) []string { return append(texts(rules(r)), r.Name, r.Description) },
			Config: s.ByProjectID(),
			Create: contract.Stage{Config: contract.Args("name", name) + permissions(first...), Facts: append(first, name, "")},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "description", "Reads") + permissions(second...), Facts: append(second, renamed, "Reads"),
			},
			Drift: func(r role) {
				held := rules(r)
				s.Do("updateProjectRole", s.Scoped("id", r.ID, "description", "Writes")...)
				s.Do("updateProjectRolePermission", s.Scoped("projectroleid", r.ID, "ruleorder", held[2].Id+","+held[1].Id+","+held[0].Id)...)
				s.Do("createProjectRolePermission", s.Scoped("projectroleid", r.ID, "rule", "delete*", "permission", "allow")...)
			},
			Delete: func(r role) { s.Do("deleteProjectRole", s.Scoped("id", r.ID)...) },
			Samples: contract.Samples{
				"project_id":  contract.Another(s.ProjectID, project),
				"name":        contract.Texts(name, renamed),
				"description": contract.Texts("Reads", "Writes"),
				"permission":  ruleSample,
			},
		}
	}, contract.Without(contract.Project, "it makes a project that the caller administers"))
}

// allows goes by the first rule that matches. Without one, a project's role allows the command.
func allows(rules []string, command string) bool {
	for _, rule := range rules {
		permission, text, _ := strings.Cut(rule, " ")
		if matches, _ := path.Match(text, command); matches {
			return permission == "allow"
		}
	}
	return true
}

func TestNoStepOfAnEditAllowsWhatBothEndsDeny(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	w := cloud.Workspace()
	defer w.Destroy()
	described := func(rules []string, description string) string {
		blocks := strings.ReplaceAll(permissions(rules...), "}", contract.Args("description", description)+"}")
		return block("project.it", contract.Args("name", live.NewPrefix()), "lifecycle { ignore_changes = [name, display_text, displaytext] }") +
			block("project_role.it", `name = "reader"`, "project_id = cloudstack_project.it.id", blocks)
	}
	before := []string{"deny *"}
	w.Configure(described(before, "a")).Apply()
	scope := []string{"projectid", id(w, "project.it"), "projectroleid", id(w, "project_role.it")}
	held := func() []string {
		return texts(acctest.List[identity.RoleRule](cloud, "listProjectRolePermissions", scope...))
	}

	for _, edit := range []struct {
		description string
		rules       []string
	}{
		{"a", []string{"deny deleteVolume", "allow *"}},
		{"a", []string{"allow list*", "deny *"}},
		{"b", []string{"deny list*", "deny delete*", "allow *"}},
		{"b", []string{"deny deleteVolume", "allow delete*", "deny listUsers"}},
	} {
		var mu sync.Mutex
		var steps [][]string
		stop := cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
			if !acctest.Reads(call) {
				mu.Lock()
				defer mu.Unlock()
				steps = append(steps, held())
			}
			return false
		}})
		w.Configure(described(edit.rules, edit.description)).Applies("0 added, 1 changed, 0 destroyed")
		stop()
		acctest.Equal(cloud, "the rules", held(), edit.rules)
		for _, command := range []string{"deleteVolume", "deleteNetwork", "listUsers", "listVolumes", "startVirtualMachine"} {
			wider := func(step []string) bool {
				return allows(step, command) && !allows(before, command) && !allows(edit.rules, command)
			}
			if at := slices.IndexFunc(steps, wider); at >= 0 || len(steps) < 2 {
				t.Errorf("from %v to %v, %s is allowed at step %d of %v", before, edit.rules, command, at, steps)
			}
		}
		before = edit.rules
	}
}

func TestAMemberKeepsItsProjectRoleFromBeingDeleted(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	role := func(name, project string) string {
		return block("project_role."+name, contract.Args("name", name), "project_id = cloudstack_project."+project+".id", permissions("deny *"))
	}
	stack := opsRole + opsAccount + block("project.team", `name = "team"`) + block("project.crew", `name = "crew"`) +
		role("reader", "team") + role("writer", "team") + role("foreign", "crew")
	member := func(role string) string {
		return stack + block("project_member.it", "project_id = cloudstack_project.team.id", "account = cloudstack_account.ops.account",
			"project_role_id = cloudstack_project_role."+role+".id")
	}
	held := func() (ids []string) {
		for _, m := range acctest.List[identity.Member](cloud, "listProjectAccounts", "projectid", id(w, "project.team")) {
			if m.Account == "ops" {
				ids = append(ids, m.ProjectRoleID)
			}
		}
		return ids
	}
	w.Configure(member("reader")).Apply()
	w.Configure(member("foreign")).Fails("plan", "has no role with the ID")
	w.Configure(member("writer")).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "the member's role", held(), []string{id(w, "project_role.writer")})

	w.Configure(stack + block("project_role.twin", `name = "reader"`, "project_id = cloudstack_project.team.id"))
	w.Run("state", "rm", "cloudstack_project_member.it")
	output, _ := w.Try("apply", "-auto-approve", "-replace=cloudstack_project_role.writer")
	cloud.Says(output, `member "ops"`, `has a role named "reader" already`)
	cloud.Do("deleteAccountFromProject", "projectid", id(w, "project.team"), "account", "ops")
}

func TestAProjectRoleGoesWithItsProject(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	name := live.NewPrefix() + "team"
	projectID := cloud.Make("createProject", "name", name, "displaytext", name)
	w := cloud.Workspace().Configure(block("project_role.it", contract.Args("name", "reader", "project_id", projectID)))
	w.Apply()
	cloud.Do("deleteProject", "id", projectID)
	w.Configure("").Applies("0 added, 0 changed, 0 destroyed")
}
