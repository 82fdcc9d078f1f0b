package contract

import (
	"cmp"
	"os"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Inventory names what a cloud offers. Contracts take such names from here alone.
type Inventory struct {
	Zone, Hypervisor, OSType, Template string
	// TemplateURL serves an image in TemplateFormat.
	TemplateURL, TemplateFormat string
	// The small instance has 512 MiB of memory.
	SmallOffering, MediumOffering string
	// The small disk has 5 GiB, and the medium one 20.
	SmallDisk, MediumDisk, CustomDisk string

	NetworkOffering, TierOffering, OtherTierOffering, VPCOffering string

	project string
}

// inventory is that of the official simulator image, which our simulator has too.
func inventory() Inventory {
	return Inventory{
		Zone: simulator.Zone, Hypervisor: simulator.Hypervisor, OSType: simulator.OSType, Template: simulator.Template,
		// The simulator takes a while to download an image of this name.
		TemplateURL: cmp.Or(os.Getenv("CLOUDSTACK_TEMPLATE_URL"), "http://images.example.com/slow.vhd"), TemplateFormat: "VHD",
		SmallOffering: simulator.SmallOffering, MediumOffering: simulator.MediumOffering,
		SmallDisk: simulator.SmallDisk, MediumDisk: simulator.MediumDisk, CustomDisk: simulator.CustomDisk,
		NetworkOffering: simulator.IsolatedNetworkOffering, VPCOffering: simulator.VPCOffering,
		TierOffering: simulator.TierNetworkOffering, OtherTierOffering: simulator.TierNoLBNetworkOffering,
		project: simulator.Project,
	}
}
