package offering_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/offering"
)

const (
	diskAddress  = "cloudstack_disk_offering.it"
	natServices  = `supported_services = ["Dhcp", "Dns", "SourceNat", "StaticNat", "Lb"]`
	internalTier = `supported_services = ["Dhcp", "SourceNat", "NetworkACL", "Lb"]
		service_provider_list = { Lb = "InternalLbVm" }
		conserve_mode = false`
)

func diskOffering(more ...string) string {
	return block("disk_offering.it", append(more, contract.Args("name", "fast", "display_text", "fast"))...)
}

func heldDiskOffering(cloud *acctest.Cloud, w *acctest.Workspace) cloudstack.DiskOffering {
	return acctest.One[cloudstack.DiskOffering](cloud, "listDiskOfferings", "id", w.Object(diskAddress).Text("id"), "isrecursive", "true")
}

func ids(argument, id string) string { return fmt.Sprintf("%s = [%q]", argument, id) }

// forget takes attributes out of state, as a release that lacked them wrote it.
func forget(w *acctest.Workspace, names string) {
	w.Write(acctest.StateFile, regexp.MustCompile(`"(`+names+`)": (\{[^}]*\}|"[^"]*"|\w+),`).ReplaceAllString(w.Read(acctest.StateFile), ""))
}

func TestADiskOfferingKeepsWhatWasSetByHand(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	domainID, zoneID := cloud.Make("createDomain", "name", "branch"), cloud.IDOf("listZones", acctest.Zone)
	w.Configure(diskOffering("disk_size = 5")).Legacy().Apply()
	cloud.Do("updateDiskOffering", "id", w.Object(diskAddress).Text("id"),
		"domainid", domainID, "zoneid", zoneID, "iopsreadrate", "100", "cachemode", "writeback")
	w.PlansEmpty("-refresh=false")
	w.PlansEmpty()
	w.Configure(diskOffering("disk_size = 5", "bytes_write_rate = 4000")).Applies("0 added, 1 changed, 0 destroyed")
	held := heldDiskOffering(cloud, w)
	acctest.Equal(cloud, "what the server holds", []string{held.Domainid, held.Zoneid, held.CacheMode, fmt.Sprint(held.DiskIopsReadRate, held.DiskBytesWriteRate)},
		[]string{domainID, zoneID, "writeback", "100 4000"})

	const widened = "its replacement would be open to all. Set `domain_ids`"
	output, planned := w.Try("plan", "-replace="+diskAddress)
	acctest.Equal(cloud, "a wider replacement is planned", planned, false)
	cloud.Says(output, widened)
	w.Configure(diskOffering("disk_size = 10")).Fails("plan", widened, "Set `zone_ids`")
	w.Configure(diskOffering("disk_size = 10", ids("domain_ids", domainID), "zone_ids = []")).Applies("1 added, 0 changed, 1 destroyed")
	held = heldDiskOffering(cloud, w)
	acctest.Equal(cloud, "the replacement's scope", []string{held.Domainid, held.Zoneid}, []string{domainID, ""})
	w.Configure(diskOffering("disk_size = 10")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "the domains after their removal", heldDiskOffering(cloud, w).Domainid, "")
}

func TestADiskOfferingsRatesAreEditedAndLiftedOnlyByAReplacement(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const burst = "iops_read_rate_max = 200"
	w.Configure(diskOffering("iops_read_rate = 100", burst, "bytes_read_rate = 0")).Apply()
	w.Configure(diskOffering("iops_read_rate = 300", burst)).Fails("plan", "`iops_read_rate_max` is 200, and must be at least `iops_read_rate`")
	w.Configure(diskOffering("iops_read_rate = 150", burst)).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(diskOffering("iops_read_rate = 150")).Fails("plan", "`iops_read_rate_max` cannot be removed")
	w.Configure(diskOffering("iops_read_rate = 150", "iops_read_rate_max = 0")).Applies("1 added, 0 changed, 1 destroyed")
	held := heldDiskOffering(cloud, w)
	acctest.Equal(cloud, "rates", []int64{held.DiskIopsReadRate, held.DiskIopsReadRateMax}, []int64{150, 0})
}

func TestADomainAdministratorManagesADiskOffering(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	domains := ids("domain_ids", cloud.As(simulator.DomainAdmin).Make("createDomain", "name", "branch"))
	w.Configure(diskOffering()).Fails("plan", "only a root administrator ... set `domain_ids`")
	w.Configure(diskOffering(domains)).Applies("1 added, 0 changed, 0 destroyed")
	w.Configure(diskOffering(domains, "bytes_read_rate = 1000")).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(diskOffering("bytes_read_rate = 1000", ids("zone_ids", cloud.IDOf("listZones", acctest.Zone)))).
		Fails("plan", "may change an offering's zones", "may open an offering to all domains")
	w.Configure(diskOffering(domains, "encrypt = true", `tags = "ssd"`)).Fails("plan", "host or storage tags only once")
	cloud.Says(w.Configure(diskOffering(domains, "bytes_read_rate = 1000")).Destroy(), "1 destroyed")
}

