package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewVolume returns the cloudstack_volume data source.
func NewVolume() datasource.DataSource {
	return newSingle("volume", volumes, "Finds a volume: a data disk or a machine's root volume.")
}

type volume = cloudstack.Volume

var volumes = &kind[volume]{
	noun:    "volume",
	search:  plainly((*service.Client).SearchVolumes),
	created: func(v *volume) string { return v.Created },
	fields: []field[volume]{
		text("id", "The ID.", func(v *volume) string { return v.Id }),
		text("name", "The name.", func(v *volume) string { return v.Name }),
		text("type", "`ROOT` or `DATADISK`.", func(v *volume) string { return v.Type }),
		text("state", "The state, such as `Allocated` or `Ready`.", func(v *volume) string { return v.State }),
		number("size", "The size in GiB. A filter of this name matches the size in bytes.", service.GiB),
		text("disk_offering", "The name of the disk offering.", func(v *volume) string { return v.Diskofferingname }),
		text("disk_offering_id", "The ID of the disk offering.", func(v *volume) string { return v.Diskofferingid }),
		text("virtual_machine_id", "The ID of the machine that it is attached to.", func(v *volume) string { return v.Virtualmachineid }),
		number("device_id", "Its position on that machine.", func(v *volume) int64 { return v.Deviceid }),
		text("snapshot_id", "The ID of the snapshot that it was made from.", func(v *volume) string { return v.Snapshotid }),
		number("min_iops", "The IOPS that are guaranteed.", func(v *volume) int64 { return v.Miniops }),
		number("max_iops", "The limit on IOPS.", func(v *volume) int64 { return v.Maxiops }),
		flag("delete_protection", "Whether the server refuses to delete it.", func(v *volume) bool { return v.Deleteprotection }),
		text("created", "When it was created.", func(v *volume) string { return v.Created }),
		text("zone", "The name of the zone.", func(v *volume) string { return v.Zonename }),
		text("zone_id", "The ID of the zone.", func(v *volume) string { return v.Zoneid }),
		text("project", "The name of the owning project.", func(v *volume) string { return v.Project }),
		text("project_id", "The ID of the owning project.", func(v *volume) string { return v.Projectid }),
		text("account", "The owning account.", func(v *volume) string { return v.Account }),
		tags("tags", func(v *volume) []cloudstack.Tags { return v.Tags }),
		tags("tags_all", func(v *volume) []cloudstack.Tags { return v.Tags }),
	},
}
