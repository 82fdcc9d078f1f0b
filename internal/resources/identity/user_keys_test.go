package identity_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestOnlyItsOwnPairIsRevokedWhereAUserHasSeveral(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.23.0.0"})
	userID := acctest.One[cloudstack.User](cloud, "listUsers", "username", "user", "listall", "true").Id
	held := func() (apiKeys []string) {
		for _, pair := range acctest.List[live.Keys](cloud, "listUserKeys", "userid", userID) {
			apiKeys = append(apiKeys, pair.APIKey)
		}
		return apiKeys
	}
	ours := func() string { return w.Object("cloudstack_user_keys.it").Text("api_key") }
	with := func(rotation string) string {
		return block("user_keys.it", contract.Args("user_id", userID, "rotation", rotation))
	}
	earlier := held()[0]

	cloud.Inject(simulator.Fault{Match: simulator.Command("registerUserKeys"), Times: 1, AfterActing: true, Drop: true})
	acctest.Equal(cloud, "warns of a revocation", strings.Contains(w.Configure(with("a")).Apply(), "will be revoked"), false)
	acctest.Equal(cloud, "pairs after a lost answer", held(), []string{earlier, ours()})

	added := acctest.One[live.Keys](cloud, "registerUserKeys", "id", userID).APIKey
	w.PlansEmpty()
	w.Configure(with("b")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "pairs after a rotation", held(), []string{earlier, added, ours()})
	w.Destroy()
	acctest.Equal(cloud, "pairs after a destroy", held(), []string{earlier, added})
}
