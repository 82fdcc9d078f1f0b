package image_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestISOContract(t *testing.T) {
	type iso = cloudstack.Template
	contract.Run(t, "cloudstack_iso", func(s *contract.Site) contract.Spec[iso] {
		first, second := s.Name("installer"), s.Name("drivers")
		// Users cannot change this on a project's image.
		extractable := fmt.Sprint(s.Project == "" || s.RootAdmin() && s.AtLeast("4.19.1"))
		return contract.Spec[iso]{
			Find: contract.Named[iso](s, "listIsos", "isofilter", "self"),
			Facts: func(i iso) []string {
				return []string{i.Name, fmt.Sprint(i.Isready, i.Bootable, i.Isextractable), contract.Tags(i.Tags)}
			},
			Config: s.InProject() + contract.Args("zone", s.Zone, "url", s.ISOURL, "os_type", s.OSType),
			Create: contract.Stage{Config: contract.Args("name", first), Facts: []string{first, "true true false", ""}},
			Edit: contract.Stage{
				Config: contract.Args("name", second, "bootable", "false", "is_extractable", extractable) + `tags = { a = "1" }`,
				Facts:  []string{second, "true false " + extractable, "a=1"},
			},
			Drift:      func(i iso) { s.Do("updateIso", "id", i.Id, "name", first, "bootable", "true") },
			Delete:     func(i iso) { s.Do("deleteIso", "id", i.Id) },
			Unreported: []string{"url"},
			Samples:    isoSamples(s),
		}
	})
}

func TestAnISOIsFoundAndMounted(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: playing("4.22.1.0")})
	config := func(url, more string) string {
		return `resource "cloudstack_iso" "it" {` + "\n" +
			contract.Args("name", "drivers", "zone", simulator.Zone, "url", "http://images.example.com/"+url) + more + "\n}\n" +
			`data "cloudstack_iso" "it" { name = cloudstack_iso.it.name }` + "\n" + acctest.Network("it", "10.1.1.0/24") +
			acctest.Instance("it", "it", "iso = data.cloudstack_iso.it.id")
	}
	w := cloud.Workspace().Configure(config("drivers.iso", ""))
	w.Fails("plan", "a bootable ISO needs `os_type`")
	w.Configure(config("drivers.iso", "bootable = false")).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "in the drive", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Isoid, w.Object("cloudstack_iso.it").Text("id"))
	cloud.Says(w.Configure(config("other.iso", "bootable = false")).Run("plan"), `ISO "drivers" is in use`)
	refused := w.Fails("apply", "With `create_before_destroy`, its instances move")
	acctest.Equal(cloud, "blames os_type", strings.Contains(refused, "`os_type` names"), false)
}

func iso(name string, arguments ...string) string {
	return acctest.Block("iso."+name, append(arguments, contract.Args("name", name, "url", "http://images.example.com/"+name+".iso", "bootable", "false"))...)
}

func TestAFailedISODownloadIsNotTakenForASlowOne(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs downloads that fail")
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0"})
	w.Configure(iso("partial", `timeouts { create = "1m" }`)).Fails("apply", "the download failed in zone ... Connection timed out")

	// A project's members are shown no status. The timeout grows until it outlasts the registration.
	w = cloud.As(simulator.User).Workspace()
	var output string
	for seconds := 1; output == "" || seconds < 100 && len(w.Objects("cloudstack_iso.missing")) == 0; seconds *= 2 {
		output = w.Configure(iso("missing", inZone, inProject, fmt.Sprintf(`timeouts { create = "%ds" }`, seconds))).Fails("apply", "timed out")
	}
	cloud.Says(output, "has failed unseen: check the URL")
}
