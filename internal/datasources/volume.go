package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/storage"
)

type volume = cloudstack.Volume

var volumes = &lookup.Kind[volume]{
	Name:  "volume",
	Finds: "Finds a volume: a data disk or an instance's root volume.",
	Noun:  "volume",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*volume, error) {
		return c.Storage.SearchVolumes(ctx, q.Search)
	},
	Created: func(v *volume) string { return v.Created },
	Fields: []lookup.Field[volume]{
		lookup.String("id", "ID of the volume.", func(v *volume) string { return v.Id }),
		lookup.String("name", "Name of the volume.", func(v *volume) string { return v.Name }),
		lookup.String("type", "`ROOT` or `DATADISK`.", func(v *volume) string { return v.Type }),
		lookup.String("state", "The state, such as `Allocated` or `Ready`.", func(v *volume) string { return v.State }),
		lookup.Int64("size", "The size in GiB. A filter of this name matches the size in bytes.", storage.GiB),
		lookup.String("disk_offering", "The name of the disk offering.", func(v *volume) string { return v.Diskofferingname }),
		lookup.String("disk_offering_id", "The ID of the disk offering.", func(v *volume) string { return v.Diskofferingid }),
		lookup.String("virtual_machine_id", "The ID of the instance that it is attached to.", func(v *volume) string { return v.Virtualmachineid }),
		lookup.Int64("device_id", "Its position on that instance.", func(v *volume) int64 { return v.Deviceid }),
		lookup.String("snapshot_id", "Always empty: CloudStack does not list the snapshot that a volume was made from.",
			func(v *volume) string { return v.Snapshotid }),
		lookup.Int64("min_iops", "The IOPS that are guaranteed.", func(v *volume) int64 { return v.Miniops }),
		lookup.Int64("max_iops", "The limit on IOPS.", func(v *volume) int64 { return v.Maxiops }),
		lookup.String("storage_id", "The ID of its storage pool, for a root administrator.", func(v *volume) string { return v.Storageid }),
		lookup.String("path", "Where it is in that pool, for a root administrator.", func(v *volume) string { return v.Path }),
		lookup.String("encrypt_format", "The format of its encryption, for a root administrator.", func(v *volume) string { return v.Encryptformat }),
		lookup.Bool("delete_protection", "Whether the server refuses to delete it.", func(v *volume) bool { return v.Deleteprotection }),
		lookup.String("created", "When it was created.", func(v *volume) string { return v.Created }),
		lookup.String("zone", "The name of the zone.", func(v *volume) string { return v.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(v *volume) string { return v.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(v *volume) string { return v.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(v *volume) string { return v.Projectid }),
		lookup.String("account", "The owning account.", func(v *volume) string { return v.Account }),
		lookup.Tags("tags", func(v *volume) []cloudstack.Tags { return v.Tags }),
		lookup.Tags("tags_all", func(v *volume) []cloudstack.Tags { return v.Tags }),
	},
}
