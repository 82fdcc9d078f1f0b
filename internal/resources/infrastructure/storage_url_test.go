package infrastructure_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAStoragePasswordIsSentAndShownNowhere(t *testing.T) {
	const secret = "AQD/x+swordfish=="
	for _, each := range []struct{ kind, command, common, bare, credentials, whole string }{
		{"storage_pool", "createStoragePool", args("name", "a", "scope", "ZONE", "hypervisor", simulator.Hypervisor),
			"rbd://mon1/cloudstack", "cloudstack:" + secret, "rbd://cloudstack:" + secret + "@mon1/cloudstack"},
		{"secondary_storage", "addImageStore", args("storage_provider", "SMB"),
			"cifs://files/images", "user=a&password=" + secret, "cifs://files/images?user=a&password=" + secret},
	} {
		t.Run(each.kind, func(t *testing.T) {
			acctest.SimulatorOnly(t, "the Simulator hypervisor has no Ceph or SMB storage")
			cloud, w := acctest.Administered(t, simulator.Options{})
			config := func(more string) string {
				return block(each.kind+".a", each.common, args("zone_id", cloud.IDOf("listZones", acctest.Zone)), more)
			}
			refusal := w.Configure(config(args("url", each.whole))).Fails("plan", "move the credentials to `credentials_wo`")

			cloud.Inject(simulator.Fault{Match: simulator.Command(each.command), Times: 1, Code: 431, Text: "Cannot reach " + each.whole})
			failure := w.Configure(config(args("url", each.bare, "credentials_wo", each.credentials))).Fails("apply", "Cannot reach")
			cloud.ResetCalls()
			shown := refusal + failure + w.Apply() + w.Read(acctest.StateFile)
			acctest.Equal(cloud, "the secret is shown", strings.Contains(shown, "swordfish"), false)
			sent := cloud.Calls()[slices.IndexFunc(cloud.Calls(), simulator.Command(each.command))]
			acctest.Equal(cloud, "the URL that was sent", sent.Params.Get("url"), each.whole)
			w.PlansEmpty()

			// State from before there was such an argument.
			w.Write(acctest.StateFile, strings.Replace(w.Read(acctest.StateFile), `"url": "`+each.bare, `"url": "`+each.whole, 1))
			w.Configure(config(args("url", each.whole))).PlansEmpty()
			w.Configure(config(args("url", each.bare, "credentials_wo", each.credentials))).Applies("0 added, 1 changed, 0 destroyed")
			acctest.Equal(cloud, "the secret is in state", strings.Contains(w.Read(acctest.StateFile), "swordfish"), false)
		})
	}
}
