package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestAnAddressLeavesTheTagsOfItsEarlierHolderAlone(t *testing.T) {
	cloud := served(t, simulator.Outsider, simulator.Options{})
	theirs := networks(cloud, 1)[0]
	id := cloud.Make("associateIpAddress", "networkid", theirs)
	address := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", id).Ipaddress
	acctest.Owner{Cloud: cloud}.Tag("PublicIpAddress", id, "env", "prod", "team", "theirs")
	cloud.Do("deleteNetwork", "id", theirs)

	cloud.As(simulator.User)
	network := networks(cloud, 1)[0]
	config := func(tags string) string {
		return block("cloudstack_ipaddress.it", fmt.Sprintf("network_id = %q\nip_address = %q", network, address), "tags = "+tags)
	}
	held := func() map[string]string {
		return api.TagMap(acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", id).Tags)
	}
	w := cloud.Workspace().Configure(config(`{ env = "prod", role = "web" }`))
	w.Apply()
	w.PlansEmpty()
	w.Configure(config(`{ Team = "ours" }`)).Fails("apply", `still has the tag "team" of an account that held it earlier`)
	w.Configure(config(`{ role = "db" }`)).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "tags", held(), map[string]string{"env": "prod", "team": "theirs", "role": "db"})

	// With a router, the network keeps its source NAT address.
	cloud.Do("deployVirtualMachine", "zoneid", cloud.IDOf("listZones", acctest.Zone), "networkids", network,
		"serviceofferingid", cloud.IDOf("listServiceOfferings", "Small Instance"),
		"templateid", cloud.IDOf("listTemplates", acctest.Template, "templatefilter", "executable", "zoneid", cloud.IDOf("listZones", acctest.Zone)))
	says(t, w.Destroy(), "stays with its network")
	acctest.Equal(cloud, "tags", held(), map[string]string{"env": "prod", "team": "theirs"})
}

func TestATagThatTheDatabaseCannotStoreIsRefused(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	output := cloud.Workspace().Configure(acctest.Network("it", "10.1.1.0/24", `tags = { mood = "😀", "𝒦" = "key", name = "漢é" }`)).
		Fails("validate", "cannot store '😀' (U+1F600)", "(U+1D4A6)")
	doesNotSay(t, output, "cannot store '漢'")
}
