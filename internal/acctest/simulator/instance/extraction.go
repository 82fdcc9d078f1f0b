package instance

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// CheckExtraction refuses a volume that cannot be downloaded.
func (v *Volume) CheckExtraction(r *cloud.Request) error {
	switch {
	case v.State == VolumeAllocated:
		return cloud.Invalid("The volume doesn't belong to a storage pool so can't extract it")
	case v.VM != nil && v.VM.State != Stopped:
		return cloud.Denied("Invalid state of the volume with specified ID. It should be either detached or the VM should be in stopped state.")
	case v.Root && v.Template != nil && !v.Template.Removed && !v.Template.MayExtract(r):
		return cloud.Denied("The volume with specified volumeId is not allowed to be extracted")
	// That hypervisor gives a data disk no format, which the link needs.
	case !v.Root && r.Hypervisor == infrastructure.Simulator:
		return cloud.Uncaught("Command failed due to Internal Server Error")
	}
	return nil
}
