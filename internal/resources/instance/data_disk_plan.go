package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// diskKeys says which identifying arguments a block had, and the size that it asked for.
type diskKeys struct {
	Existing bool   `json:"existing,omitempty"`
	Name     string `json:"name,omitempty"`
	DeviceID int64  `json:"device_id,omitempty"`
	Size     int64  `json:"size,omitempty"`
}

func keysOf(declared diskModel) diskKeys {
	return diskKeys{!declared.VolumeID.IsNull(), declared.Name.ValueString(), declared.DeviceID.ValueInt64(), declared.Size.ValueInt64()}
}

// knownDisk is a volume that a block may stand for.
type knownDisk struct {
	diskModel
	declared diskKeys
	offering api.Named
	// position is that of its block in state, or -1 for a disk of an imported instance that has none yet.
	position int
}

func (k knownDisk) anonymous() bool {
	return k.declared.Name == "" && k.declared.DeviceID == 0
}

// canBecome reports whether a block could describe this disk without a new volume.
func (k knownDisk) canBecome(block diskModel) bool {
	return block.VolumeID.IsNull() && !k.declared.Existing && (block.SnapshotID.IsNull() || block.SnapshotID.Equal(k.SnapshotID))
}

func (k knownDisk) sameOffering(block diskModel) bool {
	return block.Offering.IsNull() || block.Offering.Equal(k.Offering) || values.IsKnown(block.Offering) && k.offering.Is(block.Offering.ValueString())
}

func (k knownDisk) fitsExactly(block diskModel) bool {
	sameSize := block.Size.IsNull() || block.Size.Equal(k.Size) || k.declared.Size != 0 && block.Size.ValueInt64() == k.declared.Size
	return k.sameOffering(block) && sameSize && (block.SnapshotID.Equal(k.SnapshotID) || k.position < 0)
}

func (k knownDisk) growsInto(block diskModel) bool {
	return k.fitsExactly(block) || k.sameOffering(block) && (block.Size.IsUnknown() || block.Size.ValueInt64() >= k.Size.ValueInt64())
}

// pairDisks returns for each block the index of its disk, or -1 for a new one.
// The rules run from the surest to the weakest, and none takes what an earlier one has.
func pairDisks(blocks []diskModel, disks []knownDisk) []int {
	inPlace := func(i int, k knownDisk) bool { return k.position == i }
	unnamed := func(b diskModel) bool { return b.Name.IsNull() && b.DeviceID.IsNull() }
	// If every block could be the disk in its place, grown or not, nothing has moved.
	unmoved := len(blocks) == len(disks)
	for i := 0; unmoved && i < len(blocks); i++ {
		unmoved = inPlace(i, disks[i]) && disks[i].growsInto(blocks[i])
	}
	rules := []func(i int, b diskModel, k knownDisk) bool{
		func(_ int, b diskModel, k knownDisk) bool { return b.VolumeID.Equal(k.VolumeID) },
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && values.IsSet(b.Name) && (b.Name.Equal(k.Name) || b.Name.ValueString() == k.declared.Name)
		},
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && values.IsKnown(b.DeviceID) && (b.DeviceID.ValueInt64() == k.declared.DeviceID || k.position < 0 && b.DeviceID.Equal(k.DeviceID))
		},
		func(i int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && unmoved && inPlace(i, k) && k.anonymous() && unnamed(b)
		},
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && k.anonymous() && unnamed(b) && k.fitsExactly(b)
		},
		// From here on, a block has gained or lost its name or slot, or has been edited.
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && values.IsKnown(b.DeviceID) && b.DeviceID.Equal(k.DeviceID)
		},
		func(i int, b diskModel, k knownDisk) bool { return k.canBecome(b) && inPlace(i, k) && k.growsInto(b) },
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && k.position >= 0 && k.anonymous() && unnamed(b) && k.growsInto(b)
		},
		func(i int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && inPlace(i, k) && k.anonymous() && unnamed(b)
		},
	}
	pairs := slices.Repeat([]int{-1}, len(blocks))
	for _, rule := range rules {
		for i, block := range blocks {
			for j, disk := range disks {
				if pairs[i] < 0 && !slices.Contains(pairs, j) && rule(i, block, disk) {
					pairs[i] = j
				}
			}
		}
	}
	return pairs
}

