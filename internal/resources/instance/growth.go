package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/storage"
)

// growthCauses lists the attached disks that grow, on the hypervisor that never resizes them live.
func (e *updater) growthCauses() []cause {
	if e.vm.Hypervisor != catalog.XenServer {
		return nil
	}
	grows := func(prior, planned types.Int64) bool {
		return planned.IsUnknown() || planned.ValueInt64() > prior.ValueInt64()
	}
	var sizes []types.Int64
	for _, prior := range values.Blocks[diskModel](e.m.DataDisks) {
		for _, planned := range values.Blocks[diskModel](e.plan.DataDisks) {
			// A disk that changes its slot is resized while it is detached.
			if planned.VolumeID.Equal(prior.VolumeID) && planned.DeviceID.Equal(prior.DeviceID) && grows(prior.Size, planned.Size) {
				sizes = append(sizes, planned.Size)
			}
		}
	}
	rootGrows := values.IsKnown(e.m.RootDiskSize) && !e.config.RootDiskSize.IsNull() && grows(e.m.RootDiskSize, e.plan.RootDiskSize)
	causes := because(rootGrows, "root_disk_size", e.plan.RootDiskSize)
	if len(sizes) > 0 {
		causes = append(causes, cause{"data_disk", !slices.ContainsFunc(sizes, func(size types.Int64) bool { return !size.IsUnknown() })})
	}
	return causes
}

func (e *updater) applyStorage(ctx context.Context) error {
	return inOrder(ctx, e.applyRootDisk, e.applyDataDisks, e.applyVolumeTags)
}

// applyStorageLive edits the volumes without a stop, or reports that they must wait for one.
// Managed storage on KVM wants a stop too, and only its refusal tells.
func (e *updater) applyStorageLive(ctx context.Context, resize resizing) (waits bool, _ error) {
	if anyCertain(e.growthCauses()) {
		return true, nil
	}
	announced := len(e.stopCauses(resize)) > 0 || !e.shouldRun()
	err := e.applyStorage(ctx)
	switch {
	case !storage.NeedsStop(err):
		return false, err
	case !e.mayStop():
		return false, fmt.Errorf("%w Set `allow_stop_for_update = true`, or `power_state = \"stopped\"`", err)
	case !announced:
		e.diags.AddWarning(e.vm.Name+" is restarted to resize a disk", "The server would not resize it while the instance runs: "+err.Error())
	}
	return true, nil
}
