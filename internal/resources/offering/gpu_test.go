package offering_test

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// card makes a GPU card, whose device ID is as unique as its name.
func card(s *contract.Site) string {
	name := s.ParentName()
	return s.Parent("createGpuCard", "deleteGpuCard", "name", name, "vendorid", "fffe", "vendorname", "Acme",
		"deviceid", fmt.Sprintf("%04x", uint16(crc32.ChecksumIEEE([]byte(name)))), "devicename", "One")
}

func TestGPUCardContract(t *testing.T) {
	type gpuCard = cloudstack.GpuCard
	contract.Run(t, "cloudstack_gpu_card", func(s *contract.Site) contract.Spec[gpuCard] {
		device := func(n int) string { return fmt.Sprintf("%04x", (s.Number()+n)%0x10000) }
		return contract.Spec[gpuCard]{
			Find:   contract.Named[gpuCard](s, "listGpuCards"),
			Facts:  func(c gpuCard) []string { return []string{c.Vendorid, c.Deviceid, c.Devicename} },
			Config: contract.Args("name", s.Name("card"), "vendor_id", "fffd", "vendor_name", "Acme", "device_id", device(0)),
			Create: contract.Stage{Config: `device_name = "One"`, Facts: []string{"fffd", device(0), "One"}},
			Edit:   contract.Stage{Config: `device_name = "Two"`, Facts: []string{"fffd", device(0), "Two"}},
			Drift:  func(c gpuCard) { s.Do("updateGpuCard", "id", c.Id, "devicename", "Other") },
			Delete: func(c gpuCard) { s.Do("deleteGpuCard", "id", c.Id) },
			Samples: contract.Samples{
				"name":        texts(s.Name("one"), s.Name("two")),
				"vendor_id":   texts("fffd", "fffc"),
				"vendor_name": texts("Acme", "Apex"),
				"device_id":   texts(device(0), device(1)),
				"device_name": texts("One", "Two"),
			},
		}
	}, contract.ForRootAdmins(), contract.Since("4.21.0.0"))
}

func TestVGPUProfileContract(t *testing.T) {
	type profile = cloudstack.VgpuProfile
	contract.Run(t, "cloudstack_vgpu_profile", func(s *contract.Site) contract.Spec[profile] {
		cardID := card(s)
		return contract.Spec[profile]{
			Find: contract.Named[profile](s, "listVgpuProfiles"),
			Facts: func(p profile) []string {
				return []string{p.Description, fmt.Sprint(p.Maxvgpuperphysicalgpu, p.Videoram)}
			},
			Config: contract.Args("name", s.Name("half"), "gpu_card_id", cardID),
			Create: contract.Stage{Config: contract.Args("description", "Half", "max_vgpu_per_physical_gpu", "2"), Facts: []string{"Half", "2 0"}},
			Edit:   contract.Stage{Config: `video_ram = 512`, Facts: []string{"", "0 512"}},
			Drift:  func(p profile) { s.Do("updateVgpuProfile", "id", p.Id, "videoram", "64") },
			Delete: func(p profile) { s.Do("deleteVgpuProfile", "id", p.Id) },
			Samples: contract.Samples{
				"gpu_card_id":               contract.Another(cardID, func() string { return card(s) }),
				"name":                      texts(s.Name("one"), s.Name("two")),
				"description":               texts("One", "Two"),
				"max_vgpu_per_physical_gpu": texts("2", "4"),
				"video_ram":                 texts("512", "1024"),
				"max_heads":                 texts("1", "2"),
				"max_resolution_x":          texts("1920", "3840"),
				"max_resolution_y":          texts("1080", "2160"),
			},
		}
	}, contract.ForRootAdmins(), contract.Since("4.21.0.0"))
}

func TestAnOfferingDoesNotGoWithItsGPU(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.21")
	gpu := acctest.Block("gpu_card.it", contract.Args("name", "a10", "vendor_id", "fffb", "vendor_name", "Acme", "device_id", "0001", "device_name", "A10")) +
		acctest.Block("vgpu_profile.it", `name = "half"`, "gpu_card_id = cloudstack_gpu_card.it.id")
	w.Configure(gpu + acctest.Block("service_offering_unconstrained.it", `name = "gpu"`, `display_text = "GPU"`,
		"gpu = { vgpu_profile_id = cloudstack_vgpu_profile.it.id }")).Apply()
	w.PlansEmpty()
	profileID := w.Object("cloudstack_vgpu_profile.it").Text("id")
	acctest.Equal(cloud, "GPUs", acctest.One[serviceOffering](cloud, "listServiceOfferings", "vgpuprofileid", profileID).Gpucount, 1)

	byHand := cloud.Make("createServiceOffering", small("by-hand", "vgpuprofileid", profileID)...)
	w.Fails("destroy", `would also erase service offering "by-hand"`)
	cloud.Do("deleteServiceOffering", "id", byHand)
	cloud.Says(w.Destroy(), "2 destroyed")
}
