package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

func TestDedicationContract(t *testing.T) {
	type dedicated = cloudstack.DedicatedPod
	contract.Run(t, "cloudstack_dedication", func(s *contract.Site) contract.Spec[dedicated] {
		domainID, tenant := on(s).domain(), s.Tenant()
		zoneID := on(s).zone()
		podID := on(s).pod(zoneID)
		elsewhere := func(build func() string) contract.Sample { return two(build).Beside("pod_id = null") }
		return contract.Spec[dedicated]{
			Find:  contract.Keyed(contract.Children[dedicated](s, "listDedicatedPods", "podid", podID), func(d dedicated) string { return "pod:" + d.Podid }),
			Facts: func(d dedicated) []string { return []string{d.Domainid, d.Accountid} },
			Check: func(d dedicated, state acctest.Object) {
				contract.Equal(s, "the group", state.Text("affinity_group_id"), d.Affinitygroupid)
			},
			Config: args("pod_id", podID),
			Create: contract.Stage{Config: args("domain_id", domainID), Facts: []string{domainID, ""}},
			Edit: contract.Stage{
				Config: args("domain_id", tenant.Domainid, "account", tenant.Name), Facts: []string{tenant.Domainid, tenant.Id},
				Alike: args("domain_id", tenant.Domainid, "account", strings.ToUpper(tenant.Name)),
			},
			Drift: func(dedicated) {
				s.Do("releaseDedicatedPod", "podid", podID)
				s.Do("dedicatePod", "podid", podID, "domainid", domainID)
			},
			Delete: func(dedicated) { s.Do("releaseDedicatedPod", "podid", podID) },
			Samples: contract.Samples{
				"zone_id":    elsewhere(on(s).zone),
				"pod_id":     another(podID, func() string { return on(s).podIn(zoneID, "10.22.0") }),
				"cluster_id": elsewhere(func() string { return on(s).cluster(zoneID, podID) }),
				"host_id": contract.Lazy(func() contract.Sample {
					newHost := ownHosts(s)
					return texts(newHost(), newHost()).Beside("pod_id = null")
				}),
				"domain_id": another(domainID, on(s).domain),
				"account":   another(tenant.Name, func() string { return s.Tenant().Name }).Beside(args("domain_id", tenant.Domainid)),
			},
		}
	}, forRoot)
}

func TestGuestVLANDedicationContract(t *testing.T) {
	type vlans = infrastructure.GuestVLANs
	contract.Run(t, "cloudstack_guest_vlan_dedication", func(s *contract.Site) contract.Spec[vlans] {
		networkID := on(s).vlanNetwork(on(s).zone())
		return contract.Spec[vlans]{
			Find:   contract.Children[vlans](s, "listDedicatedGuestVlanRanges", "physicalnetworkid", networkID),
			Facts:  func(v vlans) []string { return []string{v.Range, v.Account} },
			Config: args("physical_network_id", networkID),
			Create: contract.Stage{Config: args("vlan_range", "110-119"), Facts: []string{"110-119", s.Account().Name}},
			Edit: contract.Stage{
				Config: args("vlan_range", "115-115"), Alike: args("vlan_range", "115"), Plans: contract.Replace, Facts: []string{"115-115", s.Account().Name},
			},
			Delete: func(v vlans) { s.Do("releaseDedicatedGuestVlanRange", "id", v.ID) },
			Samples: contract.Samples{
				"physical_network_id": another(networkID, func() string { return on(s).vlanNetwork(on(s).zone()) }),
				"vlan_range":          texts("110-119", "115-130"),
			},
		}
	}, forRoot, contract.Without(contract.Drift, "no command edits a dedicated range"))
}

// enabledOn is a Find for a feature of a host, whose settings outlast the resource.
func enabledOn(s *contract.Site, hostID string, enabled func(cloudstack.Host) bool) func() map[string]cloudstack.Host {
	return contract.Keyed(contract.Children[cloudstack.Host](s, "listHosts", "id", hostID), func(h cloudstack.Host) string {
		if !enabled(h) {
			return ""
		}
		return h.Id
	})
}

var featureOfAHost = []contract.Option{
	forRoot, contract.Without(contract.Deletion, "the server cannot delete the settings"),
	contract.Without(contract.SecondWriter, "a host has one set of settings, which is the last writer's"),
}

func TestHostHAContract(t *testing.T) {
	contract.Run(t, "cloudstack_host_ha", func(s *contract.Site) contract.Spec[cloudstack.Host] {
		newHost := ownHosts(s)
		hostID := newHost()
		return contract.Spec[cloudstack.Host]{
			Find:   enabledOn(s, hostID, func(h cloudstack.Host) bool { return h.Hostha.Haenable }),
			Facts:  func(h cloudstack.Host) []string { return []string{h.Hostha.Haprovider} },
			Config: args("host_id", hostID),
			Create: contract.Stage{
				Config: args("ha_provider", "SimulatorHAProvider"), Alike: args("ha_provider", "simulatorhaprovider", "enabled", "true"),
				Facts: []string{"simulatorhaprovider"}, State: map[string]string{"enabled": "true"},
			},
			Drift:   func(cloudstack.Host) { s.Do("disableHAForHost", "hostid", hostID) },
			Respelt: []string{"ha_provider"},
			Samples: contract.Samples{
				"host_id": another(hostID, newHost), "ha_provider": contract.Untried("a hypervisor has one provider"), "enabled": contract.Flag(),
			},
		}
	}, append(featureOfAHost, contract.Without(contract.Edit, "a hypervisor has one provider"))...)
}

