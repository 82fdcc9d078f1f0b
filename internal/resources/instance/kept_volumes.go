package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// A volume that outlives its instance is tagged, so that the next instance of
// that resource takes it back. Nothing else passes from a delete to a create.
const (
	// keptForTag holds model.lineage.
	keptForTag = "terraform-kept-for"
	// keptAtTag holds the block's position, the volume's slot and the default network's ID, joined by slashes.
	keptAtTag = "terraform-kept-at"
	// keptFromTag holds the block's snapshot_id, or noSnapshot. The server does not report where a volume came from.
	keptFromTag = "terraform-kept-from"
	noSnapshot  = "none"
)

// unnamed is the lineage of an instance whose name is generated.
const unnamed = "*"

var keptTags = map[string]string{keptForTag: "", keptAtTag: "", keptFromTag: ""}

type keptVolume struct {
	*cloudstack.Volume
	position int
	deviceID int64
	// origin is the value of keptFromTag, which an earlier release did not set.
	origin string
}

// asKnown describes the volume for the blocks of the next instance.
func (v keptVolume) asKnown() knownDisk {
	disk := diskModel{}.fromAPI(v.Volume, "")
	if disk.DeviceID = positive(v.deviceID); v.origin != noSnapshot {
		disk.SnapshotID = stringOrNull(v.origin)
	}
	return knownDisk{diskModel: disk, offering: offeringOf(v.Volume), position: v.position}
}

// lineage is what successive instances of one resource have in common. It is empty while that is unknown.
func (m *model) lineage() string {
	switch name := strings.ToLower(m.Name.ValueString()); {
	case m.Name.IsUnknown() || m.NamePrefix.IsUnknown():
		return ""
	case values.IsSet(m.NamePrefix):
		return strings.ToLower(m.NamePrefix.ValueString()) + "*"
	case name == "" || api.IsID(strings.TrimPrefix(name, "vm-")):
		return unnamed
	default:
		return name
	}
}

// markKept tags volumes for the instance that follows this one.
func (x *machine) markKept(ctx context.Context, kept []keptVolume, next *successor) error {
	lineage, network := x.m.lineage(), x.m.NetworkID.ValueString()
	if next != nil {
		lineage, network = cmp.Or(next.Lineage, lineage), next.Networks[0]
	} else if lineage == unnamed {
		// Any instance without a name would count as the next one.
		return nil
	}
	for _, volume := range kept {
		err := x.markVolume(ctx, volume.Volume, map[string]string{
			keptForTag: lineage, keptAtTag: fmt.Sprintf("%d/%d/%s", volume.position, volume.deviceID, network), keptFromTag: volume.origin,
		})
		if api.IsUnavailable(err) {
			x.diags.AddWarning(fmt.Sprintf("Volume %q is kept, but no instance will take it back", volume.Name), "Attach it with `volume_id`. "+err.Error())
		} else if err != nil {
			return fmt.Errorf("marking volume %q for the next instance: %w", volume.Name, err)
		}
	}
	return nil
}

// keptDisks returns the detached volumes that were kept for an instance like the configured one, in the order of their blocks.
func keptDisks(ctx context.Context, client *service.Client, config *model, owner api.Owner, zoneID string) (disks []knownDisk, _ error) {
	volumes, err := client.Storage.SearchVolumes(ctx, api.Search{
		ProjectID: owner.ProjectID, Account: owner.Account, DomainID: owner.DomainID, ZoneID: zoneID, Tags: map[string]string{keptForTag: config.lineage()},
	})
	for _, volume := range volumes {
		kept := keptVolume{Volume: volume, origin: api.TagMap(volume.Tags)[keptFromTag]}
		var network string
		// The network is absent where it was not known.
		_, _ = fmt.Sscanf(api.TagMap(volume.Tags)[keptAtTag], "%d/%d/%s", &kept.position, &kept.deviceID, &network)
		if volume.Virtualmachineid != "" || !keptForNetwork(ctx, client, owner.ProjectID, network, config.defaultInterface().NetworkID) {
			continue
		}
		disk := kept.asKnown()
		if kept.origin == "" {
			disk.possibleOrigins = possibleOrigins(ctx, client, volume, values.Blocks[diskModel](config.DataDisks))
		}
		disks = append(disks, disk)
	}
	slices.SortStableFunc(disks, func(a, b knownDisk) int { return cmp.Compare(a.position, b.position) })
	return disks, err
}

