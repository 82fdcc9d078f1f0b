package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// family stands for the types of one domain on a live cloud.
type family struct {
	name  string
	sizes []int
	// prepare makes what so many objects need.
	prepare func(c *cloud, count int) workload
}

// workload is the same work as a configuration, and as plain calls. Each call is a command with its parameters.
type workload struct {
	config func(edited bool) string
	create func(i int) []string
	// edit is nil for a type that cannot be edited in place.
	edit, remove func(i int, id string) []string
	// idOf finds the new object in a reply, if that does not just wrap it.
	idOf func(reply json.RawMessage) string
	// These are set where the server is quicker with one request at a time.
	createsInTurn, removesInTurn bool
	// legacyFlags are those without which 0.6.0's create fails.
	legacyFlags []string
}

func call(command string, params ...string) []string { return append([]string{command}, params...) }

func byID(command string, params ...string) func(int, string) []string {
	return func(_ int, id string) []string { return slices.Concat(call(command, "id", id), params) }
}

func either(edited bool, before, after string) string {
	if edited {
		return after
	}
	return before
}

var usualSizes = []int{5, 200}

var families = []family{
	// The server takes eight seconds to expunge each instance.
	{"instance", []int{5, 50}, func(c *cloud, count int) workload {
		network := c.ownNetwork()
		deployment := c.deployment(network)
		return workload{
			config: func(edited bool) string {
				return many("instance", count, `name = "vm-<N>"; display_name = %q; service_offering = %q; template = %q; zone = %q; network_id = %q; `+
					`start_vm = false; expunge = true`, either(edited, "first", "second"), c.SmallOffering, c.Template, c.Zone, network)
			},
			create: func(i int) []string {
				return append(call("deployVirtualMachine", "name", fmt.Sprint("vm-", i), "displayname", "first", "startvm", "false"), deployment...)
			},
			edit: byID("updateVirtualMachine", "displayname", "second"), remove: byID("destroyVirtualMachine", "expunge", "true"),
		}
	}},
	{"disk", usualSizes, func(c *cloud, count int) workload {
		small, medium := c.id("listDiskOfferings", "name", c.SmallDisk), c.id("listDiskOfferings", "name", c.MediumDisk)
		return workload{
			config: func(edited bool) string {
				return many("disk", count, `name = "disk-<N>"; disk_offering = %q; zone = %q`, either(edited, c.SmallDisk, c.MediumDisk), c.Zone)
			},
			create: func(i int) []string {
				return call("createVolume", "name", fmt.Sprint("disk-", i), "diskofferingid", small, "zoneid", c.zoneID)
			},
			edit: byID("resizeVolume", "diskofferingid", medium), remove: byID("deleteVolume"),
		}
	}},
	{"network", usualSizes, func(c *cloud, count int) workload {
		offering := c.id("listNetworkOfferings", "name", c.NetworkOffering)
		return workload{
			config: func(edited bool) string {
				return many("network", count, `name = "net-<N>"; display_text = %q; cidr = "10.1.1.0/24"; network_offering = %q; zone = %q`,
					either(edited, "first", "second"), c.NetworkOffering, c.Zone)
			},
			create: func(i int) []string {
				return call("createNetwork", "name", fmt.Sprint("net-", i), "displaytext", "first", "zoneid", c.zoneID, "networkofferingid", offering,
					"gateway", "10.1.1.1", "netmask", "255.255.255.0")
			},
			edit: byID("updateNetwork", "displaytext", "second"), remove: byID("deleteNetwork"), createsInTurn: true,
		}
	}},
	{"affinity_group", usualSizes, func(_ *cloud, count int) workload {
		return workload{
			config: func(bool) string {
				return many("affinity_group", count, `name = "group-<N>"; type = "host anti-affinity"`)
			},
			create: func(i int) []string {
				return call("createAffinityGroup", "name", fmt.Sprint("group-", i), "type", "host anti-affinity")
			},
			remove: byID("deleteAffinityGroup"),
		}
	}},
	{"project", usualSizes, func(c *cloud, count int) workload {
		return workload{
			config: func(edited bool) string {
				return many("project", count, `name = "%sproject-<N>"; displaytext = %q`, c.prefix, either(edited, "first", "second"))
			},
			create: func(i int) []string {
				return call("createProject", "name", fmt.Sprint(c.prefix, "project-", i), "displaytext", "first")
			},
			edit: byID("updateProject", "displaytext", "second"), remove: byID("deleteProject"),
		}
	}},
	{"service_offering", usualSizes, func(c *cloud, count int) workload {
		return workload{
			config: func(edited bool) string { return c.serviceOfferings(count, either(edited, "first", "second")) },
			create: func(i int) []string {
				return call("createServiceOffering", "name", fmt.Sprint(c.prefix, "shape-", i), "displaytext", "one of many", "hosttags", "first",
					"cpunumber", "1", "cpuspeed", "500", "memory", "512")
			},
			edit: byID("updateServiceOffering", "hosttags", "second"), remove: byID("deleteServiceOffering"),
		}
	}},
	{"configuration", usualSizes, func(c *cloud, count int) workload {
		domains := c.domains(count)
		set := func(i int, value string) []string {
			return call("updateConfiguration", "name", domainSetting, "domainid", domains[i], "value", value)
		}
		return workload{
			config: func(edited bool) string { return c.domainSettings(domains, either(edited, "a.+", "b.+")) },
			create: func(i int) []string { return set(i, "a.+") },
			edit:   func(i int, _ string) []string { return set(i, "b.+") },
			remove: func(i int, _ string) []string {
				return call("resetConfiguration", "name", domainSetting, "domainid", domains[i])
			},
		}
	}},
	// The server takes most of a second for each pod.
	{"pod", []int{5, 20}, func(c *cloud, count int) workload {
		zone := c.id("createZone", "name", c.prefix+"pods", "networktype", "Advanced", "dns1", "192.0.2.6", "internaldns1", "192.0.2.6")
		return workload{
			config: func(edited bool) string {
				return many("pod", count, `name = "%s-<N>"; zone_id = %q; gateway = "10.99.<N>.1"; netmask = "255.255.255.0"; `+
					`start_ip = "10.99.<N>.2"; end_ip = "10.99.<N>.9"`, either(edited, "first", "second"), zone)
			},
			create: func(i int) []string {
				subnet := fmt.Sprint("10.99.", i)
				return call("createPod", "name", fmt.Sprint("first-", i), "zoneid", zone, "gateway", subnet+".1", "netmask", "255.255.255.0",
					"startip", subnet+".2", "endip", subnet+".9")
			},
			edit:   func(i int, id string) []string { return call("updatePod", "id", id, "name", fmt.Sprint("second-", i)) },
			remove: byID("deletePod"), createsInTurn: true, legacyFlags: []string{"-parallelism=1"},
		}
	}},
	{"vpn_customer_gateway", usualSizes, func(_ *cloud, count int) workload {
		const policy = "aes256-sha256;modp2048"
		gateway := func(i int, cidr string) []string {
			return []string{
				"name", fmt.Sprint("office-", i), "gateway", fmt.Sprint("198.51.100.", i), "cidrlist", cidr,
				"ikepolicy", policy, "esppolicy", policy, "ipsecpsk", "not-a-secret",
			}
		}
		return workload{
			config: func(edited bool) string {
				return many("vpn_customer_gateway", count, `name = "office-<N>"; gateway = "198.51.100.<N>"; cidr = %q; ike_policy = %q; esp_policy = %[2]q; `+
					`ipsec_psk = "not-a-secret"`, either(edited, "192.168.1.0/24", "192.168.2.0/24"), policy)
			},
			create: func(i int) []string { return call("createVpnCustomerGateway", gateway(i, "192.168.1.0/24")...) },
			edit: func(i int, id string) []string {
				return append(call("updateVpnCustomerGateway", "id", id), gateway(i, "192.168.2.0/24")...)
			},
			remove: byID("deleteVpnCustomerGateway"),
		}
	}},
	{"condition", usualSizes, func(c *cloud, count int) workload {
		counter := c.id("listCounters", "name", c.Counter)
		return workload{
			config: func(edited bool) string {
				return many("condition", count, `counter_id = %q; relational_operator = "GT"; threshold = %s; account_name = %q; domain_id = %q`,
					counter, either(edited, "50", "60"), c.account, c.domainID)
			},
			create: func(int) []string {
				return call("createCondition", "counterid", counter, "relationaloperator", "GT", "threshold", "50")
			},
			edit: byID("updateCondition", "relationaloperator", "GT", "threshold", "60"), remove: byID("deleteCondition"),
		}
	}},
	{"cni_configuration", usualSizes, func(_ *cloud, count int) workload {
		return workload{
			config: func(bool) string { return many("cni_configuration", count, `name = "cni-<N>"; cni_config = "e30K"`) },
			create: func(i int) []string {
				return call("registerCniConfiguration", "name", fmt.Sprint("cni-", i), "cniconfig", "e30K")
			},
			remove: byID("deleteCniConfiguration"),
		}
	}},
	// 0.6.0 sleeps ten seconds for each template, so 200 would take it minutes.
	{"template", []int{5, 20}, func(c *cloud, count int) workload {
		osType := c.id("listOsTypes", "description", c.OSType)
		return workload{
			config: func(edited bool) string {
				return many("template", count, `name = "image-<N>"; display_text = %q; format = %q; hypervisor = %q; os_type = %q; url = %q; zone = %q`,
					either(edited, "first", "second"), c.TemplateFormat, c.Hypervisor, c.OSType, c.TemplateURL, c.Zone)
			},
			create: func(i int) []string {
				return call("registerTemplate", "name", fmt.Sprint("image-", i), "displaytext", "first", "format", c.TemplateFormat,
					"hypervisor", c.Hypervisor, "ostypeid", osType, "url", c.TemplateURL, "zoneid", c.zoneID)
			},
			idOf: c.downloaded,
			edit: byID("updateTemplate", "displaytext", "second"), remove: byID("deleteTemplate"),
		}
	}},
}

// downloaded waits until a new template is ready, and returns its ID.
func (c *cloud) downloaded(reply json.RawMessage) string {
	id := idIn(reply)
	for !only[struct{ IsReady bool }](c.do("listTemplates", "templatefilter", "self", "id", id)).IsReady {
		time.Sleep(200 * time.Millisecond)
	}
	return id
}

const domainSetting = "password.policy.regex"

func (c *cloud) domains(count int) []string {
	ids := make([]string, count)
	sideBySide(count, 1, func(i int) { ids[i] = c.id("createDomain", "name", c.prefix+"domain-"+strconv.Itoa(i)) })
	return ids
}

func (c *cloud) domainSettings(domains []string, value string) string {
	return fmt.Sprintf("locals {\ndomains = split(\" \", %q)\n}\n", strings.Join(domains, " ")) +
		many("configuration", len(domains), `name = %q; value = %q; domain_id = local.domains[count.index]`, domainSetting, value)
}
