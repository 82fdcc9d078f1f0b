package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// reclaimed returns, for each block of a new instance, the kept volume that it takes, or nil.
// due holds the volumes that the instance before it has yet to let go of.
func reclaimed(ctx context.Context, client *service.Client, config *model, owner api.Owner, zoneID string, due []knownDisk) ([]*knownDisk, error) {
	declared, shared := values.Blocks[diskModel](config.DataDisks), isShared(config.lineage())
	// With a backup, the blocks stand for its disks, and kept volumes stay as they are.
	if !slices.ContainsFunc(declared, diskModel.mayReclaim) || config.lineage() == "" || !values.IsEmpty(config.BackupID) {
		return nil, nil
	}
	kept, err := keptDisks(ctx, client, config, owner, zoneID)
	if err != nil {
		return nil, err
	}
	// Where several resources may have the lineage, only a volume's own name tells whose it is.
	kept = append(slices.DeleteFunc(kept, func(k knownDisk) bool {
		named := slices.ContainsFunc(declared, func(d diskModel) bool { return d.Name.Equal(k.Name) })
		return shared && !named || slices.ContainsFunc(due, func(d knownDisk) bool { return d.VolumeID.Equal(k.VolumeID) })
	}), due...)
	taken := make([]*knownDisk, len(declared))
	for i, j := range pairDisks(declared, kept) {
		if j < 0 || !declared[i].takesBack(kept[j]) || shared && !declared[i].Name.Equal(kept[j].Name) {
			continue
		}
		twins := slices.DeleteFunc(slices.Clone(kept), func(k knownDisk) bool {
			return shared && !k.Name.Equal(kept[j].Name) || !shared && k.position != kept[j].position
		})
		if len(twins) > 1 {
			return nil, fmt.Errorf("several volumes were kept for instances like this one: %s. Name the right one in `volume_id`, or remove the tag %s from the others",
				core.Enumerate(describeDisks(twins)), keptForTag)
		}
		taken[i] = &kept[j]
	}
	return taken, nil
}

// reclaimKeptVolumes gives the plan's blocks the volumes that an earlier instance left for them.
func (e *updater) reclaimKeptVolumes(ctx context.Context, d *instance.Deployment) error {
	projectID, _ := d.GetProjectid()
	zoneID, _ := d.GetZoneid()
	taken, err := reclaimed(ctx, e.Client, e.config, cmp.Or(e.m.Named(), api.Owner{ProjectID: projectID}), zoneID, nil)
	planned := values.Blocks[diskModel](e.plan.DataDisks)
	for i, kept := range taken {
		if kept == nil {
			continue
		}
		if planned[i].renames(kept.Name) && e.Client.Denies(ctx, renameCommand) {
			return refusedRename(kept.Name, planned[i].Name)
		}
		planned[i].VolumeID = kept.VolumeID
	}
	e.plan.DataDisks = values.BlockList(e.plan.DataDisks, planned)
	return err
}

// predecessorKeepsKey passes the kept volumes of an instance to the second call of its replacement, if the name stays.
// With another name it may be create_before_destroy, and then the new instance cannot have them.
const predecessorKeepsKey private.Key[[]keptPlace] = "predecessor_keeps"

func (p planner) noteKeptVolumes(ctx context.Context) {
	if values.IsEmpty(p.Prior.DataDisks) || !values.IsSet(p.Config.Name) || p.Config.lineage() != p.Prior.lineage() {
		predecessorKeepsKey.Remove(ctx, p.Private, p.Diagnostics)
		return
	}
	predecessorKeepsKey.Set(ctx, p.Private, keptPlaces(successorOf(&p.Config).spare(p.Prior.DataDisks, p.private.Disks), p.private.Disks), p.Diagnostics)
}

