package storage

import (
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type diskModel struct {
	dataVolume
	Offering   types.String `tfsdk:"disk_offering"`
	Zone       types.String `tfsdk:"zone"`
	SnapshotID types.String `tfsdk:"snapshot_id"`
	URL        types.String `tfsdk:"url"`
	Format     types.String `tfsdk:"format"`
	Checksum   types.String `tfsdk:"checksum"`
	Attach     types.Bool   `tfsdk:"attach"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	DeviceID   types.Int64  `tfsdk:"device_id"`
	Reattach   types.Bool   `tfsdk:"reattach_on_change"`
}

func diskSchema() schema.Schema {
	const description = "A data disk, optionally attached to an instance. It starts empty, from a snapshot or from an image at a URL." +
		" Changing its zone, `snapshot_id` or `url` replaces it, which erases its data. So does another owner, unless an administrator makes that" +
		" change. All other edits keep the data."
	return dataVolumeSchema(description, map[string]schema.Attribute{
		"disk_offering": attrs.OptionalComputed("The name or ID of the disk offering, which a new, empty disk needs."),
		"snapshot_id": attrs.OptionalComputed("The ID of a snapshot to restore, whose offering, size, zone and project are then the defaults."+
			" A root disk's snapshot on a custom offering gets the size that the root disk has now, unless `size` is set."+
			" ", validate.ID),
		"url": attrs.OptionalComputed("Where the server downloads an image for the disk. Creation waits for the download. The disk gets the image's size"+
			" and a custom offering, and can grow once it has been attached.", isWebURL),
		"format": attrs.Optional("The image's format, which `url` needs: `OVA`, `QCOW2`, `RAW`, `VHD` or `VHDX`. The zone must have a hypervisor for it.",
			validate.OneOfOrEmpty(slices.Sorted(maps.Keys(imageExtensions))...)),
		"checksum": attrs.Optional("The checksum that the download must have, such as `{SHA-256}` and its digits.", validate.FitsParameter),
		"zone":     attrs.Zone(),
		"attach": attrs.OptionalComputedBool("Whether the disk is attached to `virtual_machine_id`." +
			" If this argument was never set, an attachment made elsewhere, as by `cloudstack_attach_volume`, is left alone."),
		"virtual_machine_id": attrs.OptionalComputed("The ID of the instance that `attach` refers to. Changing it moves an attached disk."+
			" After a detach, this attribute keeps its last value.", validate.ID),
		"device_id": attrs.OptionalComputedInt64("The slot in the instance: 1, 2, 4 and up. Defaults to the lowest free one. Changing it detaches"+
			" the disk and attaches it again.", int64validator.AtLeast(0)),
		"reattach_on_change": attrs.BoolWithDefault("Whether the disk is detached while its size or offering changes, for hypervisors that"+
			" cannot resize it in use. Defaults to `false`.", false),
	})
}

func (m *diskModel) fromAPI(v *cloudstack.Volume) {
	m.dataVolume.fromAPI(v)
	m.Offering = values.NameOrID(m.Offering, diskOfferingOf(v))
	m.Zone = values.StableNameOrID(m.Zone, volumeZone(v))
	m.SnapshotID = values.Stable(m.SnapshotID, v.Snapshotid)
	m.Attach, m.Reattach = types.BoolValue(v.Virtualmachineid != ""), values.Coalesce(m.Reattach, types.BoolValue(false))
	// With attach = false a configuration may still give these two.
	if v.Virtualmachineid != "" {
		m.InstanceID, m.DeviceID = types.StringValue(v.Virtualmachineid), types.Int64Value(v.Deviceid)
	}
}

func volumeZone(v *cloudstack.Volume) api.Named { return api.Named{ID: v.Zoneid, Name: v.Zonename} }

func diskOfferingOf(v *cloudstack.Volume) api.Named {
	return api.Named{ID: v.Diskofferingid, Name: v.Diskofferingname}
}
