package identity_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// later lets more time pass than an idle server takes between an account and its first user.
func later(cloud *acctest.Cloud) {
	if cloud.Server != nil {
		cloud.Advance(135 * time.Second)
		return
	}
	time.Sleep(3 * time.Second)
}

func TestAnImportFindsAFirstUserThatIsDatedLate(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	made := acctest.One[cloudstack.Account](cloud, "createAccount", person("gone", "account", "shop", "accounttype", "0")...)
	later(cloud)
	oldest := cloud.Make("createUser", person("ada", "account", "shop", "domainid", made.Domainid)...)
	later(cloud)
	newest := cloud.Make("createUser", person("bob", "account", "shop", "domainid", made.Domainid)...)
	cloud.Do("deleteUser", "id", made.User[0].Id)

	w.Configure(importing("account.it", made.Id)).Run("plan", "-generate-config-out=generated.tf")
	w.Applies("1 imported, 0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "the user of generated configuration", w.Object("cloudstack_account.it").Text("user_id"), oldest)

	written := cloud.Workspace().Configure(importing("account.it", made.Id) + block("account.it", login("bob"), `password = "x"`))
	cloud.ResetCalls()
	written.Apply()
	written.PlansEmpty()
	acctest.Equal(cloud, "the configured user", written.Object("cloudstack_account.it").Text("user_id"), newest)
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

func TestASlowAccountIsNotCalledRefused(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	with := func(username string) string {
		return "provider \"cloudstack\" { max_retries = 2 }\n" + block("account."+username, login(username), `password = "x"`, `account_type = 0`)
	}
	// The first request is still at work while each resend times out on its locks.
	slow := func(late int) {
		cloud.ClearFaults()
		cloud.Inject(simulator.Fault{Match: simulator.Command("createAccount"), Times: 1, Handler: timedOut, Late: late})
		cloud.Inject(simulator.Fault{Match: simulator.Command("createAccount"), Code: 530, Text: "Lock wait timeout exceeded"})
	}
	slow(3)
	w.Configure(with("ada")).Applies("1 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "ID", id(w, "account.ada"), cloud.IDOf("listAccounts", "ada", "listall", "true"))

	slow(1000)
	cloud.Workspace().Configure(with("bob")).Fails("apply", `the server may still be working on the request ... look for an account named "bob"`)
}

func timedOut(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) }

func TestAUserMovesToAnotherAccountInPlace(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := block("user.it", login("bob"), `password = "x"`, `account = "user"`)
	w.Configure(config).Apply()
	w.Configure(rename(config, `"user"`, `"outsider"`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "account", acctest.One[cloudstack.User](cloud, "listUsers", "id", id(w, "user.it"), "listall", "true").Account, "outsider")
}

func TestTheCallersOwnAccountIsNotDeleted(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	own := acctest.One[cloudstack.Account](cloud.As(simulator.DomainAdmin), "listAccounts")
	defer cloud.As(simulator.Admin)
	user := own.User[0]
	w.Configure(importing("account.it", own.Id) + block("account.it", `password = "x"`, `account_type = 2`,
		contract.Args("username", user.Username, "email", user.Email, "first_name", user.Firstname, "last_name", user.Lastname))).Apply()
	const refusal = "would lock the provider out"
	w.Fails("destroy", refusal)
	output, _ := w.Try("apply", "-auto-approve", "-replace=cloudstack_account.it")
	cloud.Says(output, refusal)
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}
