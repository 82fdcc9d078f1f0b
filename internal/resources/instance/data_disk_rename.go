package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// renameCommand is one that the stock role User lacks. A block can ask for it by a new name, or by taking an existing volume under another.
const renameCommand = "updateVolume"

func (d diskModel) renames(held types.String) bool {
	return values.IsSet(d.Name) && values.IsSet(held) && !d.Name.Equal(held)
}

func (p planner) planRename(ctx context.Context, index int, block diskModel, held types.String) {
	if block.renames(held) {
		p.RequireCommand(ctx, &p.Response.Diagnostics, diskPath(index).AtName("name"), renameCommand)
	}
}

func refusedRename(held, wanted types.String) error {
	return fmt.Errorf("the kept volume %s would be taken back as %s, and your role may not call %s to rename it."+
		" Give the block the name %[1]s", held, wanted, renameCommand)
}

// successorDisk is what pairs a block of the next instance with a kept volume. A value that is unknown is left out.
type successorDisk struct {
	Name       string `json:"name,omitempty"`
	Offering   string `json:"offering,omitempty"`
	SnapshotID string `json:"snapshot_id,omitempty"`
	VolumeID   string `json:"volume_id,omitempty"`
	Size       int64  `json:"size,omitempty"`
	DeviceID   int64  `json:"device_id,omitempty"`
	// Spares is set for a block that says to keep its volume, and Keeps if it is also known to take one back.
	Spares bool `json:"spares,omitempty"`
	Keeps  bool `json:"keeps,omitempty"`
}

func successorDisks(blocks []diskModel) (disks []successorDisk) {
	for _, b := range blocks {
		disks = append(disks, successorDisk{
			Name: b.Name.ValueString(), Offering: b.Offering.ValueString(), SnapshotID: b.SnapshotID.ValueString(), VolumeID: b.VolumeID.ValueString(),
			Size: b.Size.ValueInt64(), DeviceID: b.DeviceID.ValueInt64(), Keeps: b.Delete.Equal(no) && !b.VolumeID.IsUnknown() && !b.SnapshotID.IsUnknown(),
			Spares: b.Delete.Equal(no),
		})
	}
	return disks
}

func (d successorDisk) block() diskModel {
	return diskModel{
		Name: stringOrNull(d.Name), Offering: stringOrNull(d.Offering), SnapshotID: stringOrNull(d.SnapshotID), VolumeID: stringOrNull(d.VolumeID),
		Size: positive(d.Size), DeviceID: positive(d.DeviceID), Delete: types.BoolValue(!d.Keeps),
	}
}

func (s *successor) blocks() (blocks []diskModel) {
	for _, disk := range s.Disks {
		blocks = append(blocks, disk.block())
	}
	return blocks
}

// renamed returns the successor's first block that stands for a kept volume under another name, with its index and the
// name that the volume has. The index is -1 if there is none. In a shared lineage, no name counts as another.
func (s *successor) renamed(kept []keptVolume) (index int, block diskModel, held types.String) {
	blocks := s.blocks()
	var disks []knownDisk
	for _, volume := range kept {
		disks = append(disks, volume.asKnown(true))
	}
	for i, j := range pairDisks(blocks, disks) {
		if j >= 0 && blocks[i].takesBack(disks[j]) && (blocks[i].renames(disks[j].Name) || isShared(s.Lineage) && blocks[i].Name.IsNull()) {
			return i, blocks[i], disks[j].Name
		}
	}
	return -1, diskModel{}, types.StringNull()
}

func namelessReturn(held types.String) error {
	return fmt.Errorf("an instance whose name is generated takes a kept volume back only by the volume's own name, so its replacement would get an empty disk."+
		" Give the block `name = %s`", held)
}

// planReturn refuses a replacement whose new instance could not take a kept volume back.
func (p planner) planReturn(ctx context.Context, next *successor) {
	prior := p.Prior
	prior.DataDisks = next.spare(prior.DataDisks, p.private.Disks)
	if len(next.Disks) == 0 || !slices.ContainsFunc(values.Blocks[diskModel](prior.DataDisks), func(d diskModel) bool { return !d.Delete.ValueBool() }) {
		return
	}
	// Delete reports a failure to ask, and checks again.
	_, kept, _ := (&machine{Provider: p.Provider, m: &prior, private: p.private}).ownVolumes(ctx)
	if i, block, held := next.renamed(kept); i >= 0 && isShared(next.Lineage) {
		p.AddError(errs.AtPath(diskPath(i), namelessReturn(held)))
	} else if i >= 0 {
		p.planRename(ctx, i, block, held)
	}
}

// checkReturn is planReturn for Delete, since the plan of a tainted instance does not see its volumes.
func (x *machine) checkReturn(ctx context.Context, kept []keptVolume, next *successor) error {
	if next == nil {
		return nil
	}
	if i, block, held := next.renamed(kept); i >= 0 && isShared(next.Lineage) {
		return errs.OnAttribute("data_disk", namelessReturn(held))
	} else if i >= 0 && x.Client.Denies(ctx, renameCommand) {
		return errs.OnAttribute("data_disk", refusedRename(held, block.Name))
	}
	return nil
}
