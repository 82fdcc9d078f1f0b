package infrastructure_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnEditOfAccessGroupsNeedsItsCommand(t *testing.T) {
	acctest.SimulatorOnly(t, "it leaves a zone and a role behind")
	r := newRack(t, simulator.Options{})
	r.with().Apply()
	trimmed := r.cloud.Make("createRole", "name", "trimmed", "type", "Admin")
	r.cloud.Do("createRolePermission", "roleid", trimmed, "rule", "configureStorageAccess", "permission", "deny")
	r.cloud.Do("createRolePermission", "roleid", trimmed, "rule", "*", "permission", "allow")
	caller := acctest.One[cloudstack.Account](r.cloud, "createAccount", "username", "trimmed", "roleid", trimmed, "password", "Pass-1234",
		"email", "a@example.com", "firstname", "A", "lastname", "B")
	keys := acctest.One[live.Keys](r.cloud, "registerUserKeys", "id", caller.User[0].Id)
	r.cloud.Env["CLOUDSTACK_API_KEY"], r.cloud.Env["CLOUDSTACK_SECRET_KEY"] = keys.APIKey, keys.SecretKey
	r.PlansEmpty()
	r.ofCluster = `storage_access_groups = ["fast"]`
	r.with().Fails("plan", "may not call configureStorageAccess")
}

func TestAStoreIsRenamedFromTheFirstReleaseThatCan(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs 4.19.0 and 4.19.1")
	for release, want := range map[string]string{"4.19.0.0": "first", "4.19.1.0": "second"} {
		t.Run(release, func(t *testing.T) {
			r := newRack(t, simulator.Options{Version: release})
			for _, name := range []string{"first", "second"} {
				r.with(block("secondary_storage.a", zoneA, args("name", name, "storage_provider", "NFS", "url", "nfs://10.20.0.5/images"))).Apply()
			}
			acctest.Equal(r.cloud, "the name", acctest.One[cloudstack.ImageStore](r.cloud, "listImageStores", "id", r.id("secondary_storage.a")).Name, want)
		})
	}
}
