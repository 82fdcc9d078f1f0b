// Package storage simulates the commands on volumes, snapshots of volumes and of instances, and shared file systems.
package storage

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		volumePart(),
		snapshotPart(),
		vmSnapshotPart(),
		revertPart(),
		kvmPart(),
		templatePart(),
		assignmentPart(),
		uploadPart(),

		snapshotCopyPart(),
		fileSystemPart(),
	}
}
