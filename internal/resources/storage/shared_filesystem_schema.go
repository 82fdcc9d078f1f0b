package storage

import (
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// The values of power_state.
const running, stopped = "running", "stopped"

type fileSystemModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.ZoneModel
	traits.TimeoutsModel
	Name             types.String `tfsdk:"name"`
	Description      types.String `tfsdk:"description"`
	NetworkID        types.String `tfsdk:"network_id"`
	ServiceOffering  types.String `tfsdk:"service_offering"`
	DiskOffering     types.String `tfsdk:"disk_offering"`
	Size             types.Int64  `tfsdk:"size"`
	Format           types.String `tfsdk:"filesystem"`
	PowerState       types.String `tfsdk:"power_state"`
	Expunge          types.Bool   `tfsdk:"expunge"`
	DeleteProtection types.Bool   `tfsdk:"delete_protection"`
	Address          types.String `tfsdk:"ip_address"`
	Path             types.String `tfsdk:"path"`
	InstanceID       types.String `tfsdk:"virtual_machine_id"`
	VolumeID         types.String `tfsdk:"volume_id"`
}

func fileSystemSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A shared file system: an NFS export that CloudStack serves from an instance of its own, to the instances of one network." +
			" Changing its zone, its owner, `network_id` or `filesystem` replaces it, which erases its files. All other edits keep them." +
			" It needs an advanced zone without security groups.",
		Attributes: map[string]schema.Attribute{
			"name":        attrs.Required("Name of the file system.", validate.NotEmpty),
			"description": attrs.Optional("Description of the file system.", validate.FitsParameter),
			"network_id":  attrs.RequiredID("The ID of the network, whose instances can all mount it. A shared network must belong to the same account."),
			"service_offering": attrs.Required("The name or ID of the service offering of its instance. That must have a fixed size and high availability,"+
				" and by default 2 CPUs and 1024 MiB at least. Changing it stops the file system for a while.", validate.NotEmpty),
			"disk_offering": attrs.Required("The name or ID of the disk offering, which must not make it smaller.", validate.NotEmpty),
			"size": attrs.OptionalComputedInt64("The size in GiB, which a custom disk offering needs. It cannot shrink."+
				" Some hypervisors need a restart for a change of size or disk offering. On XenServer, set `power_state = \"stopped\"` for it.", int64validator.AtLeast(1)),
			"filesystem":  attrs.OptionalWord("The format of its disk: `XFS` or `EXT4`.", "XFS", "EXT4"),
			"power_state": attrs.OptionalWord("`running` or `stopped`.", running, stopped),
			"expunge": attrs.BoolWithDefault("Whether a destroy erases it at once. If `false`, it can be recovered until the server cleans up,"+
				" by default after a day, and its network cannot be deleted meanwhile. Defaults to `true`.", true),
			"delete_protection": attrs.BoolWithDefault("Whether the provider refuses to destroy or replace it."+
				" CloudStack has no such flag, so other clients can still delete it. Defaults to `false`.", false),
			"ip_address":         attrs.Computed("The address of the NFS server."),
			"path":               attrs.Computed("The path that it exports."),
			"virtual_machine_id": attrs.Computed("The ID of the instance that serves it."),
			"volume_id":          attrs.Computed("The ID of the volume that holds its files, of which snapshots can be taken."),
		},
	}
}

func serviceOfferingOf(fs *storage.FileSystem) api.Named {
	return api.Named{ID: fs.Serviceofferingid, Name: fs.Serviceofferingname}
}

func fileSystemDiskOffering(fs *storage.FileSystem) api.Named {
	return api.Named{ID: fs.Diskofferingid, Name: fs.Diskofferingname}
}

func powerStateOf(fs *storage.FileSystem) string {
	if fs.State == storage.FileSystemReady {
		return running
	}
	return strings.ToLower(fs.State)
}

func (m *fileSystemModel) fromAPI(fs *storage.FileSystem) {
	m.ID, m.Name, m.Description = types.StringValue(fs.Id), types.StringValue(fs.Name), values.String(m.Description, fs.Description)
	m.Format, m.PowerState = values.StringIgnoreCase(m.Format, fs.Filesystem), values.StringIgnoreCase(m.PowerState, powerStateOf(fs))
	m.Expunge, m.DeleteProtection = values.Coalesce(m.Expunge, types.BoolValue(true)), values.Coalesce(m.DeleteProtection, types.BoolValue(false))
	m.ServiceOffering, m.Path = values.NameOrID(m.ServiceOffering, serviceOfferingOf(fs)), types.StringValue(fs.Path)
	m.InstanceID, m.VolumeID = values.String(m.InstanceID, fs.Virtualmachineid), values.String(m.VolumeID, fs.Volumeid)
	// One whose creation has failed has no disk and no NIC.
	if fs.Diskofferingid != "" {
		m.DiskOffering, m.Size = values.NameOrID(m.DiskOffering, fileSystemDiskOffering(fs)), types.Int64Value(storage.FileSystemGiB(fs))
	}
	// Its instance may have joined other networks since, which must replace nothing.
	if len(fs.Nic) > 0 {
		m.NetworkID = values.Stable(m.NetworkID, fs.Nic[0].Networkid)
		own := slices.IndexFunc(fs.Nic, func(nic cloudstack.Nic) bool { return nic.Networkid == m.NetworkID.ValueString() })
		m.Address = values.String(m.Address, fs.Nic[max(own, 0)].Ipaddress)
	}
}

func fileSystemOwner(fs *storage.FileSystem) traits.Holder {
	return traits.Holder{ProjectID: fs.Projectid, Project: fs.Project, Account: fs.Account, DomainID: fs.Domainid}
}