func TestHostOutOfBandContract(t *testing.T) {
	contract.Run(t, "cloudstack_host_out_of_band", func(s *contract.Site) contract.Spec[cloudstack.Host] {
		newHost := ownHosts(s)
		hostID := newHost()
		drivers := texts("ipmitool", "redfish")
		if acctest.Live() {
			drivers = contract.Untried("not every server has a second driver")
		}
		return contract.Spec[cloudstack.Host]{
			Find: enabledOn(s, hostID, func(h cloudstack.Host) bool { return h.Outofbandmanagement.Enabled }),
			Facts: func(h cloudstack.Host) []string {
				held := h.Outofbandmanagement
				return []string{held.Driver, held.Address, held.Port, held.Username, held.Password}
			},
			Config: args("host_id", hostID, "driver", "IPMItool"),
			Create: contract.Stage{
				Config: args("address", "192.0.2.21", "port", "623", "username", "admin", "password", "first-Secret-1"),
				Facts:  []string{"ipmitool", "192.0.2.21", "623", "admin", "f****"},
			},
			Edit: contract.Stage{
				Config: args("address", "192.0.2.22", "port", "624", "username", "operator", "password", "second-Secret-2"),
				Facts:  []string{"ipmitool", "192.0.2.22", "624", "operator", "s****"},
			},
			Drift: func(cloudstack.Host) {
				s.Do("configureOutOfBandManagement", "hostid", hostID, "driver", "ipmitool", "address", "192.0.2.23", "port", "623",
					"username", "other", "password", "other-Secret-3")
				s.Do("disableOutOfBandManagementForHost", "hostid", hostID)
			},
			Unreported: []string{"password"},
			Respelt:    []string{"driver"},
			Samples: contract.Samples{
				"host_id":     another(hostID, newHost),
				"driver":      drivers,
				"address":     texts("192.0.2.21", "192.0.2.22"),
				"port":        texts("623", "624"),
				"username":    texts("admin", "operator"),
				"password":    texts("first-Secret-1", "second-Secret-2"),
				"password_wo": texts("third-Secret-3", "fourth-Secret-4"),
				"enabled":     contract.Flag(),
			},
		}
	}, featureOfAHost...)
}

func TestManagementRangeContract(t *testing.T) {
	type addresses = infrastructure.ManagementRange
	contract.Run(t, "cloudstack_management_ip_range", func(s *contract.Site) contract.Spec[addresses] {
		podID := on(s).pod(on(s).zone())
		return contract.Spec[addresses]{
			Find: func() map[string]addresses {
				pod, found := contract.One[cloudstack.Pod](s, "listPods", "id", podID), map[string]addresses{}
				for _, r := range infrastructure.ManagementRanges(&pod) {
					found[podID+":"+r.Start] = *r
				}
				delete(found, podID+":10.20.0.100")
				return found
			},
			Facts:  func(r addresses) []string { return []string{r.End, fmt.Sprint(r.VLAN), fmt.Sprint(r.ForSystemVMs)} },
			Config: args("pod_id", podID, "start_ip", "10.20.0.10"),
			Create: contract.Stage{Facts: []string{"10.20.0.10", "0", "false"}},
			Edit: contract.Stage{
				Config: args("end_ip", "10.20.0.19", "vlan", "20", "for_system_vms", "true"), Plans: contract.Replace, Facts: []string{"10.20.0.19", "20", "true"},
			},
			Drift: func(r addresses) {
				s.Do("updatePodManagementNetworkIpRange", "podid", podID, "currentstartip", r.Start, "currentendip", r.End, "newendip", "10.20.0.29")
			},
			Mend: contract.Replace,
			Delete: func(r addresses) {
				vlan := strings.Replace(fmt.Sprint("vlan://", r.VLAN), "//0", "//untagged", 1)
				s.Do("deleteManagementNetworkIpRange", "podid", podID, "startip", r.Start, "endip", r.End, "vlan", vlan)
			},
			Samples: contract.Samples{
				"pod_id":         another(podID, func() string { return on(s).pod(on(s).zone()) }),
				"start_ip":       texts("10.20.0.10", "10.20.0.11"),
				"end_ip":         texts("10.20.0.19", "10.20.0.29"),
				"vlan":           texts("20", "21"),
				"for_system_vms": contract.Flag(),
			},
		}
	}, forRoot)
}
