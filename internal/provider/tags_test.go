package provider_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestIgnoredTagsStayOnTheServerAndOutOfState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	config := func(tags string) string {
		return fmt.Sprintf(`
provider "cloudstack" {
  ignore_tags {
    keys         = ["backup"]
    key_prefixes = ["scanner:"]
  }
}
resource "cloudstack_disk" "it" {
  name          = "tagged"
  disk_offering = %q
  zone          = %q
  tags          = %s
}`, simulator.SmallDisk, acctest.Zone, tags)
	}
	w := cloud.Workspace().Configure(config(`{ env = "live" }`))
	w.Apply()
	id := w.Object("cloudstack_disk.it").Text("id")
	acctest.Owner{Cloud: cloud}.Tag("Volume", id, "backup", "daily", "scanner:seen", "yes")
	w.PlansEmpty()

	w.Configure(config("{}")).Applies("0 added, 1 changed, 0 destroyed")
	held := api.TagMap(acctest.One[cloudstack.Volume](cloud, "listVolumes", "id", id).Tags)
	acctest.Equal(cloud, "the server's tags", held, map[string]string{"backup": "daily", "scanner:seen": "yes"})
	acctest.Equal(cloud, "tags_all", w.Object("cloudstack_disk.it").Text("tags_all"), "{}")

	w.Configure(config(`{ "scanner:own" = "x" }`)).Fails("plan", "`ignore_tags` covers the key \"scanner:own\"")
}
