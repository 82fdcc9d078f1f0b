package datasources

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

type foundInstance struct {
	*cloudstack.VirtualMachine
	root volume
}

var instances = &lookup.Kind[foundInstance]{
	Name:     "instance",
	Finds:    "Finds an instance. It does not report user data. A destroyed instance is found only with a `filter` on `state`.",
	Lists:    "Lists instances, without their user data. Destroyed instances are listed only with a `filter` on `state`.",
	Spelt:    true,
	Noun:     "instance",
	Search:   searchInstances,
	Complete: completeInstances,
	Block:    nicBlock,
	Created:  func(m *foundInstance) string { return m.Created },
	Fields: []lookup.Field[foundInstance]{
		lookup.String("id", "ID of the instance.", func(m *foundInstance) string { return m.Id }),
		lookup.String("name", "Name of the instance.", func(m *foundInstance) string { return m.Name }),
		lookup.String("instance_id", "The same as `id`.", func(m *foundInstance) string { return m.Id }),
		lookup.String("display_name", "The name that is shown.", func(m *foundInstance) string { return m.Displayname }),
		lookup.String("instance_name", "The hypervisor's name for it. Only administrators are told.", func(m *foundInstance) string { return m.Instancename }),
		lookup.String("group", "The name of its instance group.", func(m *foundInstance) string { return m.Group }),
		lookup.String("state", "The server's state, such as `Running` or `Stopped`.", func(m *foundInstance) string { return m.State }),
		lookup.String("power_state", "`running` or `stopped`.", func(m *foundInstance) string { return instance.PowerState(m.VirtualMachine) }),
		lookup.String("service_offering", "The name of the service offering.", func(m *foundInstance) string { return m.Serviceofferingname }),
		lookup.String("service_offering_id", "The ID of the service offering.", func(m *foundInstance) string { return m.Serviceofferingid }),
		lookup.Int64("cpu_number", "The number of CPUs.", func(m *foundInstance) int { return m.Cpunumber }),
		lookup.Int64("cpu_speed", "The speed of each CPU, in MHz.", func(m *foundInstance) int { return m.Cpuspeed }),
		lookup.Int64("memory", "The memory, in MiB.", func(m *foundInstance) int { return m.Memory }),
		lookup.String("template", "The name of the template.", func(m *foundInstance) string { return m.Templatename }),
		lookup.String("template_id", "The ID of the template.", func(m *foundInstance) string { return m.Templateid }),
		lookup.String("os_type", "The description of the guest OS type.", func(m *foundInstance) string { return m.Osdisplayname }),
		lookup.String("hypervisor", "The hypervisor.", func(m *foundInstance) string { return m.Hypervisor }),
		lookup.String("arch", "The CPU architecture, if the server says.", func(m *foundInstance) string { return m.Arch }),
		lookup.Bool("uefi", "Whether it boots with UEFI.", func(m *foundInstance) bool { return strings.EqualFold(m.Boottype, "UEFI") }),
		lookup.String("boot_mode", "`legacy` or `secure`, if the server says.", func(m *foundInstance) string { return m.Bootmode }),
		lookup.Int64("root_disk_size", "The root volume's size, in GiB.", func(m *foundInstance) int64 { return storage.GiB(&m.root) }).NotFilterable(),
		lookup.String("root_volume_id", "The ID of the root volume.", func(m *foundInstance) string { return m.root.Id }).NotFilterable(),
		lookup.String("network_id", "The ID of the default NIC's network.", func(m *foundInstance) string { return m.defaultNIC().Networkid }),
		lookup.String("ip_address", "The default NIC's IPv4 address.", func(m *foundInstance) string { return m.defaultNIC().Ipaddress }),
		lookup.Objects("nics", "All its NICs.", func(m *foundInstance) []nic { return m.Nic }, nicFields...),
		lookup.String("public_ip", "The public IP address that static NAT maps to it.", func(m *foundInstance) string { return m.Publicip }),
		lookup.String("public_ip_id", "The ID of that address.", func(m *foundInstance) string { return m.Publicipid }),
		lookup.StringSet("security_group_ids", "The IDs of its security groups.", func(m *foundInstance) []string {
			return lookup.Map(m.Securitygroup, func(g cloudstack.VirtualMachineSecuritygroup) string { return g.Id })
		}),
		lookup.StringSet("security_group_names", "The names of its security groups.", func(m *foundInstance) []string {
			return lookup.Map(m.Securitygroup, func(g cloudstack.VirtualMachineSecuritygroup) string { return g.Name })
		}),
		lookup.StringSet("affinity_group_ids", "The IDs of its affinity groups.", func(m *foundInstance) []string {
			return lookup.Map(m.Affinitygroup, func(g cloudstack.VirtualMachineAffinitygroup) string { return g.Id })
		}),
		lookup.StringSet("affinity_group_names", "The names of its affinity groups.", func(m *foundInstance) []string {
			return lookup.Map(m.Affinitygroup, func(g cloudstack.VirtualMachineAffinitygroup) string { return g.Name })
		}),
		lookup.String("keypair", "The name of its first key pair.", func(m *foundInstance) string { return cmp.Or(values.SplitList(m.Keypairs)...) }),
		lookup.StringList("keypairs", "The names of its key pairs.", func(m *foundInstance) []string { return values.SplitList(m.Keypairs) }),
		lookup.String("userdata_id", "The ID of the registered user data that it uses.", func(m *foundInstance) string { return m.Userdataid }),
		lookup.StringMap("details", "Its settings, without any that hold a password.", shownDetails),
		lookup.Bool("delete_protection", "Whether the server refuses to destroy it.", func(m *foundInstance) bool { return m.Deleteprotection }),
		lookup.Bool("ha_enabled", "Whether it is restarted when its host fails.", func(m *foundInstance) bool { return m.Haenable }),
		lookup.String("host_id", "The ID of the host that it runs on. Only administrators are told.", func(m *foundInstance) string { return m.Hostid }),
		lookup.String("host_name", "The name of that host.", func(m *foundInstance) string { return m.Hostname }),
		lookup.String("created", "When it was created.", func(m *foundInstance) string { return m.Created }),
		lookup.String("zone", "The name of the zone.", func(m *foundInstance) string { return m.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(m *foundInstance) string { return m.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(m *foundInstance) string { return m.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(m *foundInstance) string { return m.Projectid }),
		lookup.String("account", "The owning account.", func(m *foundInstance) string { return m.Account }),
		lookup.Tags("tags", func(m *foundInstance) []cloudstack.Tags { return m.Tags }),
		lookup.Tags("tags_all", func(m *foundInstance) []cloudstack.Tags { return m.Tags }),
	},
}

// statistics are the filters whose fields the server fills only on request.
var statistics = []string{
	"cpuused", "diskioread", "diskiowrite", "diskkbsread", "diskkbswrite", "memoryintfreekbs", "memorykbs",
	"memorytargetkbs", "networkkbsread", "networkkbswrite", "receivedbytes", "sentbytes",
}

func searchInstances(ctx context.Context, c *service.Client, q lookup.Query) ([]*foundInstance, error) {
	found, err := c.Instances.SearchInstances(ctx, q.Search, q.FiltersOn(statistics...))
	machines := lookup.Map(found, func(listed *cloudstack.VirtualMachine) *foundInstance { return &foundInstance{VirtualMachine: listed} })
	address := q.Given("nic.ip_address")
	return slices.DeleteFunc(machines, func(m *foundInstance) bool { return address != "" && m.firstAddress() != address }), err
}

func completeInstances(ctx context.Context, c *service.Client, chosen []*foundInstance) error {
	found, err := c.Storage.RootVolumesOf(ctx, lookup.Parents(chosen, func(m *foundInstance) (string, string) { return m.Projectid, m.Id }))
	for _, m := range chosen {
		m.root = found[m.Id]
	}
	return err
}

func shownDetails(m *foundInstance) map[string]string {
	details := maps.Clone(m.Details)
	maps.DeleteFunc(details, func(key, _ string) bool { return strings.Contains(strings.ToLower(key), "password") })
	return details
}
