package planning

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// kindOfID gives the key in catalog.Lists for each argument that takes IDs. The name means the same in every type and block.
var kindOfID = map[string]string{
	"acl_id":                          "network ACL",
	"affinity_group_ids":              "affinity group",
	"associated_network_id":           "network",
	"cluster_id":                      "cluster",
	"cni_configuration_id":            "CNI configuration",
	"counter_id":                      "counter",
	"customer_gateway_id":             "customer gateway",
	"destination_physical_network_id": "physical network",
	"disk_offering":                   "disk offering",
	"disk_offering_id":                "disk offering",
	"domain":                          "domain",
	"domain_id":                       "domain",
	"domain_ids":                      "domain",
	"gateway_id":                      "private gateway",
	"host_id":                         "host",
	"ip_address_id":                   "public IP address",
	"lbrule_id":                       "load balancer rule",
	"network_id":                      "network",
	"networkid":                       "network",
	"physical_network_id":             "physical network",
	"pod_id":                          "pod",
	"project":                         "project",
	"project_id":                      "project",
	"role_id":                         "role",
	"security_group_id":               "security group",
	"security_group_ids":              "security group",
	"service_offering":                "service offering",
	"service_offering_id":             "service offering",
	"snapshot_id":                     "snapshot",
	"sourceipaddressnetworkid":        "network",
	"user_data_id":                    "user data",
	"user_id":                         "user",
	"userdata_id":                     "user data",
	"virtual_machine_id":              "instance",
	"gpu_card_id":                     "GPU card",
	"vgpu_profile_id":                 "vGPU profile",
	"vm_profile_id":                   "autoscale profile",
	"volume_id":                       "volume",
	"vpc_id":                          "VPC",
	"vpn_gateway_id":                  "VPN gateway",
	"zone":                            "zone",
	"zone_id":                         "zone",
	"zone_ids":                        "zone",
}

// refuseUnknownIDs keeps a mistyped ID from costing the object that is replaced. An object that this plan makes has no ID yet.
func (p *Planner[M]) refuseUnknownIDs(ctx context.Context) {
	prior, configured := raw.Entries(p.change.Prior), raw.Entries(p.change.Config)
	for _, argument := range slices.Sorted(maps.Keys(configured)) {
		held, wanted := map[string]string{}, map[string]string{}
		collectIDs(argument, prior[argument], held)
		collectIDs(argument, configured[argument], wanted)
		for _, id := range slices.Sorted(maps.Keys(wanted)) {
			if kind := wanted[id]; held[id] != kind && !p.Diagnostics.HasError() && p.Client.API.NeverExisted(ctx, catalog.Lists()[kind], id) {
				p.AddError(errs.OnAttribute(argument, fmt.Errorf("no %s has the ID %s, so the replacement would fail after this object is destroyed", kind, id)))
			}
		}
	}
}

// collectIDs adds the IDs in an argument's value, each with its kind.
func collectIDs(name string, value tftypes.Value, found map[string]string) {
	if value.IsNull() || !value.IsKnown() {
		return
	}
	switch value.Type().(type) {
	case tftypes.Object:
		for child, inner := range raw.Entries(value) {
			collectIDs(child, inner, found)
		}
	case tftypes.List, tftypes.Set:
		for _, element := range raw.Elements(value) {
			collectIDs(name, element, found)
		}
	default:
		if kind := kindOfID[name]; kind != "" && api.IsID(raw.Text(value)) {
			found[raw.Text(value)] = kind
		}
	}
}
