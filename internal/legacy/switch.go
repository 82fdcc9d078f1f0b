package legacy

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-cloudstack/internal/service/api"
)

// Variable names the types that 0.6.0's code serves though they are native. A port is
// proved only on the simulator, whereas that code has run on real clouds.
const Variable = "CLOUDSTACK_LEGACY_TYPES"

// The types that can be sent back: those that this provider's first release left to 0.6.0's code.
var (
	switchableResources = prefixed(`
		account autoscale_policy autoscale_vm_group autoscale_vm_profile cluster cni_configuration condition configuration counter
		disk_offering domain host kubernetes_cluster kubernetes_version limits network_offering network_service_provider
		network_service_provider_state physical_network pod private_gateway project quota_tariff role secondary_storage service_offering
		service_offering_constrained service_offering_fixed service_offering_unconstrained static_route storage_pool traffic_type user
		vlan_ip_range vpn_connection vpn_customer_gateway vpn_gateway zone`)
	switchableDataSources = prefixed(`
		autoscale_policy autoscale_vm_group autoscale_vm_profile cluster condition counter domain limits physical_network pod quota
		quota_enabled quota_tariff role user vpn_connection`)
)

// keptResources are 0.6.0's other resources.
var keptResources = prefixed(`
	affinity_group attach_volume disk egress_firewall firewall instance ipaddress loadbalancer_rule network network_acl network_acl_rule
	nic port_forward secondary_ipaddress security_group security_group_rule snapshot_policy ssh_keypair static_nat template user_data
	volume vpc`)

// HasResource reports whether 0.6.0 has a resource, by its full name.
func HasResource(name string) bool {
	return slices.Contains(switchableResources, name) || slices.Contains(keptResources, name)
}

func prefixed(names string) (full []string) {
	for name := range strings.FieldsSeq(names) {
		full = append(full, "cloudstack_"+name)
	}
	return full
}

// Choice is the types that Variable names. A name stands for both the resource and the data source.
type Choice struct {
	Resources, DataSources []string
}

// Choose reads the value of Variable. With an error, it returns the names that are right.
func Choose(value string) (chosen Choice, err error) {
	for _, name := range strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		resource, dataSource := slices.Contains(switchableResources, name), slices.Contains(switchableDataSources, name)
		if resource {
			chosen.Resources = append(chosen.Resources, name)
		}
		if dataSource {
			chosen.DataSources = append(chosen.DataSources, name)
		}
		if !resource && !dataSource && err == nil {
			err = fmt.Errorf("%s names %q, which is no type that 0.6.0's code can serve; the nearest are %s",
				Variable, name, strings.Join(api.Nearest(name, slices.Concat(switchableResources, switchableDataSources)), ", "))
		}
	}
	return chosen, err
}
