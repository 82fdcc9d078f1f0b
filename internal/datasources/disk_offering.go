package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
)

type diskOffering = cloudstack.DiskOffering

var diskOfferings = &lookup.Kind[diskOffering]{
	Name:  "disk_offering",
	Finds: "Finds a disk offering.",
	Noun:  "disk offering",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*diskOffering, error) {
		return c.Offerings.SearchDiskOfferings(ctx, q.Search)
	},
	Created: func(o *diskOffering) string { return o.Created },
	Fields: []lookup.Field[diskOffering]{
		lookup.String("id", "ID of the disk offering.", func(o *diskOffering) string { return o.Id }),
		lookup.String("name", "Name of the disk offering.", func(o *diskOffering) string { return o.Name }),
		lookup.String("display_text", "Description of the disk offering.", func(o *diskOffering) string { return o.Displaytext }),
		lookup.String("zone", "The names of the zones that it is confined to, joined by commas.", func(o *diskOffering) string { return o.Zone }),
		lookup.String("created", "When it was created.", func(o *diskOffering) string { return o.Created }),
		lookup.Int64("disk_size", "The size in GiB, or 0 if the disk chooses.", func(o *diskOffering) int64 { return o.Disksize }),
		lookup.Bool("customized", "Whether the disk chooses its own size.", func(o *diskOffering) bool { return o.Iscustomized }),
		lookup.Bool("customized_iops", "Whether the disk chooses its own IOPS.", func(o *diskOffering) bool { return o.Iscustomizediops }),
		lookup.Int64("min_iops", "The IOPS that are guaranteed.", func(o *diskOffering) int64 { return o.Miniops }),
		lookup.Int64("max_iops", "The limit on IOPS.", func(o *diskOffering) int64 { return o.Maxiops }),
		lookup.String("storage_type", "`shared` or `local`.", func(o *diskOffering) string { return o.Storagetype }),
		lookup.String("provisioning_type", "`thin`, `sparse` or `fat`.", func(o *diskOffering) string { return o.Provisioningtype }),
		lookup.String("storage_tags", "The tags that a storage pool must have, joined by commas.", func(o *diskOffering) string { return o.Tags }),
		lookup.Bool("encrypt", "Whether disks are encrypted.", func(o *diskOffering) bool { return o.Encrypt }),
		lookup.Bool("disk_size_strictness", "Whether a disk must keep its size.", func(o *diskOffering) bool { return o.Disksizestrictness }),
		lookup.String("cache_mode", "How the hypervisor caches a disk.", func(o *diskOffering) string { return cmp.Or(o.CacheMode, "none") }),
		lookup.String("storage_policy", "The name of its vSphere storage policy.", func(o *diskOffering) string { return o.Vspherestoragepolicy }),
		lookup.Int64("bytes_read_rate", "The limit on reads in bytes a second, or 0.", func(o *diskOffering) int64 { return o.DiskBytesReadRate }),
		lookup.Int64("bytes_write_rate", "The limit on writes in bytes a second, or 0.", func(o *diskOffering) int64 { return o.DiskBytesWriteRate }),
		lookup.Int64("iops_read_rate", "The limit on reads in operations a second, or 0.", func(o *diskOffering) int64 { return o.DiskIopsReadRate }),
		lookup.Int64("iops_write_rate", "The limit on writes in operations a second, or 0.", func(o *diskOffering) int64 { return o.DiskIopsWriteRate }),
		lookup.StringSet("domain_ids", "The IDs of the domains that it is confined to.", func(o *diskOffering) []string { return values.SplitList(o.Domainid) }),
		lookup.StringSet("zone_ids", "The IDs of the zones that it is confined to.", func(o *diskOffering) []string { return values.SplitList(o.Zoneid) }),
		lookup.Bool("display_offering", "Whether users are shown the offering.", func(o *diskOffering) bool { return o.Displayoffering }),
	},
}