func (p planner) planDataDisks(ctx context.Context) {
	if p.Config.DataDisks.IsUnknown() || values.IsEmpty(p.Config.DataDisks) && values.IsEmpty(p.Prior.DataDisks) {
		return
	}
	blocks := values.Blocks[diskModel](p.Config.DataDisks)
	disks := p.knownDisks(ctx, blocks)
	pairs := pairDisks(blocks, disks)
	for i, j := range pairs {
		have := knownDisk{diskModel: diskModel{
			Offering: unknown, VolumeID: unknown, Name: unknown,
			Size: types.Int64Unknown(), MinIOPS: types.Int64Unknown(), MaxIOPS: types.Int64Unknown(),
		}}
		if j >= 0 {
			have = disks[j]
		}
		if have.position < 0 && blocks[i].VolumeID.IsNull() {
			p.warnImported("data_disk", fmt.Sprintf("A block takes over the attached volume %s. No other resource may manage it.", have.Name))
		}
		blocks[i] = p.planDisk(i, blocks[i], have)
	}
	p.Plan.DataDisks = values.BlockList(p.Plan.DataDisks, blocks)
	for j, disk := range disks {
		if disk.position >= 0 && disk.Delete.ValueBool() && !slices.Contains(pairs, j) && len(p.Response.RequiresReplace) == 0 {
			p.Response.Diagnostics.AddAttributeWarning(path.Root("data_disk"), "A data disk will be deleted",
				fmt.Sprintf("No block stands for the volume %s (%s) any more.", disk.Name, disk.VolumeID.ValueString()))
		}
	}
}

// knownDisks lists the disks in state, and for an imported instance its other data disks.
func (p planner) knownDisks(ctx context.Context, blocks []diskModel) (disks []knownDisk) {
	for i, disk := range values.Blocks[diskModel](p.Prior.DataDisks) {
		disks = append(disks, knownDisk{diskModel: disk, declared: p.private.Disks[disk.VolumeID.ValueString()], position: i})
	}
	// State has an offering's name or its ID, and a block may now use the other.
	respelt := slices.ContainsFunc(blocks, func(b diskModel) bool {
		return !slices.ContainsFunc(disks, func(k knownDisk) bool { return k.sameOffering(b) })
	})
	if p.Creating || !p.private.Imported && !respelt {
		return disks
	}
	volumes, err := p.attachedVolumes(ctx)
	p.AddError(err)
	slices.SortFunc(volumes, func(a, b *cloudstack.Volume) int { return cmp.Compare(a.Deviceid, b.Deviceid) })
	for _, volume := range volumes {
		if at := slices.IndexFunc(disks, func(k knownDisk) bool { return k.VolumeID.ValueString() == volume.Id }); at >= 0 {
			disks[at].offering = offeringOf(volume)
		} else if p.private.Imported && volume.Type != service.RootVolume {
			found := diskModel{SnapshotID: stringOrNull(volume.Snapshotid)}.fromAPI(volume, volume.Virtualmachineid)
			disks = append(disks, knownDisk{diskModel: found, offering: offeringOf(volume), position: -1})
		}
	}
	return disks
}

// planDisk completes a block from the disk that it stands for.
func (p planner) planDisk(index int, block diskModel, have knownDisk) diskModel {
	if !have.sameOffering(block) {
		have.Size, have.MinIOPS, have.MaxIOPS = types.Int64Unknown(), types.Int64Unknown(), types.Int64Unknown()
	}
	if values.IsKnown(block.Size) && block.Size.ValueInt64() < have.Size.ValueInt64() && len(p.Response.RequiresReplace) == 0 {
		p.AddError(errs.AtPath(diskPath(index).AtName("size"), fmt.Errorf("the volume %s has %d GiB, and cannot shrink to %d. Set `size` to what it has,"+
			" or remove the block in one apply and add it in the next for a new, empty disk", have.Name, have.Size.ValueInt64(), block.Size.ValueInt64())))
	}
	deletes := types.BoolValue(block.VolumeID.IsNull())
	if block.VolumeID.IsUnknown() {
		deletes = types.BoolUnknown()
	}
	return diskModel{
		Offering: values.Coalesce(block.Offering, have.Offering), SnapshotID: block.SnapshotID,
		Size: values.Coalesce(block.Size, have.Size), MinIOPS: values.Coalesce(block.MinIOPS, have.MinIOPS), MaxIOPS: values.Coalesce(block.MaxIOPS, have.MaxIOPS),
		VolumeID: values.Coalesce(block.VolumeID, have.VolumeID), Name: values.Coalesce(block.Name, have.Name),
		DeviceID: values.Coalesce(block.DeviceID, values.Coalesce(have.DeviceID, types.Int64Unknown())),
		Delete:   values.Coalesce(block.Delete, deletes),
	}
}
