// Package instance simulates instances, with their NICs, disks and schedules.
package instance

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		vmPart(),
		deployPart(),
		fromBackupPart(),
		listPart(),
		powerPart(),
		updatePart(),
		detailPart(),
		scalePart(),
		accessPart(),
		groupPart(),
		nicPart(),
		isoPart(),
		schedulePart(),
		placementPart(),
		ownerPart(),
		migrationPart(),
		network.RouterPart(),
		infrastructure.RestartPart(),
		network.RangePart(),
		image.StorePart(),
	}
}
