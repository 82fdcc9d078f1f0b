package main

import (
	"fmt"
	"strings"
)

// growthScenarios plan large stacks of other types than the instance.
var growthScenarios = []scenario{
	{"growth-offerings", (*bench).offerings},
	{"growth-members", (*bench).members},
	{"growth-data-sources", (*bench).dataSources},
	{"growth-tenants", (*bench).tenants},
	{"growth-settings", (*bench).offeringsAndSettings},
	{"growth-networks", (*bench).networksWithRules},
	{"growth-own-types", (*bench).ownTypes},
	{"growth-autoscale", (*bench).autoscaleGroups},
}

// planOf applies a configuration on a new simulator, and measures its plan.
func (b *bench) planOf(work, binary string, config func(*cloud) string) measurement {
	c := newCloud(0)
	defer c.Close()
	w := b.workspace(c, binary, config(c))
	w.run(append(apply, "-parallelism=40")...)
	return w.median(work, plan...)
}

// planOfBoth is planOf for a configuration that 0.6.0 can plan too, over the same state.
func (b *bench) planOfBoth(work string, config func(*cloud) string) (ours measurement) {
	c := newCloud(0)
	defer c.Close()
	w := b.workspace(c, b.ours, config(c))
	w.run(append(apply, "-parallelism=40")...)
	ours = w.median(work, plan...)
	w.binary = b.legacy
	b.atMost(work+": provider CPU over 0.6.0's", ours.cpuSeconds/w.measure(work, "plan").cpuSeconds, 1)
	return ours
}

// many is so many resources of a type. In the arguments, <N> stands for the number of each, and "; " for the end of a line.
func many(kind string, count int, arguments string, values ...any) string {
	return fmt.Sprintf("resource \"cloudstack_%s\" \"many\" {\ncount = %d\n%s\n}\n", kind, count,
		fmt.Sprintf(strings.NewReplacer("<N>", "${count.index}", "; ", "\n").Replace(arguments), values...))
}

func (c *cloud) serviceOfferings(count int, hostTag string) string {
	return many("service_offering", count, `name = "%sshape-<N>"; display_text = "one of many"; host_tags = %q; cpu_number = 1; cpu_speed = 500; memory = 512`,
		c.prefix, hostTag)
}

func (b *bench) offerings() {
	plan := func(count int) func(*cloud) string {
		return func(c *cloud) string { return c.serviceOfferings(count, "fast") }
	}
	few, all := b.planOf("Plan 200 offerings", b.ours, plan(200)), b.planOfBoth("Plan 2,000 offerings", plan(2000))
	b.atMost("Plan 2,000 offerings: provider memory in MB", all.megabytes, 100)
	b.atMost("Plan 2,000 offerings: provider CPU over that at 200", all.cpuSeconds/few.cpuSeconds, 10)
}

func (c *cloud) newAccount(name string) {
	c.do("createAccount", "username", name, "accounttype", "0", "password", "secret", "email", "a@example.com", "firstname", "A", "lastname", "B")
}

func (b *bench) members() {
	plan := func(count int) measurement {
		return b.planOf(fmt.Sprintf("Plan %d project members", count), b.ours, func(c *cloud) string {
			sideBySide(count, 1, func(i int) { c.newAccount(fmt.Sprint("member-", i)) })
			return many("project_member", count, `project_id = %q; account = "member-<N>"`, c.projectID)
		})
	}
	few, all := plan(20), plan(200)
	b.atMost("Plan 200 project members: bytes over those at 20", all.fetchedKB/few.fetchedKB, 11)
}

// ownTypes plans types that 0.6.0 lacks, so only their growth can be judged.
func (b *bench) ownTypes() {
	plan := func(count int) measurement {
		return b.planOf(fmt.Sprintf("Plan %d each of five types that 0.6.0 lacks", count), b.ours, func(c *cloud) string {
			sideBySide(count, 1, func(i int) { c.newAccount(fmt.Sprint("guest-", i)) })
			template := c.id("listTemplates", "templatefilter", "featured", "name", c.Template)
			return many("webhook", count, `name = "hook-<N>"; payload_url = "https://hooks.example.com/<N>"`) +
				many("instance_group", count, `name = "group-<N>"`) +
				many("os_type", count, `description = "Own OS <N>"; category = "Other"`) +
				many("project_role", count, `project_id = %q; name = "role-<N>"`, c.projectID) +
				many("template_permission", count, `template_id = %q; account = "guest-<N>"`, template)
		})
	}
	few, all := plan(20), plan(200)
	b.atMost("Plan 200 each of five types: bytes over those at 20", all.fetchedKB/few.fetchedKB, 11)
	b.atMost("Plan 200 each of five types: calls over those at 20", all.calls/few.calls, 10)
}

