package datasources

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type serviceOffering = cloudstack.ServiceOffering

var serviceOfferings = &lookup.Kind[serviceOffering]{
	Name:  "service_offering",
	Finds: "Finds a service offering, which sizes an instance.",
	Noun:  "service offering",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*serviceOffering, error) {
		return c.Offerings.SearchServiceOfferings(ctx, q.Search)
	},
	Created: func(o *serviceOffering) string { return o.Created },
	Fields: []lookup.Field[serviceOffering]{
		lookup.String("id", "ID of the service offering.", func(o *serviceOffering) string { return o.Id }),
		lookup.String("name", "Name of the service offering.", func(o *serviceOffering) string { return o.Name }),
		lookup.String("display_text", "Description of the service offering.", func(o *serviceOffering) string { return o.Displaytext }),
		lookup.String("zone", "The names of the zones that it is confined to, joined by commas.", func(o *serviceOffering) string { return o.Zone }),
		lookup.String("created", "When it was created.", func(o *serviceOffering) string { return o.Created }),
		lookup.Int64("cpu_number", "The number of CPUs, or 0 if the instance chooses.", func(o *serviceOffering) int { return o.Cpunumber }),
		lookup.Int64("cpu_speed", "The speed of each CPU in MHz, or 0 if the instance chooses.", func(o *serviceOffering) int { return o.Cpuspeed }),
		lookup.Int64("memory", "The memory in MiB, or 0 if the instance chooses.", func(o *serviceOffering) int { return o.Memory }),
		lookup.Bool("customized", "Whether the instance chooses its own size.", func(o *serviceOffering) bool { return o.Iscustomized }),
		sizeLimit("min_cpu_number", "mincpunumber", "The fewest CPUs"),
		sizeLimit("max_cpu_number", "maxcpunumber", "The most CPUs"),
		sizeLimit("min_memory", "minmemory", "The least memory in MiB"),
		sizeLimit("max_memory", "maxmemory", "The most memory in MiB"),
		lookup.Int64("root_disk_size", "The root volume's size in GiB, or 0 if the offering does not fix it.",
			func(o *serviceOffering) int64 { return o.Rootdisksize }),
		lookup.Bool("limit_cpu_use", "Whether an instance is held to its CPU speed.", func(o *serviceOffering) bool { return o.Limitcpuuse }),
		lookup.Bool("offer_ha", "Whether an instance is restarted when its host fails.", func(o *serviceOffering) bool { return o.Offerha }),
		lookup.Bool("encrypt_root", "Whether the root volume is encrypted.", func(o *serviceOffering) bool { return o.Encryptroot }),
		lookup.String("storage_type", "`shared` or `local`.", func(o *serviceOffering) string { return o.Storagetype }),
		lookup.String("host_tags", "The tags that a host must have, joined by commas.", func(o *serviceOffering) string { return o.Hosttags }),
		lookup.String("storage_tags", "The tags that a storage pool must have, joined by commas.", func(o *serviceOffering) string { return o.Storagetags }),
		lookup.Int64("lease_duration", "The days after which a new instance expires, or 0 for never.", func(o *serviceOffering) int { return o.Leaseduration }),
		lookup.String("lease_expiry_action", "`STOP` or `DESTROY`, if it has a lease.", func(o *serviceOffering) string { return o.Leaseexpiryaction }),
		lookup.StringMap("service_offering_details", "Further settings.", func(o *serviceOffering) map[string]string { return o.Serviceofferingdetails }),
	},
}

func sizeLimit(name, detail, what string) lookup.Field[serviceOffering] {
	return lookup.Int64(name, what+" that an instance may choose, or 0 without such a limit.", func(o *serviceOffering) int {
		limit, _ := strconv.Atoi(o.Serviceofferingdetails[detail])
		return limit
	})
}