// dueVolumes returns those of them that the apply is certain to find.
func (p planner) dueVolumes(ctx context.Context, owner api.Owner, zoneID string) (due []knownDisk) {
	old := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project)
	for _, place := range predecessorKeepsKey.Get(ctx, p.Private, p.Diagnostics) {
		volume, err := p.Client.Storage.Volume(ctx, owner.ProjectID, place.VolumeID)
		ours := err == nil && old != nil && cmp.Or(volume.Virtualmachineid, old.ID) == old.ID
		if ours && volume.Zoneid == zoneID && volumeOwner(ctx, p.Client, volume) == owner && !p.Client.Denies(ctx, "createTags") {
			due = append(due, keptVolume{volume, place}.asKnown(true))
		}
	}
	return due
}

// planReclaim names the kept volumes that a new instance takes, and returns them by block. Their IDs are planned, so that what
// refers to them stays, unless something is unknown that decides on them. In a replacement, the CLI does not show this call's warnings.
func (p planner) planReclaim(ctx context.Context, blocks []diskModel) map[int]types.String {
	if !p.Creating || !slices.ContainsFunc(blocks, diskModel.mayReclaim) {
		return nil
	}
	owner, zoneID := p.home(ctx)
	config := &p.Config
	settled := zoneID != "" && !p.ownerIsUnknown() && !partlyUnknown(config.DataDisks) && !partlyUnknown(config.Interfaces)
	due := p.dueVolumes(ctx, owner, zoneID)
	taken, err := reclaimed(ctx, p.Client, config, owner, zoneID, due)
	// For a first create, the apply reports it, and loses nothing.
	if len(due) > 0 {
		p.AddError(errs.OnAttribute("data_disk", err))
	}
	ids := map[int]types.String{}
	for i, kept := range taken {
		if kept == nil {
			continue
		}
		if ids[i] = unknown; settled {
			ids[i] = kept.VolumeID
		}
		p.planRename(ctx, i, blocks[i], kept.Name)
		p.Response.Diagnostics.AddAttributeWarning(diskPath(i), fmt.Sprintf("A new instance takes the kept volume %s", kept.Name),
			fmt.Sprintf("An earlier instance with the same name left the volume %s, with its data. If that was not this resource,"+
				" remove the volume's tag %s first.", kept.VolumeID.ValueString(), keptForTag))
	}
	return ids
}

// mayReclaim reports a block that would otherwise get a new volume, and that is named or keeps its volume.
func (d diskModel) mayReclaim() bool {
	return d.VolumeID.IsNull() && (values.IsSet(d.Name) || d.Delete.Equal(no))
}

// takesBack reports whether a block takes the kept volume that it is paired with. One that would erase the volume
// later takes it only from the instance that it replaces, since after a destroy the volume may be another configuration's.
func (d diskModel) takesBack(kept knownDisk) bool {
	return d.mayReclaim() && (d.Delete.Equal(no) || kept.handedOver && d.Name.Equal(kept.Name))
}

func describeDisks(disks []knownDisk) (described []string) {
	for _, disk := range disks {
		described = append(described, fmt.Sprintf("%s (%s)", disk.Name, disk.VolumeID.ValueString()))
	}
	return described
}

// warnOfNamesake points out a detached volume that a new block may have been meant for.
func (p planner) warnOfNamesake(ctx context.Context, index int, name string) {
	owner, zoneID := p.home(ctx)
	namesakes := api.Search{Name: name, ProjectID: owner.ProjectID, Account: owner.Account, DomainID: owner.DomainID, ZoneID: zoneID}
	// The warning is a courtesy, so a failure to ask does not stop the plan.
	volumes, _ := p.Client.Storage.SearchVolumes(ctx, namesakes)
	if volumes = slices.DeleteFunc(volumes, func(v *cloudstack.Volume) bool { return v.Virtualmachineid != "" }); len(volumes) == 0 {
		return
	}
	p.Response.Diagnostics.AddAttributeWarning(diskPath(index).AtName("name"), fmt.Sprintf("A detached volume is named %q too", name),
		fmt.Sprintf("This block makes a new, empty one. To attach the existing one, write `volume_id = %q`.", volumes[0].Id))
}
