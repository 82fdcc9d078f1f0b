package datasources

import (
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewServiceOffering returns the cloudstack_service_offering data source.
func NewServiceOffering() datasource.DataSource {
	return newSingle("service_offering", serviceOfferings, "Finds a service offering, which sizes a machine.")
}

type serviceOffering = cloudstack.ServiceOffering

var serviceOfferings = &kind[serviceOffering]{
	noun:    "service offering",
	search:  plainly((*service.Client).SearchServiceOfferings),
	created: func(o *serviceOffering) string { return o.Created },
	fields: []field[serviceOffering]{
		text("id", "The ID.", func(o *serviceOffering) string { return o.Id }),
		text("name", "The name.", func(o *serviceOffering) string { return o.Name }),
		text("display_text", "The description.", func(o *serviceOffering) string { return o.Displaytext }),
		text("zone", "The names of the zones that it is confined to, joined by commas.", func(o *serviceOffering) string { return o.Zone }),
		text("created", "When it was created.", func(o *serviceOffering) string { return o.Created }),
		number("cpu_number", "The number of CPUs, or 0 if the machine chooses.", func(o *serviceOffering) int { return o.Cpunumber }),
		number("cpu_speed", "The speed of each CPU in MHz, or 0 if the machine chooses.", func(o *serviceOffering) int { return o.Cpuspeed }),
		number("memory", "The memory in MiB, or 0 if the machine chooses.", func(o *serviceOffering) int { return o.Memory }),
		flag("customized", "Whether the machine chooses its own size.", func(o *serviceOffering) bool { return o.Iscustomized }),
		sizeLimit("min_cpu_number", "mincpunumber", "The fewest CPUs"),
		sizeLimit("max_cpu_number", "maxcpunumber", "The most CPUs"),
		sizeLimit("min_memory", "minmemory", "The least memory in MiB"),
		sizeLimit("max_memory", "maxmemory", "The most memory in MiB"),
		number("root_disk_size", "The root volume's size in GiB, or 0 if the offering does not fix it.",
			func(o *serviceOffering) int64 { return o.Rootdisksize }),
		flag("limit_cpu_use", "Whether a machine is held to its CPU speed.", func(o *serviceOffering) bool { return o.Limitcpuuse }),
		flag("offer_ha", "Whether a machine is restarted when its host fails.", func(o *serviceOffering) bool { return o.Offerha }),
		flag("encrypt_root", "Whether the root volume is encrypted.", func(o *serviceOffering) bool { return o.Encryptroot }),
		text("storage_type", "`shared` or `local`.", func(o *serviceOffering) string { return o.Storagetype }),
		text("host_tags", "The tags that a host must have, joined by commas.", func(o *serviceOffering) string { return o.Hosttags }),
		text("storage_tags", "The tags that a storage pool must have, joined by commas.", func(o *serviceOffering) string { return o.Storagetags }),
		textMap("service_offering_details", "Further settings.", func(o *serviceOffering) map[string]string { return o.Serviceofferingdetails }),
	},
}

func sizeLimit(name, detail, what string) field[serviceOffering] {
	return number(name, what+" that a machine may choose, or 0 without such a limit.", func(o *serviceOffering) int {
		limit, _ := strconv.Atoi(o.Serviceofferingdetails[detail])
		return limit
	})
}