func (b *bench) dataSources() {
	const count = 200
	c := newCloud(0)
	defer c.Close()
	deployment := c.deployment(c.ownNetwork())
	sideBySide(count, 1, func(i int) {
		c.do("deployVirtualMachine", append([]string{"name", fmt.Sprint("vm-", i), "startvm", "false"}, deployment...)...)
	})
	m := b.workspace(c, b.ours, fmt.Sprintf(`
data "cloudstack_instance" "many" {
  count = %d
  filter {
    name  = "name"
    value = "^vm-${count.index}$"
  }
}
`, count)).median("200 instance data sources with filters", plan...)
	b.atMost("200 instance data sources: listings of the fleet", m.unfiltered, 1)
	b.atMost("200 instance data sources: calls", m.calls, 20)
}

func (b *bench) tenants() {
	const count = 500
	m := b.planOf("Plan 500 accounts with users and limits", b.ours, func(c *cloud) string {
		person := `password = "secret"; email = "a@example.com"; first_name = "A"; last_name = "B"; `
		return many("account", count, person+`account = "tenant-<N>"; username = "head-<N>"; account_type = 0; role_id = %q`, c.id("listRoles", "name", "User")) +
			many("user", count, person+`account = cloudstack_account.many[count.index].account; username = "hand-<N>"`) +
			many("limits", count, `account = cloudstack_account.many[count.index].account; domain_id = %q; type = "instance"; max = 5`, c.domainID)
	})
	// listResourceLimits takes one owner, so each account costs a call.
	b.atMost("Plan 500 accounts with users and limits: other calls", m.calls-float64(m.commands["listResourceLimits"]), 40)
}

func (b *bench) offeringsAndSettings() {
	m := b.planOf("Plan 500 offerings and 500 domains' settings", b.ours, func(c *cloud) string {
		return c.serviceOfferings(500, "fast") + c.domainSettings(c.domains(500), "a.+")
	})
	// listConfigurations takes one scope, so each domain costs a call.
	b.atMost("Plan 500 offerings and 500 domains' settings: other calls", m.calls-float64(m.commands["listConfigurations"]), 40)
}

func (b *bench) networksWithRules() {
	const count = 300
	ours := b.planOfBoth("Plan 300 networks with rules", func(c *cloud) string {
		return many("network", count, `name = "net-<N>"; cidr = "10.1.1.0/24"; network_offering = %q; zone = %q`, c.NetworkOffering, c.Zone) +
			many("egress_firewall", count, `network_id = cloudstack_network.many[count.index].id; rule {; %s ports = ["443"]; }`, fromInside)
	})
	b.atMost("Plan 300 networks with rules: calls", ours.calls, 60)
}

func (b *bench) autoscaleGroups() {
	const count = 8
	c := newCloud(0)
	defer c.Close()
	config := func(threshold int) string {
		conditions := func(name, operator string) string {
			return strings.Replace(many("condition", count, `counter_id = %q; relational_operator = %q; threshold = %d`,
				c.id("listCounters", "name", c.Counter), operator, threshold)+
				many("autoscale_policy", count, `action = %q; duration = 300; condition_ids = [cloudstack_condition.%s[count.index].id]`, name, name),
				`"many"`, `"`+name+`"`, 2)
		}
		return conditions("SCALEUP", "GT") + conditions("SCALEDOWN", "LT") +
			many("network", count, `name = "net-<N>"; cidr = "10.1.1.0/24"; network_offering = %q; zone = %q`, c.NetworkOffering, c.Zone) +
			many("ipaddress", count, `network_id = cloudstack_network.many[count.index].id`) +
			many("loadbalancer_rule", count, `name = "web"; ip_address_id = cloudstack_ipaddress.many[count.index].id; algorithm = "roundrobin"; `+
				`private_port = 80; public_port = 80; member_ids = []`) +
			many("autoscale_vm_profile", count, `service_offering = %q; template = %q; zone = %q`, c.SmallOffering, c.Template, c.Zone) +
			many("autoscale_vm_group", count, `name = "group-<N>"; lbrule_id = cloudstack_loadbalancer_rule.many[count.index].id; min_members = 1; `+
				`max_members = 2; vm_profile_id = cloudstack_autoscale_vm_profile.many[count.index].id; `+
				`scaleup_policy_ids = [cloudstack_autoscale_policy.SCALEUP[count.index].id]; `+
				`scaledown_policy_ids = [cloudstack_autoscale_policy.SCALEDOWN[count.index].id]`)
	}
	w := b.workspace(c, b.ours, config(50))
	w.run(apply...)
	c.slowJobs()
	w.write("main.tf", config(60))
	one := w.measure("Edit one autoscale group", append(apply, "-target=cloudstack_condition.SCALEUP[0]")...)
	all := w.measure("Edit eight autoscale groups", append(apply, "-target=cloudstack_condition.SCALEDOWN")...)
	b.atMost("Edit eight autoscale groups: time over that of one", all.seconds/one.seconds, 2)
}
