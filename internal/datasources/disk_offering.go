package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewDiskOffering returns the cloudstack_disk_offering data source.
func NewDiskOffering() datasource.DataSource {
	return newSingle("disk_offering", diskOfferings, "Finds a disk offering.")
}

type diskOffering = cloudstack.DiskOffering

var diskOfferings = &kind[diskOffering]{
	noun:    "disk offering",
	search:  plainly((*service.Client).SearchDiskOfferings),
	created: func(o *diskOffering) string { return o.Created },
	fields: []field[diskOffering]{
		text("id", "The ID.", func(o *diskOffering) string { return o.Id }),
		text("name", "The name.", func(o *diskOffering) string { return o.Name }),
		text("display_text", "The description.", func(o *diskOffering) string { return o.Displaytext }),
		text("zone", "The names of the zones that it is confined to, joined by commas.", func(o *diskOffering) string { return o.Zone }),
		text("created", "When it was created.", func(o *diskOffering) string { return o.Created }),
		number("disk_size", "The size in GiB, or 0 if the disk chooses.", func(o *diskOffering) int64 { return o.Disksize }),
		flag("customized", "Whether the disk chooses its own size.", func(o *diskOffering) bool { return o.Iscustomized }),
		flag("customized_iops", "Whether the disk chooses its own IOPS.", func(o *diskOffering) bool { return o.Iscustomizediops }),
		number("min_iops", "The IOPS that are guaranteed.", func(o *diskOffering) int64 { return o.Miniops }),
		number("max_iops", "The limit on IOPS.", func(o *diskOffering) int64 { return o.Maxiops }),
		text("storage_type", "`shared` or `local`.", func(o *diskOffering) string { return o.Storagetype }),
		text("provisioning_type", "`thin`, `sparse` or `fat`.", func(o *diskOffering) string { return o.Provisioningtype }),
		text("storage_tags", "The tags that a storage pool must have, joined by commas.", func(o *diskOffering) string { return o.Tags }),
		flag("encrypt", "Whether disks are encrypted.", func(o *diskOffering) bool { return o.Encrypt }),
		flag("display_offering", "Whether users are shown the offering.", func(o *diskOffering) bool { return o.Displayoffering }),
	},
}
