package instance

import (
	"slices"

	"terraform-provider-cloudstack/internal/kit/values"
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
	// possibleOrigins lists the blocks' snapshots that a disk of unknown origin may have been made from.
	possibleOrigins []string
	// handedOver is set for a kept volume whose instance was replaced.
	handedOver bool
}

func (k knownDisk) madeFrom(block diskModel) bool {
	return block.SnapshotID.Equal(k.SnapshotID) || slices.Contains(k.possibleOrigins, block.SnapshotID.ValueString())
}

func (k knownDisk) anonymous() bool {
	return k.declared.Name == "" && k.declared.DeviceID == 0
}

// canBecome reports whether a block could describe this disk without a new volume.
func (k knownDisk) canBecome(block diskModel) bool {
	return block.VolumeID.IsNull() && !k.declared.Existing && (block.SnapshotID.IsNull() || k.madeFrom(block))
}

func (k knownDisk) sameOffering(block diskModel) bool {
	return block.Offering.IsNull() || block.Offering.Equal(k.Offering) || values.IsKnown(block.Offering) && k.offering.Is(block.Offering.ValueString())
}

func (k knownDisk) fitsExactly(block diskModel) bool {
	sameSize := block.Size.IsNull() || block.Size.Equal(k.Size) || k.declared.Size != 0 && block.Size.ValueInt64() == k.declared.Size
	return k.sameOffering(block) && sameSize && (k.madeFrom(block) || k.position < 0)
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
		// A snapshot may fit any disk of unknown origin, so blocks without one choose first.
		func(_ int, b diskModel, k knownDisk) bool {
			return k.canBecome(b) && k.anonymous() && unnamed(b) && k.fitsExactly(b) && b.SnapshotID.IsNull()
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

// guessedRemoval returns two disks that one block could stand for equally well, of
// which the pairing leaves one to be detached. Only their positions would decide.
func guessedRemoval(blocks []diskModel, disks []knownDisk, pairs []int) []knownDisk {
	for j, left := range disks {
		if slices.Contains(pairs, j) || left.position < 0 || !left.Delete.ValueBool() {
			continue
		}
		for i, block := range blocks {
			if pairs[i] < 0 || disks[pairs[i]].identifiedBy(block) || !left.canBecome(block) {
				continue
			}
			taken := disks[pairs[i]]
			// Dropping a named block while an unnamed one stays is a choice, not a guess.
			rival := left.anonymous() || !taken.anonymous() || !block.Name.IsNull()
			if rival && (left.fitsExactly(block) || !taken.fitsExactly(block) && (left.growsInto(block) || !taken.growsInto(block))) {
				return []knownDisk{taken, left}
			}
		}
	}
	return nil
}

// identifiedBy reports a block that names the disk by its ID, name or slot.
func (k knownDisk) identifiedBy(block diskModel) bool {
	return block.VolumeID.Equal(k.VolumeID) ||
		values.IsSet(block.Name) && (block.Name.Equal(k.Name) || block.Name.ValueString() == k.declared.Name) ||
		values.IsKnown(block.DeviceID) && (block.DeviceID.Equal(k.DeviceID) || block.DeviceID.ValueInt64() == k.declared.DeviceID)
}