func TestSettingsThatTheServerWouldRefuseOrDropFailThePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	form := func(more ...string) string { return block("service_offering_fixed.it", append(more, smallSize)...) }
	linked := contract.Args("disk_offering_id", cloud.IDOf("listDiskOfferings", simulator.SmallDisk))
	plain := contract.Args("service_offering_id", cloud.IDOf("listServiceOfferings", simulator.SmallOffering))
	for refusal, config := range map[string]string{
		"`min_iops` needs a `max_iops`":         diskOffering("min_iops = 100"),
		"or `customized_iops = true`":           diskOffering("min_iops = 100", "max_iops = 200", "customized_iops = true"),
		"must be at least `bytes_write_rate`":   diskOffering("bytes_write_rate = 2", "bytes_write_rate_max = 1"),
		"`max_iops` needs a `min_iops`":         form("disk_storage = { max_iops = 100 }"),
		"ignores `iops_read_rate` beside":       form(linked, "iops_read_rate = 100"),
		"set both `lease_duration`":             form("lease_duration = 7"),
		"`redundant_router` needs `SourceNat`":  networkOffering("a", `supported_services = ["Dhcp"]`, "redundant_router = true"),
		"VirtualRouter lacks `internal_lb`":     networkOffering("a", natServices, "internal_lb = true"),
		"only with `dedicated_lb = true`":       networkOffering("a", natServices, "vm_autoscaling = true", "dedicated_lb = false"),
		"needs `elastic_ip`":                    networkOffering("a", natServices, "associate_public_ip = true"),
		"with `SourceNat` can be `Required`":    networkOffering("a", `supported_services = ["Dhcp"]`, `availability = "Required"`),
		"must name the offering's provider":     networkOffering("a", natServices, `details = { PublicLbProvider = "Netscaler" }`),
		"no system offering for `domainrouter`": networkOffering("a", natServices, plain),
	} {
		w.Configure(config).Fails("plan", refusal)
	}
}

func TestAnOldServerRefusesALeaseAndTheHypervisorsCacheMode(t *testing.T) {
	_, w := acctest.Administered(t, simulator.Options{Version: "4.18.2.5"})
	w.Configure(diskOffering(`cache_mode = "hypervisor_default"`)+
		block("service_offering_fixed.it", smallSize, "lease_duration = 7", `lease_expiry_action = "STOP"`)).
		Fails("plan", "is newer than CloudStack 4.18", "`lease_duration` needs CloudStack 4.21")
}

func TestAStoragePolicyIsSentAndChecked(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs a policy from vCenter")
	cloud, w := acctest.Administered(t, simulator.Options{Hypervisor: simulator.VMware})
	policy := acctest.One[api.Named](cloud, "listVsphereStoragePolicies", "zoneid", cloud.IDOf("listZones", acctest.Zone))
	both := func(id string, more ...string) string {
		argument := contract.Args("storage_policy_id", id)
		return diskOffering(argument) + block("service_offering_fixed.it", append(more, smallSize, argument)...)
	}
	w.Configure(both(policy.ID)).Apply()
	w.PlansEmpty()
	disk := heldDiskOffering(cloud, w)
	acctest.Equal(cloud, "policies", []string{disk.Vspherestoragepolicy, heldOffering(cloud, w, "service_offering_fixed.it").Vspherestoragepolicy},
		[]string{policy.Name, policy.Name})
	w.Configure(both(contract.Reply{}.IDOrNone())).Fails("plan", "no vSphere storage policy has the ID")
	w.Configure(both(policy.ID, contract.Args("disk_offering_id", disk.Id))).Fails("plan", "has a storage policy already")
}

func TestAFormKeepsALeaseAndRatesThatItsStateLacks(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Settings: simulator.On(simulator.Leases)})
	cloud.Needs("4.21")
	const address, settings = "service_offering_fixed.it", "lease_duration = 7\nlease_expiry_action = \"stop\"\niops_write_rate = 100"
	id := cloud.Make("createServiceOffering", "name", "tiny", "displaytext", "Small", "cpunumber", "1", "cpuspeed", "500", "memory", "512",
		"leaseduration", "7", "leaseexpiryaction", "STOP", "iopswriterate", "100")
	w.Configure(importing(address, id) + block(address, smallSize)).Applies("1 imported, 0 added, 0 changed, 0 destroyed")
	forget(w, `lease_\w+|iops_\w+`)
	w.PlansEmpty("-refresh=false")
	w.PlansEmpty()
	w.Configure(block(address, smallSize, settings)).PlansEmpty()
	w.Apply("-replace=cloudstack_" + address)
	held := heldOffering(cloud, w, address)
	acctest.Equal(cloud, "the replacement", fmt.Sprint(held.Leaseduration, held.Leaseexpiryaction, held.DiskIopsWriteRate), "7STOP100")

	// The server now hides the lease, and would drop that of a new offering.
	cloud.Do("updateConfiguration", "name", simulator.Leases, "value", "false")
	w.PlansEmpty()
	w.Configure(block(address, smallSize, settings, "is_volatile = true")).Fails("plan", "turn on its setting instance.lease.enabled")
}

