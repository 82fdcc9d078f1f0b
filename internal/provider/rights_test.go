package provider_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// trimmedRole makes the workspaces act for a user whose role has the rules that set gives it.
func trimmedRole(cloud *acctest.Cloud) (set func(rules ...string)) {
	role := cloud.Make("createRole", "name", "trimmed", "type", "User")
	account := acctest.One[struct{ User []api.Named }](cloud, "createAccount", "username", "trimmed", "password", "Pass-1234",
		"email", "a@example.com", "firstname", "A", "lastname", "B", "roleid", role)
	keys := acctest.One[live.Keys](cloud, "registerUserKeys", "id", account.User[0].ID)
	cloud.Env["CLOUDSTACK_API_KEY"], cloud.Env["CLOUDSTACK_SECRET_KEY"] = keys.APIKey, keys.SecretKey
	return func(rules ...string) {
		for _, old := range acctest.List[api.Named](cloud, "listRolePermissions", "roleid", role) {
			cloud.Do("deleteRolePermission", "id", old.ID)
		}
		for _, rule := range rules {
			permission, pattern, _ := strings.Cut(rule, " ")
			cloud.Do("createRolePermission", "roleid", role, "rule", pattern, "permission", permission)
		}
		cloud.ResetCalls()
	}
}

// asked returns the commands that the provider has asked the server about.
func asked(cloud *acctest.Cloud) (commands []string) {
	for _, call := range cloud.Calls() {
		if call.Command == "listApis" {
			commands = append(commands, call.Params.Get("name"))
		}
	}
	return slices.Sorted(slices.Values(commands))
}

func TestThePlanKnowsWhatTheRoleMayDo(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	setRules := trimmedRole(cloud)
	groups := func(description string) string {
		return acctest.Block("affinity_group.a", "count = 3", `name = "g${count.index}"`, `type = "host affinity"`, `description = "`+description+`"`)
	}

	setRules("deny createAffinityGroup", "allow *")
	w.Configure(groups("one")).Fails("plan", "Your role may not call createAffinityGroup")
	acctest.Equal(cloud, "questions", asked(cloud), []string{"", "createAffinityGroup", "listAffinityGroups"})

	// A server that will not say stops nothing.
	setRules("deny listApis", "allow *")
	w.Applies("3 added, 0 changed, 0 destroyed")

	// The old objects stay, since their replacements could not be made.
	setRules("deny createAffinityGroup", "allow *")
	w.PlansEmpty()
	acctest.Equal(cloud, "questions without a change", asked(cloud), nil)
	w.Configure(groups("two")).Fails("apply", "Your role may not call createAffinityGroup")
	output, succeeded := w.Configure(groups("one")).Try("apply", "-auto-approve", "-replace=cloudstack_affinity_group.a[0]")
	cloud.Says(output, "Your role may not call createAffinityGroup")
	acctest.Equal(cloud, "-replace succeeded", succeeded, false)
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)

	setRules("allow list*", "allow get*", "allow query*", "deny *")
	cloud.Says(w.Configure(groups("two")).Run("plan"), "Your CloudStack role is read-only", "3 to add, 0 to change, 3 to destroy")

	setRules("deny deleteAffinityGroup", "allow *")
	w.Configure(groups("one")).Fails("destroy", "Your role may not call deleteAffinityGroup")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

func TestAThrottledQuestionIsNoDenial(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	// The server turns its limit's exception into this when it is asked about one command.
	cloud.Inject(simulator.Fault{Code: 530, Text: "unable to find an api by that name", Match: func(call simulator.Call) bool {
		return call.Command == "listApis" && call.Params.Has("name")
	}})
	cloud.Workspace().Configure(acctest.Block("affinity_group.a", `name = "a"`, `type = "host affinity"`)).Applies("1 added, 0 changed, 0 destroyed")
}
