package identity_test

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func ruleSet(rules ...[3]string) string {
	lines := []string{"role_id = cloudstack_role.ops.id"}
	for _, rule := range rules {
		lines = append(lines, fmt.Sprintf("permission {\nrule = %q\npermission = %q\ndescription = %q\n}", rule[0], rule[1], rule[2]))
	}
	return acctest.Block("role_permission.ops", lines...)
}

var (
	opsRole    = acctest.Block("role.ops", `name = "ops"`, `type = "User"`)
	opsAccount = acctest.Block("account.ops", `username = "ops"`, `password = "Pass-1234"`, `email = "ops@example.com"`,
		`first_name = "O"`, `last_name = "P"`, "role_id = cloudstack_role.ops.id")
)

func rulesOfOps(cloud *acctest.Cloud) (rules []string) {
	for _, rule := range acctest.List[cloudstack.RolePermission](cloud, "listRolePermissions", "roleid", cloud.IDOf("listRoles", "ops")) {
		rules = append(rules, rule.Permission+" "+rule.Rule)
	}
	return rules
}

func TestADenialHoldsAtEveryStepOfAnEdit(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(opsRole + ruleSet([3]string{"deleteVolume", "deny", "old"}, [3]string{"*", "allow", "all"})).Apply()
	var open atomic.Bool
	stop := cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if !acctest.Reads(call) && !strings.HasPrefix(rulesOfOps(cloud)[0], "deny deleteVolume") {
			open.Store(true)
		}
		return false
	}})
	w.Configure(opsRole + ruleSet([3]string{"deleteVolume", "deny", "new"}, [3]string{"*", "allow", "all"})).Apply()
	stop()
	acctest.Equal(cloud, "whether the allowance ever came first", open.Load(), false)
	acctest.Equal(cloud, "the rules", rulesOfOps(cloud), []string{"deny deleteVolume", "allow *"})
}

func TestARoleInUseNeverWidens(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	rules := ruleSet([3]string{"list*", "allow", "reads"}, [3]string{"*", "deny", "rest"})
	w.Configure(opsRole + rules + opsAccount).Apply()

	output, _ := w.Try("apply", "-auto-approve", "-replace=cloudstack_role.ops")
	cloud.Says(output, "Give these another role first")
	acctest.Equal(cloud, "the rules after a failed replacement", rulesOfOps(cloud), []string{"allow list*", "deny *"})

	w.Apply()
	w.Configure(opsRole + opsAccount).Apply()
	acctest.Equal(cloud, "the rules after their removal", rulesOfOps(cloud), []string{"deny *"})
}

func TestAnImportKeepsTheRulesThatAreNotDeclared(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(opsRole + ruleSet([3]string{"list*", "allow", "reads"}, [3]string{"*", "deny", "rest"})).Apply()
	w.Run("state", "rm", "cloudstack_role_permission.ops")
	w.Configure(opsRole+ruleSet([3]string{"list*", "allow", "reads"})).Run("import", "cloudstack_role_permission.ops", cloud.IDOf("listRoles", "ops"))
	w.Apply()
	acctest.Equal(cloud, "the rules", rulesOfOps(cloud), []string{"allow list*", "deny *"})
	w.PlansEmpty()
}

func TestTheCallerCannotLockItselfOut(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	account := acctest.One[cloudstack.Account](cloud, "listAccounts")
	own := acctest.List[cloudstack.User](cloud, "listUsers", "account", account.Name, "domainid", account.Domainid)[0]
	rules := strings.Replace(ruleSet([3]string{"list*", "allow", "reads"}, [3]string{"*", "deny", "rest"}), "cloudstack_role.ops.id", strconv.Quote(own.Roleid), 1)
	w.Configure(rules).Fails("plan", `the rule "*" would deny it createRolePermission`)

	w.Configure(acctest.Block("account.own", contract.Args("username", own.Username), `email = "a@example.com"`, `first_name = "A"`, `last_name = "B"`,
		fmt.Sprintf("role_id = %q", cloud.IDOf("listRoles", "User")))+fmt.Sprintf("import {\nto = cloudstack_account.own\nid = %q\n}\n", own.Accountid)).
		Fails("plan", "the account that the provider signs in with")
}

func TestAPasswordAfterTheImportIsSent(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(opsRole + opsAccount).Apply()
	id := w.Object("cloudstack_account.ops").Text("id")
	w.Run("state", "rm", "cloudstack_account.ops")
	w.Configure(opsRole + strings.Replace(opsAccount, `password = "Pass-1234"`, "", 1) +
		fmt.Sprintf("import {\nto = cloudstack_account.ops\nid = %q\n}\n", id)).Apply()
	cloud.ResetCalls()
	w.Configure(opsRole + strings.Replace(opsAccount, "Pass-1234", "Pass-5678", 1)).Apply()
	acctest.Equal(cloud, "what was sent", cloud.Changes(), []string{"updateUser"})
}

func TestAProjectsOwnerAndMemberChangePlaces(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	stack := func(owner, member string) string {
		return opsRole + opsAccount + strings.NewReplacer(`"ops"`, `"dev"`).Replace(opsAccount) +
			acctest.Block("project.team", `name = "team"`, "account = cloudstack_account."+owner+".account") +
			acctest.Block("project_member.one", "project_id = cloudstack_project.team.id", "account = cloudstack_account."+member+".account")
	}
	w.Configure(stack("ops", "dev")).Apply()
	w.Configure(stack("dev", "ops")).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "the member", w.Object("cloudstack_project_member.one").Text("account"), "ops")
}

func TestALimitFollowsItsRenamedAccount(t *testing.T) {
	named := func(name string) string {
		return opsRole + strings.Replace(opsAccount, `username =`, "account = "+strconv.Quote(name)+"\nusername =", 1)
	}
	limit := func(account string) string {
		return acctest.Block("limits.vms", `type = "instance"`, "max = 3", "account = "+account, "domain_id = cloudstack_account.ops.domain_id")
	}
	referring := limit("cloudstack_account.ops.account")
	for name, c := range map[string]struct{ elsewhere, config, account string }{
		"in the same apply":       {"", named("second") + referring, "second"},
		"by its name":             {"", named("second") + limit(`"second"`), "second"},
		"elsewhere":               {"second", named("second") + referring, "second"},
		"elsewhere, and put back": {"second", named("first") + referring, "first"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud, w := acctest.Administered(t, simulator.Options{})
			w.Configure(named("first") + referring).Apply()
			account, before := w.Object("cloudstack_account.ops"), w.Object("cloudstack_limits.vms").Text("max_on_destroy")
			held := func() string {
				return strconv.FormatInt(acctest.One[cloudstack.ResourceLimit](cloud, "listResourceLimits", "account", c.account,
					"resourcetype", "0", "domainid", account.Text("domain_id")).Max, 10)
			}
			if c.elsewhere != "" {
				cloud.Do("updateAccount", "id", account.Text("id"), "newname", c.elsewhere)
			}
			w.Configure(c.config).Applies("0 added")
			acctest.Equal(cloud, "the limit", held(), "3")
			w.Configure(named(c.account)).Apply()
			acctest.Equal(cloud, "the limit that is left", held(), before)
		})
	}
}
