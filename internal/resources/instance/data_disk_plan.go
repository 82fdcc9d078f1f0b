package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

func (p planner) planDataDisks(ctx context.Context) {
	if p.Config.DataDisks.IsUnknown() || values.IsEmpty(p.Config.DataDisks) && values.IsEmpty(p.Prior.DataDisks) {
		return
	}
	blocks := values.Blocks[diskModel](p.Config.DataDisks)
	disks := p.knownDisks(ctx, blocks)
	pairs := pairDisks(blocks, disks)
	if doubt := guessedRemoval(blocks, disks, pairs); doubt != nil && !p.Replacing() {
		p.AddError(errs.OnAttribute("data_disk", fmt.Errorf("one block could stand for either of the volumes %s, and the other would be detached."+
			" Give each block a `name`, in an apply that changes nothing else, and then keep the name of the volume that stays", core.Enumerate(describeDisks(doubt)))))
		return
	}
	reclaims := p.planReclaim(ctx, blocks)
	for i, j := range pairs {
		have := knownDisk{diskModel: diskModel{
			Offering: unknown, VolumeID: unknown, Name: unknown,
			Size: types.Int64Unknown(), MinIOPS: types.Int64Unknown(), MaxIOPS: types.Int64Unknown(),
		}}
		if j >= 0 {
			have = disks[j]
		} else if id, kept := reclaims[i]; kept {
			have.VolumeID = id
		} else if values.IsSet(blocks[i].Name) && blocks[i].VolumeID.IsNull() {
			p.warnOfNamesake(ctx, i, blocks[i].Name.ValueString())
		}
		if j < 0 && values.IsSet(blocks[i].SnapshotID) {
			p.planRestore(ctx, i, blocks[i].SnapshotID.ValueString())
		}
		if have.position < 0 && blocks[i].VolumeID.IsNull() {
			p.warnImported("data_disk", fmt.Sprintf("A block takes over the attached volume %s. No other resource may manage it.", have.Name))
		}
		if j >= 0 && !p.Replacing() {
			p.planRename(ctx, i, blocks[i], have.Name)
		} else if values.IsSet(blocks[i].VolumeID) && values.IsSet(blocks[i].Name) {
			// The apply reports a volume that cannot be read.
			if volume, err := p.Client.Storage.Volume(ctx, p.Plan.Project.ValueString(), blocks[i].VolumeID.ValueString()); err == nil {
				p.planRename(ctx, i, blocks[i], stringOrNull(volume.Name))
			}
		}
		blocks[i] = p.planDisk(i, blocks[i], have)
	}
	p.Plan.DataDisks = values.BlockList(p.Plan.DataDisks, blocks)
	for j, disk := range disks {
		if disk.position >= 0 && !disk.declared.Existing && !slices.Contains(pairs, j) && !p.Replacing() {
			summary := fmt.Sprintf("The data disk %s of %s will be detached and kept", disk.Name, p.Prior.Name.ValueString())
			p.Response.Diagnostics.AddAttributeWarning(path.Root("data_disk"), summary,
				fmt.Sprintf("No block stands for the volume %s (%s) any more. Delete it yourself, or import it as a cloudstack_disk.",
					disk.Name, disk.VolumeID.ValueString()))
		}
	}
}

func disksInState(blocks types.List, declared map[string]diskKeys) (disks []knownDisk) {
	for i, disk := range values.Blocks[diskModel](blocks) {
		disks = append(disks, knownDisk{diskModel: disk, declared: declared[disk.VolumeID.ValueString()], position: i})
	}
	return disks
}

// knownDisks lists the disks in state, and for an imported instance its other data disks.
func (p planner) knownDisks(ctx context.Context, blocks []diskModel) (disks []knownDisk) {
	disks = disksInState(p.Prior.DataDisks, p.private.Disks)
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
		} else if p.private.Imported && volume.Type != storage.RootVolume {
			disks = append(disks, knownDisk{
				diskModel: diskModel{}.fromAPI(volume, volume.Virtualmachineid), offering: offeringOf(volume), position: -1,
				possibleOrigins: possibleOrigins(ctx, p.Client, volume, blocks),
			})
		}
	}
	return disks
}

// possibleOrigins lists the blocks' snapshots that the volume may have been made from.
func possibleOrigins(ctx context.Context, client *service.Client, volume *cloudstack.Volume, blocks []diskModel) (ids []string) {
	for _, block := range blocks {
		if values.IsSet(block.SnapshotID) && client.Storage.MayComeFrom(ctx, volume, block.SnapshotID.ValueString()) {
			ids = append(ids, block.SnapshotID.ValueString())
		}
	}
	return ids
}

// planDisk completes a block from the disk that it stands for.
func (p planner) planDisk(index int, block diskModel, have knownDisk) diskModel {
	if !have.sameOffering(block) {
		have.Size, have.MinIOPS, have.MaxIOPS = types.Int64Unknown(), types.Int64Unknown(), types.Int64Unknown()
	}
	if values.IsKnown(block.Size) && block.Size.ValueInt64() < have.Size.ValueInt64() && !p.Replacing() {
		block.Size = p.planSmallerDisk(index, block.Size.ValueInt64(), have)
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

// planSmallerDisk keeps the size of a volume that was grown elsewhere, and refuses an edit that would shrink one.
func (p planner) planSmallerDisk(index int, wanted int64, have knownDisk) types.Int64 {
	at, held := diskPath(index).AtName("size"), have.Size.ValueInt64()
	// The CLI accepts a prior value in place of a configured one only at the same position.
	if wanted >= cmp.Or(have.declared.Size, held) && have.position == index {
		p.Response.Diagnostics.AddAttributeWarning(at, fmt.Sprintf("The volume %s is larger than configured", have.Name),
			fmt.Sprintf("It has been grown to %d GiB elsewhere, and cannot shrink. Set `size` to that.", held))
	} else {
		p.AddError(errs.AtPath(at, fmt.Errorf("the volume %s has %d GiB, and cannot shrink to %d. Set `size` to what it has,"+
			" or remove the block in one apply and add it in the next for a new, empty disk", have.Name, held, wanted)))
	}
	return have.Size
}

// planRestore refuses a snapshot that is gone, since the block's former volume is detached before the new one is made.
func (p planner) planRestore(ctx context.Context, index int, snapshotID string) {
	p.Names.Announce(kit.RestoredSnapshot, snapshotID, "")
	if _, err := p.Client.Storage.VolumeSnapshot(ctx, p.Plan.Project.ValueString(), snapshotID); api.IsNotFound(err) {
		p.AddError(errs.AtPath(diskPath(index).AtName("snapshot_id"), fmt.Errorf("%w, so no disk can be restored from it", err)))
	}
}
