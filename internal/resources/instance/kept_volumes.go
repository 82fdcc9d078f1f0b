package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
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
	// keptByTag is set if a replacement left the volume, and not a destroy.
	keptByTag = "terraform-kept-by"
)

// unnamed is the lineage of an instance whose name is generated.
const unnamed = "*"

var keptTags = map[string]string{keptForTag: "", keptAtTag: "", keptFromTag: "", keptByTag: ""}

// keptPlace is what a block knew of a volume that it kept.
type keptPlace struct {
	VolumeID string `json:"volume_id"`
	Position int    `json:"position"`
	DeviceID int64  `json:"device_id"`
	// Origin is the value of keptFromTag, which 1.0.0 did not always set.
	Origin string `json:"origin"`
}

// keptPlaces describes the volumes that were made for blocks, and that outlive the instance.
func keptPlaces(disks types.List, declared map[string]diskKeys) (places []keptPlace) {
	for i, disk := range values.Blocks[diskModel](disks) {
		if id := disk.VolumeID.ValueString(); !disk.Delete.ValueBool() && !declared[id].Existing {
			places = append(places, keptPlace{id, i, disk.DeviceID.ValueInt64(), cmp.Or(disk.SnapshotID.ValueString(), noSnapshot)})
		}
	}
	return places
}

type keptVolume struct {
	*cloudstack.Volume
	keptPlace
}

// asKnown describes the volume for the blocks of the next instance. handedOver is set if that replaces the volume's last one.
func (v keptVolume) asKnown(handedOver bool) knownDisk {
	disk := diskModel{}.fromAPI(v.Volume, "")
	if disk.DeviceID = positive(v.DeviceID); v.Origin != noSnapshot {
		disk.SnapshotID = stringOrNull(v.Origin)
	}
	return knownDisk{diskModel: disk, offering: offeringOf(v.Volume), position: v.Position, handedOver: handedOver}
}

// isShared reports a lineage that several resources may have, since their instances' names are generated.
func isShared(lineage string) bool { return strings.HasSuffix(lineage, unnamed) }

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
	lineage, network, marks := x.m.lineage(), x.m.NetworkID.ValueString(), map[string]string{}
	if next != nil {
		lineage, network, marks[keptByTag] = cmp.Or(next.Lineage, lineage), next.Networks[0], "replacement"
	} else if lineage == unnamed {
		// Any instance without a name would count as the next one.
		return nil
	}
	return x.Client.API.InTurn(ctx, "volumes kept for "+lineage, func(ctx context.Context) error {
		if next != nil && isShared(lineage) {
			if err := x.checkNoNamesake(ctx, lineage, kept); err != nil {
				return errs.OnAttribute("data_disk", err)
			}
		}
		for _, volume := range kept {
			marks[keptForTag], marks[keptFromTag] = lineage, volume.Origin
			marks[keptAtTag] = fmt.Sprintf("%d/%d/%s", volume.Position, volume.DeviceID, network)
			if err := x.markVolume(ctx, volume.Volume, marks); api.IsUnavailable(err) {
				x.diags.AddWarning(fmt.Sprintf("Volume %q is kept, but no instance will take it back", volume.Name), "Attach it with `volume_id`. "+err.Error())
			} else if err != nil {
				return fmt.Errorf("marking volume %q for the next instance: %w", volume.Name, err)
			}
		}
		return nil
	})
}

// checkNoNamesake keeps an instance whose successor could not tell its volume from that of another instance.
func (x *machine) checkNoNamesake(ctx context.Context, lineage string, kept []keptVolume) error {
	for _, volume := range kept {
		owner := volumeOwner(ctx, x.Client, volume.Volume)
		namesakes, err := x.Client.Storage.SearchVolumes(ctx, api.Search{
			Name: volume.Name, ProjectID: owner.ProjectID, Account: owner.Account, DomainID: owner.DomainID,
			ZoneID: volume.Zoneid, Tags: map[string]string{keptForTag: lineage},
		})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(namesakes, func(other *cloudstack.Volume) bool { return other.Id != volume.Id }); at >= 0 {
			return fmt.Errorf("%s was not destroyed, because its replacement could not tell its volume %q from the volume %s, which was kept under the same name."+
				" If this apply replaces that volume's instance too, apply again. If not, remove that volume's tag %s",
				x.m.Name.ValueString(), volume.Name, namesakes[at].Id, keptForTag)
		}
	}
	return nil
}

func volumeOwner(ctx context.Context, client *service.Client, v *cloudstack.Volume) api.Owner {
	return client.ActingFor(ctx, api.Owner{ProjectID: v.Projectid, Account: v.Account, DomainID: v.Domainid})
}

// keptDisks returns the detached volumes that were kept for an instance like the configured one, in the order of their blocks.
func keptDisks(ctx context.Context, client *service.Client, config *model, owner api.Owner, zoneID string) (disks []knownDisk, _ error) {
	volumes, err := client.Storage.SearchVolumes(ctx, api.Search{
		ProjectID: owner.ProjectID, Account: owner.Account, DomainID: owner.DomainID, ZoneID: zoneID, Tags: map[string]string{keptForTag: config.lineage()},
	})
	for _, volume := range volumes {
		kept := keptVolume{volume, keptPlace{Origin: api.TagMap(volume.Tags)[keptFromTag]}}
		var network string
		// The network is absent where it was not known.
		_, _ = fmt.Sscanf(api.TagMap(volume.Tags)[keptAtTag], "%d/%d/%s", &kept.Position, &kept.DeviceID, &network)
		if volume.Virtualmachineid != "" || !keptForNetwork(ctx, client, owner.ProjectID, network, config.defaultInterface().NetworkID) {
			continue
		}
		disk := kept.asKnown(api.TagMap(volume.Tags)[keptByTag] != "")
		if kept.Origin == "" {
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