func TestANetworkOfferingKeepsWhatItsStateLacks(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	zoneID := cloud.IDOf("listZones", acctest.Zone)
	router := cloud.Make("createServiceOffering", small("router", "issystem", "true", "systemvmtype", "domainrouter")...)
	id := cloud.Make("createNetworkOffering", slices.Concat(provided("VirtualRouter", "Dhcp", "Dns", "SourceNat", "StaticNat", "Lb"),
		choosing(offering.RedundantRouter, offering.DedicatedLB, offering.AutoScaling),
		[]string{"name", "nat", "displaytext", "Plain", "guestiptype", "Isolated", "traffictype", "Guest", "internetprotocol", "IPv4"},
		[]string{"zoneid", zoneID, "tags", "fast", "serviceofferingid", router, "details[0].MacLearning", "true"})...)
	w.Configure(importing("network_offering.it", id) + networkOffering("nat", natServices)).Applies("1 imported, 0 added, 0 changed, 0 destroyed")
	forget(w, `redundant_router|\w+_lb|vm_autoscaling|tags|details|service_offering_id|availability`)
	w.PlansEmpty("-refresh=false")
	w.Configure(networkOffering("nat", natServices, "enable = true")).Applies("0 added, 1 changed, 0 destroyed")
	held := heldNetworkOffering(cloud, w)
	acctest.Equal(cloud, "zone and tag", []string{held.Zoneid, held.Tags}, []string{zoneID, "fast"})
	w.Configure(networkOffering("nat", natServices, "is_persistent = true")).Fails("plan", "would be open to all. Set `zone_id`")
	w.Configure(networkOffering("nat", natServices, "enable = true", "redundant_router = true", "vm_autoscaling = true", ids("zone_id", zoneID),
		contract.Args("tags", "fast", "service_offering_id", router), `details = { MacLearning = "true" }`)).PlansEmpty()
}

func TestAnInternalBalancersOfferingBalancesInternally(t *testing.T) {
	for _, release := range []string{"4.18.2.5", ""} {
		t.Run(cmp.Or(release, "newest"), func(t *testing.T) {
			cloud, w := acctest.Administered(t, simulator.Options{Version: release})
			w.Configure(networkOffering("inner", internalTier)).Apply()
			made := w.Object("cloudstack_network_offering.it")
			acctest.Equal(cloud, "choices", []string{made.Text("internal_lb"), made.Text("dedicated_lb")}, []string{"true", "true"})
			written := networkOffering("inner", internalTier, "internal_lb = true")
			w.Configure(written).PlansEmpty()
			imported := cloud.Workspace().Configure(written + importing("network_offering.it", made.Text("id")))
			cloud.Says(imported.Apply(), "1 imported, 0 added ... 0 destroyed")
			imported.PlansEmpty()
		})
	}
}

func TestARoutedOfferingsRedundancyIsRememberedAndCostsNoImport(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.20")
	routed := func(more ...string) string {
		return networkOffering("routed", append(more, `supported_services = ["Dhcp", "Firewall"]`, `network_mode = "ROUTED"`)...)
	}
	w.Configure(routed()).Apply()
	w.Configure(routed("redundant_router = true")).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	w.Configure(routed()).Fails("plan", "`redundant_router` cannot be removed")
	cloud.Workspace().Configure(routed("redundant_router = true") + importing("network_offering.it", heldNetworkOffering(cloud, w).Id)).
		Applies("1 imported, 0 added, 1 changed, 0 destroyed")
}

func TestOnlyOneOfferingIsRequired(t *testing.T) {
	acctest.SimulatorOnly(t, "it changes the offering that the cloud came with")
	cloud, w := acctest.Administered(t, simulator.Options{})
	const required = `availability = "required"`
	w.Configure(networkOffering("nat", natServices)).Apply()
	w.Configure(networkOffering("nat", natServices, required, "redundant_router = true")).Fails("plan", "make that one `Optional` first")
	cloud.Do("updateNetworkOffering", "id", cloud.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering), "availability", "Optional")
	w.Configure(networkOffering("nat", natServices, required)).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(networkOffering("nat", natServices, required, "redundant_router = true")).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "availability", heldNetworkOffering(cloud, w).Availability, "Required")
	w.Configure(networkOffering("nat", natServices, "redundant_router = true")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "availability after its removal", heldNetworkOffering(cloud, w).Availability, "Optional")
}
