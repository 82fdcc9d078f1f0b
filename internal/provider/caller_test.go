package provider_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestOnlyAnAllowedAccountsKeysAreUsed(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	account := acctest.One[api.Named](cloud, "listAccounts")
	allowing := func(ids string) string {
		return fmt.Sprintf("provider \"cloudstack\" { allowed_account_ids = [%s] }\n", ids) + `data "cloudstack_caller_identity" "me" {}` + "\n"
	}
	w := cloud.Workspace().Configure(allowing(fmt.Sprintf("%q", account.ID)))
	w.Apply()
	me := w.Object("data.cloudstack_caller_identity.me")
	acctest.Equal(cloud, "the caller", []string{me.Text("account_id"), me.Text("account"), me.Text("role"), me.Text("cloudstack_version")},
		[]string{account.ID, account.Name, "User", cloud.Release()})

	for _, others := range []string{`"3f0c7a52-8d1e-4b7a-9a55-0c2d6f1e9b44"`, ""} {
		cloud.ResetCalls()
		w.Configure(allowing(others)+acctest.Block("ssh_keypair.it", `name = "it"`)).Fails("apply", account.ID+"), which is not in `allowed_account_ids`")
		acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	}
	w.Configure("")
}
