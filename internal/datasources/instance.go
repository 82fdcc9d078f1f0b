package datasources

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// NewInstance returns the cloudstack_instance data source.
func NewInstance() datasource.DataSource {
	return instanceSource{newSingle("instance", instances,
		"Finds a machine. It does not report user data. A destroyed machine is found only with a `filter` on `state`.")}
}

// NewInstances returns the cloudstack_instances data source.
func NewInstances() datasource.DataSource {
	return newPlural("instances", instances, "Lists machines, without their user data. Destroyed machines are listed only with a `filter` on `state`.")
}

type machine struct {
	*cloudstack.VirtualMachine
	root volume
}

var instances = &kind[machine]{
	noun:     "instance",
	search:   searchInstances,
	complete: completeInstances,
	created:  func(m *machine) string { return m.Created },
	fields: []field[machine]{
		text("id", "The ID.", func(m *machine) string { return m.Id }),
		text("name", "The name.", func(m *machine) string { return m.Name }),
		text("instance_id", "The same as `id`.", func(m *machine) string { return m.Id }),
		text("display_name", "The name that is shown.", func(m *machine) string { return m.Displayname }),
		text("instance_name", "The hypervisor's name for it. Only administrators are told.", func(m *machine) string { return m.Instancename }),
		text("group", "The name of its instance group.", func(m *machine) string { return m.Group }),
		text("state", "The server's state, such as `Running` or `Stopped`.", func(m *machine) string { return m.State }),
		text("power_state", "`running` or `stopped`.", func(m *machine) string { return service.PowerState(m.VirtualMachine) }),
		text("service_offering", "The name of the service offering.", func(m *machine) string { return m.Serviceofferingname }),
		text("service_offering_id", "The ID of the service offering.", func(m *machine) string { return m.Serviceofferingid }),
		number("cpu_number", "The number of CPUs.", func(m *machine) int { return m.Cpunumber }),
		number("cpu_speed", "The speed of each CPU, in MHz.", func(m *machine) int { return m.Cpuspeed }),
		number("memory", "The memory, in MiB.", func(m *machine) int { return m.Memory }),
		text("template", "The name of the template.", func(m *machine) string { return m.Templatename }),
		text("template_id", "The ID of the template.", func(m *machine) string { return m.Templateid }),
		text("os_type", "The description of the guest OS type.", func(m *machine) string { return m.Osdisplayname }),
		text("hypervisor", "The hypervisor.", func(m *machine) string { return m.Hypervisor }),
		text("arch", "The CPU architecture, if the server says.", func(m *machine) string { return m.Arch }),
		flag("uefi", "Whether it boots with UEFI.", func(m *machine) bool { return strings.EqualFold(m.Boottype, "UEFI") }),
		text("boot_mode", "`legacy` or `secure`, if the server says.", func(m *machine) string { return m.Bootmode }),
		number("root_disk_size", "The root volume's size, in GiB.", func(m *machine) int64 { return service.GiB(&m.root) }).completed(),
		text("root_volume_id", "The ID of the root volume.", func(m *machine) string { return m.root.Id }).completed(),
		text("network_id", "The ID of the default interface's network.", func(m *machine) string { return m.defaultNIC().Networkid }),
		text("ip_address", "The default interface's IPv4 address.", func(m *machine) string { return m.defaultNIC().Ipaddress }),
		objects("nics", "All its network interfaces.", func(m *machine) []nic { return m.Nic }, nicFields...),
		text("public_ip", "The public address that static NAT maps to it.", func(m *machine) string { return m.Publicip }),
		text("public_ip_id", "The ID of that address.", func(m *machine) string { return m.Publicipid }),
		textSet("security_group_ids", "The IDs of its security groups.", func(m *machine) []string {
			return each(m.Securitygroup, func(g cloudstack.VirtualMachineSecuritygroup) string { return g.Id })
		}),
		textSet("security_group_names", "The names of its security groups.", func(m *machine) []string {
			return each(m.Securitygroup, func(g cloudstack.VirtualMachineSecuritygroup) string { return g.Name })
		}),
		textSet("affinity_group_ids", "The IDs of its affinity groups.", func(m *machine) []string {
			return each(m.Affinitygroup, func(g cloudstack.VirtualMachineAffinitygroup) string { return g.Id })
		}),
		textSet("affinity_group_names", "The names of its affinity groups.", func(m *machine) []string {
			return each(m.Affinitygroup, func(g cloudstack.VirtualMachineAffinitygroup) string { return g.Name })
		}),
		text("keypair", "The name of its first key pair.", func(m *machine) string { return cmp.Or(kit.SplitList(m.Keypairs)...) }),
		textList("keypairs", "The names of its key pairs.", func(m *machine) []string { return kit.SplitList(m.Keypairs) }),
		text("userdata_id", "The ID of the registered user data that it uses.", func(m *machine) string { return m.Userdataid }),
		textMap("details", "Its settings, without any that hold a password.", shownDetails),
		flag("delete_protection", "Whether the server refuses to destroy it.", func(m *machine) bool { return m.Deleteprotection }),
		flag("ha_enabled", "Whether it is restarted when its host fails.", func(m *machine) bool { return m.Haenable }),
		text("host_id", "The ID of the host that it runs on. Only administrators are told.", func(m *machine) string { return m.Hostid }),
		text("host_name", "The name of that host.", func(m *machine) string { return m.Hostname }),
		text("created", "When it was created.", func(m *machine) string { return m.Created }),
		text("zone", "The name of the zone.", func(m *machine) string { return m.Zonename }),
		text("zone_id", "The ID of the zone.", func(m *machine) string { return m.Zoneid }),
		text("project", "The name of the owning project.", func(m *machine) string { return m.Project }),
		text("project_id", "The ID of the owning project.", func(m *machine) string { return m.Projectid }),
		text("account", "The owning account.", func(m *machine) string { return m.Account }),
		tags("tags", func(m *machine) []cloudstack.Tags { return m.Tags }),
		tags("tags_all", func(m *machine) []cloudstack.Tags { return m.Tags }),
	},
}

// statistics are the filters whose fields the server fills only on request.
var statistics = []string{
	"cpuused", "diskioread", "diskiowrite", "diskkbsread", "diskkbswrite", "memoryintfreekbs", "memorykbs",
	"memorytargetkbs", "networkkbsread", "networkkbswrite", "receivedbytes", "sentbytes",
}

func searchInstances(ctx context.Context, c *service.Client, q query) ([]*machine, error) {
	found, err := c.SearchInstances(ctx, q.Search, q.filtersOn(statistics...))
	machines := each(found, func(listed *cloudstack.VirtualMachine) *machine { return &machine{VirtualMachine: listed} })
	return slices.DeleteFunc(machines, func(m *machine) bool { return q.address != "" && m.firstAddress() != q.address }), err
}

func completeInstances(ctx context.Context, c *service.Client, chosen []*machine) error {
	found, err := c.RootVolumesOf(ctx, parents(chosen, func(m *machine) (string, string) { return m.Projectid, m.Id }))
	for _, m := range chosen {
		m.root = found[m.Id]
	}
	return err
}

func shownDetails(m *machine) map[string]string {
	details := maps.Clone(m.Details)
	maps.DeleteFunc(details, func(key, _ string) bool { return strings.Contains(strings.ToLower(key), "password") })
	return details
}