// keptForNetwork tells namesakes apart, since a name is unique only within a network. One that is gone has no claim.
func keptForNetwork(ctx context.Context, client *service.Client, projectID, marked string, configured types.String) bool {
	if marked == "" || !values.IsSet(configured) || marked == configured.ValueString() {
		return true
	}
	_, err := client.Networks.CachedNetwork(ctx, projectID, marked)
	return api.IsNotFound(err)
}

// reclaimed returns, for each block of a new instance, the kept volume that it takes, or nil.
func reclaimed(ctx context.Context, client *service.Client, config *model, owner api.Owner, zoneID string) ([]*knownDisk, error) {
	declared := values.Blocks[diskModel](config.DataDisks)
	if !slices.ContainsFunc(declared, diskModel.mayReclaim) || config.lineage() == "" {
		return nil, nil
	}
	kept, err := keptDisks(ctx, client, config, owner, zoneID)
	if err != nil {
		return nil, err
	}
	taken := make([]*knownDisk, len(declared))
	for i, j := range pairDisks(declared, kept) {
		if j < 0 || !declared[i].takesBack(kept[j]) {
			continue
		}
		if twins := slices.DeleteFunc(slices.Clone(kept), func(k knownDisk) bool { return k.position != kept[j].position }); len(twins) > 1 {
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
	taken, err := reclaimed(ctx, e.Client, e.config, cmp.Or(e.m.Named(), api.Owner{ProjectID: projectID}), zoneID)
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

// warnOfReclaim names the kept volumes that a new instance takes, and returns their names. The mark does
// not say which configuration left them. In a replacement, the CLI does not show this call's warnings.
func (p planner) warnOfReclaim(ctx context.Context, blocks []diskModel) (names []string) {
	if !p.Creating || !slices.ContainsFunc(blocks, diskModel.mayReclaim) {
		return nil
	}
	owner, zoneID := p.home(ctx)
	// The apply reports a failure to ask, and volumes that cannot be told apart.
	taken, _ := reclaimed(ctx, p.Client, &p.Config, owner, zoneID)
	for i, kept := range taken {
		if kept != nil {
			names = append(names, kept.Name.ValueString())
			p.planRename(ctx, i, blocks[i], kept.Name)
			p.Response.Diagnostics.AddAttributeWarning(diskPath(i), fmt.Sprintf("A new instance takes the kept volume %s", kept.Name),
				fmt.Sprintf("An earlier instance with the same `name` or `name_prefix` left the volume %s, with its data. If that was not this resource,"+
					" remove the volume's tag %s first.", kept.VolumeID.ValueString(), keptForTag))
		}
	}
	return names
}

// mayReclaim reports a block that would otherwise get a new volume, and that is named or keeps its volume.
func (d diskModel) mayReclaim() bool {
	return d.VolumeID.IsNull() && (values.IsSet(d.Name) || d.Delete.Equal(no))
}

// takesBack reports whether a block takes the kept volume that it is paired with.
func (d diskModel) takesBack(kept knownDisk) bool {
	return d.mayReclaim() && (d.Name.Equal(kept.Name) || d.Delete.Equal(no))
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

// home returns the planned owner and zone, as far as they are known.
func (p planner) home(ctx context.Context) (owner api.Owner, zoneID string) {
	zoneID, _ = p.Client.Infrastructure.ZoneID(ctx, p.Plan.Zone.ValueString())
	if owner = p.Config.Named(); owner.Account == "" {
		owner.ProjectID, _ = p.Client.ProjectID(ctx, p.Plan.Project.ValueString())
	}
	if network := p.Config.defaultInterface().NetworkID; owner == (api.Owner{}) && values.IsSet(network) {
		if found, err := p.Client.Networks.CachedNetwork(ctx, "", network.ValueString()); err == nil && found.Acltype != "Domain" {
			owner = p.Client.ActingFor(ctx, api.Owner{ProjectID: found.Projectid, Account: found.Account, DomainID: found.Domainid})
		}
	}
	return owner, zoneID
}
