package infrastructure_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestARefusalDoesNotQuoteASecretDetail(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	r.cloud.Inject(simulator.Fault{Match: simulator.Command("addImageStore"), Code: 431, Text: "cannot sign in with open+sesame"})
	r.with(block("secondary_storage.a", zoneA, args("storage_provider", "NFS", "url", "nfs://10.20.0.5/images"), `details_wo = { key = "open sesame" }`)).
		Fails("apply", "cannot sign in with (hidden)")
}
