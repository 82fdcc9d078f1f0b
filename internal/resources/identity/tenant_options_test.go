package identity_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const hostTags, storageTags = "resource.limit.host.tags", "resource.limit.storage.tags"

func TestALimitNeedsATagThatTheServerCounts(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.20")
	with := func(kind, tag string) string {
		return block("project.it", `name = "team"`) + block("limits.it", contract.Args("type", kind, "tag", tag), "max = 4", "project = cloudstack_project.it.name")
	}
	limits := func() (all []string) {
		for _, l := range acctest.List[cloudstack.ResourceLimit](cloud, "listResourceLimits", "projectid", id(w, "project.it"), "resourcetype", "8") {
			all = append(all, fmt.Sprint(l.Tag, "=", l.Max))
		}
		return all
	}
	w.Configure(with("vpc", "gpu")).Fails("plan", `cannot limit the type "vpc" by a tag`)
	output, _ := w.Configure(with("cpu", "gpu")).Try("apply", "-auto-approve")
	cloud.Says(output, `Add "gpu" to the setting `+hostTags)

	cloud.Do("updateConfiguration", "name", hostTags, "value", "gpu")
	cloud.Do("updateResourceLimit", "projectid", id(w, "project.it"), "resourcetype", "8", "max", "30")
	w.Apply()
	acctest.Equal(cloud, "the limits", limits(), []string{"=30", "gpu=4"})
	w.PlansEmpty()
	w.Configure(with("cpu", "arm")).Fails("plan", `Add "arm" to the setting `+hostTags)

	// The limit that the tag had before is now above the overall one.
	cloud.Do("updateResourceLimit", "projectid", id(w, "project.it"), "resourcetype", "8", "max", "10")
	w.Configure(block("project.it", `name = "team"`)).Apply()
	acctest.Equal(cloud, "the limits", limits(), []string{"=10", "gpu=-1"})
}

func TestNewerArgumentsOfTenantsNeedTheirRelease(t *testing.T) {
	_, w := acctest.Administered(t, simulator.Options{Version: "4.18.0.0"})
	w.Configure(block("role.it", `name = "ops"`, `type = "User"`, "enabled = false")+
		block("limits.it", `type = "cpu"`, `tag = "gpu"`, `project = "terraform"`)+
		block("user.it", login("ada"), `password = "first"`, `account = "user"`, `api_key_access = "disabled"`)).
		Fails("plan", "`enabled` needs CloudStack 4.20", "`tag` needs CloudStack 4.20", "`api_key_access` needs CloudStack 4.20.1")
}

func TestAMovedUserStaysRestricted(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.20.1")
	in := func(account string, more ...string) string {
		return block("user.it", append(more, login("ada"), contract.Args("password", "Pass-1234", "account", account))...)
	}
	held := func() string {
		u := acctest.One[cloudstack.User](cloud, "listUsers", "id", id(w, "user.it"), "listall", "true")
		return fmt.Sprintf("%s %s %s %t", u.Account, u.State, u.Apikeyaccess, u.Is2faenabled)
	}
	restricted := []string{`api_key_access = "disabled"`, "mandate_2fa = true"}
	w.Configure(in(simulator.UserAccount, restricted...)).Apply()
	cloud.ResetCalls()
	w.Configure(in(simulator.OutsiderAccount, restricted...)).Apply()
	acctest.Equal(cloud, "what was sent", cloud.Changes(), []string{"disableUser", "moveUser", "updateUser", "enableUser"})
	acctest.Equal(cloud, "the user", held(), "outsider enabled DISABLED true")

	stop := cloud.Inject(simulator.Fault{Match: simulator.Command("updateUser"), Code: 530, Text: "broken"})
	output, _ := w.Configure(in(simulator.UserAccount, restricted...)).Try("apply", "-auto-approve")
	stop()
	cloud.Says(output, "broken")
	acctest.Equal(cloud, "the user after a failure", held(), "user disabled INHERIT false")
	w.Apply()
	acctest.Equal(cloud, "the user after the next apply", held(), "user enabled DISABLED true")
	w.Configure(in(simulator.UserAccount, "mandate_2fa = false")).Fails("plan", "an update cannot take that back")
}

func TestKeyAccessIsRefusedWhereItIsIgnoredOrLocksTheCallerOut(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.20.1")
	me := acctest.One[cloudstack.User](cloud, "listUsers")
	w.Configure(block("user.me", login(me.Username), `api_key_access = "disabled"`)+importing("user.me", me.Id)).Fails("plan", "the provider would be locked out")
	cloud.As(simulator.DomainAdmin).Workspace().Configure(block("user.it", login("ada"), `password = "first"`, `account = "user"`, `api_key_access = "disabled"`)).
		Fails("plan", "unless a root administrator sends it")
}

func TestOnlyTheDeclaredDetailsOfAnAccountAreRead(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	with := func(details string) string {
		return block("account.it", login("ada"), `password = "Pass-1234"`, "account_type = 0", "account_details = "+details)
	}
	w.Configure(with(`{ team = "shop" }`)).Apply()
	cloud.Do("updateAccount", "id", id(w, "account.it"), "newname", "ada", "accountdetails[0].team", "other", "accountdetails[0].token", "not-for-state")
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "the details", acctest.One[cloudstack.Account](cloud, "listAccounts", "id", id(w, "account.it")).Accountdetails,
		map[string]string{"team": "shop", "token": "not-for-state"})
	acctest.Equal(cloud, "whether state has the other", strings.Contains(w.Read(acctest.StateFile), "not-for-state"), false)
	w.Configure(with("null")).Fails("plan", `cannot remove the detail "team"`)
}

func TestALimitWithATagIsImported(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.20").Do("updateConfiguration", "name", hostTags, "value", "big-tag-gpu")
	user := acctest.One[cloudstack.Account](cloud, "listAccounts", "name", simulator.UserAccount, "listall", "true")
	projectID := cloud.IDOf("listProjects", simulator.Project)
	const limit = "type = \"cpu\"\ntag = \"big-tag-gpu\""
	w.Configure(block("limits.a", limit, contract.Args("account", user.Name, "domain_id", user.Domainid)) +
		importing("limits.a", "8-account-"+user.Name+"-"+user.Domainid+"-tag-big-tag-gpu") +
		block("limits.p", limit, contract.Args("project", projectID)) + importing("limits.p", "8-project-"+projectID+"-tag-big-tag-gpu")).
		Applies("2 imported, 0 added, 0 changed, 0 destroyed")
	w.PlansEmpty()
}
