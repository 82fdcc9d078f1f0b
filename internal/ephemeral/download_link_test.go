package ephemeral_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheLinkToAnImageStaysOutOfState(t *testing.T) {
	for kind, source := range map[string]string{
		"template": contract.Args("url", "http://images.example.com/a.vhd", "format", "VHD", "hypervisor", simulator.Hypervisor),
		"iso":      contract.Args("url", "http://images.example.com/a.iso"),
	} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
			config := func(extractable string) string {
				return acctest.Block(kind+".it", source, contract.Args("name", "it", "zone", simulator.Zone, "os_type", simulator.OSType, "is_extractable", extractable)) +
					fmt.Sprintf("ephemeral \"cloudstack_%s_download_link\" \"it\" { %[1]s_id = cloudstack_%[1]s.it.id }\n", kind) +
					received("ephemeral.cloudstack_"+kind+"_download_link.it.url")
			}
			w := cloud.Workspace().Configure(config("true"))
			w.Apply()
			id, word := w.Object("cloudstack_"+kind+".it").Text("id"), strings.ToUpper(kind[:1])+kind[1:]
			keepsOutOfState(cloud, w, acctest.One[struct{ URL string }](cloud, "extract"+word, "id", id, "mode", "HTTP_DOWNLOAD").URL)
			w.Configure(config("false")).Fails("apply", "Set `is_extractable = true`")
			w.Configure("").Apply()
		})
	}
}

func TestAVolumeIsCopiedOnlyWhileTheLinkIsEnabled(t *testing.T) {
	acctest.TerraformOnly(t, "terraform.applying")
	cloud := acctest.New(t, simulator.Options{})
	stack := acctest.Network("it", "10.1.1.0/24") + acctest.Instance("it", "it", `power_state = "stopped"`)
	w := cloud.Workspace().Configure(acctest.Network("it", "10.1.1.0/24") + acctest.Instance("it", "it"))
	w.Apply()
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes").Id
	link := fmt.Sprintf("ephemeral \"cloudstack_volume_download_link\" \"it\" {\nvolume_id = %q\nenabled = terraform.applying\n"+
		"depends_on = [cloudstack_instance.it]\n}\n", root) + received("ephemeral.cloudstack_volume_download_link.it.url")
	w.Configure(stack + link).Apply()
	acctest.Equal(cloud, "a link was received", strings.Contains(w.Read("received"), "/userdata/"), true)
	acctest.Equal(cloud, "the link is in state", strings.Contains(w.Read(acctest.StateFile), w.Read("received")), false)
	sent := cloud.Changes()
	w.PlansEmpty()
	acctest.Equal(cloud, "the changes after a plan", cloud.Changes(), sent)
	w.Configure("").Apply()
}
