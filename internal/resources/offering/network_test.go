package offering_test

import (
	"regexp"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/offering"
)

func networkOffering(name string, more ...string) string {
	return block("network_offering.it", append(more,
		contract.Args("name", name, "display_text", "Plain", "guest_ip_type", "Isolated", "traffic_type", "Guest"))...)
}

func heldNetworkOffering(cloud *acctest.Cloud, w *acctest.Workspace) *cloudstack.NetworkOffering {
	return new(acctest.One[cloudstack.NetworkOffering](cloud, "listNetworkOfferings", "id", w.Object("cloudstack_network_offering.it").Text("id")))
}

func TestEveryServiceGetsAProvider(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(networkOffering("plain", `enable = true`, `supported_services = ["Dhcp", "Dns", "SourceNat"]`) +
		block("network_offering.tier", contract.Args("name", "tier", "display_text", "Tier", "guest_ip_type", "Isolated", "traffic_type", "Guest",
			"enable", "true", "conserve_mode", "false"), `supported_services = ["Dhcp", "SourceNat", "NetworkACL"]`) +
		block("network.it", contract.Args("name", "lan", "cidr", "10.1.1.0/24", "zone", acctest.Zone),
			`network_offering = cloudstack_network_offering.it.name`)).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "providers", offering.NetworkServices(heldNetworkOffering(cloud, w)),
		offering.Services{"Dhcp": "VirtualRouter", "Dns": "VirtualRouter", "SourceNat": "VirtualRouter"})
	acctest.Equal(cloud, "a tier's provider", w.Object("cloudstack_network_offering.tier").Text("service_provider_list.Dhcp"), "VpcVirtualRouter")
	cloud.IDOf("listNetworkOfferings", "plain", "zoneid", cloud.IDOf("listZones", acctest.Zone))
}

func TestAnOfferingWithoutProvidersIsNamedAndMendedByAReplacement(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(networkOffering("plain", `supported_services = ["Dhcp", "Dns"]`)).Legacy().Apply()
	cloud.Says(w.Run("plan", "-detailed-exitcode"), `Network offering "plain" cannot be used ... no provider for Dhcp, Dns`)
	w.Apply("-replace=cloudstack_network_offering.it")
	acctest.Equal(cloud, "providers", offering.NetworkServices(heldNetworkOffering(cloud, w)),
		offering.Services{"Dhcp": "VirtualRouter", "Dns": "VirtualRouter"})
}

func TestTheFirewallThatTheServerAddsIsNoChange(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := networkOffering("nat", `supported_services = ["Dhcp", "Dns", "SourceNat", "PortForwarding"]`,
		`service_provider_list = { Dhcp = "VirtualRouter", Dns = "VirtualRouter", SourceNat = "VirtualRouter", PortForwarding = "VirtualRouter" }`)
	output := w.Configure(config).Apply() + w.Run("plan", "-detailed-exitcode")
	acctest.Equal(cloud, "warns", regexp.MustCompile("ignored|never applied").FindString(output), "")
	held := heldNetworkOffering(cloud, w)
	acctest.Equal(cloud, "the firewall", offering.NetworkServices(held)["Firewall"], "VirtualRouter")
	cloud.Workspace().Configure(config + importing("network_offering.it", held.Id)).Applies("1 imported, 0 added, 0 changed, 0 destroyed")
}

func TestMaxConnectionsIsSetAtCreationAndNeedsABalancer(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(networkOffering("nat", `supported_services = ["Dhcp", "SourceNat"]`, `max_connections = 8192`)).Fails("plan", "`max_connections` needs `Lb`")
	w.Configure(networkOffering("nat", `supported_services = ["Dhcp", "SourceNat", "Lb"]`, `max_connections = 8192`)).Apply()
	acctest.Equal(cloud, "connections", heldNetworkOffering(cloud, w).Maxconnections, 8192)
	w.PlansEmpty()
}

func TestAnUnlimitedOfferingIsWrittenAndImported(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(networkOffering("open", `supported_services = ["Dhcp"]`, `network_rate = -1`)).Apply()
	w.PlansEmpty()
	held := heldNetworkOffering(cloud, w)
	acctest.Equal(cloud, "rate", held.Networkrate, -1)
	generated := cloud.Workspace().Configure(importing("network_offering.it", held.Id))
	generated.Run("plan", "-generate-config-out=generated.tf")
	generated.Applies("1 imported, 0 added, 0 changed, 0 destroyed")
}

func TestOfferingsForNSXAreMadeSo(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	if _, err := cloud.Needs("4.20").TryAs(simulator.Admin, "listNsxControllers"); err != nil && acctest.Live() {
		t.Skip("needs the NSX plugin")
	}
	output := w.Configure(networkOffering("nsx", `for_nsx = true`) +
		block("vpc_offering.it", contract.Args("name", "nsx", "display_text", "NSX", "for_nsx", "true"))).Apply()
	acctest.Equal(cloud, "warns", regexp.MustCompile("ignored|never applied").FindString(output+w.Run("plan", "-detailed-exitcode")), "")
	vpc := acctest.One[cloudstack.VPCOffering](cloud, "listVPCOfferings", "id", w.Object("cloudstack_vpc_offering.it").Text("id"))
	acctest.Equal(cloud, "source NAT", []string{offering.NetworkServices(heldNetworkOffering(cloud, w))["SourceNat"], offering.VPCServices(&vpc)["SourceNat"]},
		[]string{"Nsx", "Nsx"})
}

func TestATakenNameIsExplainedAndCostsNoOffering(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	both := func(name, services string) string {
		return networkOffering(name, services) + block("vpc_offering.it", contract.Args("name", name, "display_text", name), services)
	}
	const dhcp, dns = `supported_services = ["Dhcp"]`, `supported_services = ["Dhcp", "Dns"]`
	w.Configure(both("first", dhcp)).Apply()
	w.Configure(both("second", dhcp)).Applies("0 added, 2 changed, 0 destroyed")

	other := cloud.Workspace()
	const explained = `an offering is named "first", or was made with that name`
	other.Configure(both("first", dhcp)).Fails("apply", explained+" ... "+explained)
	other.Configure(both("third", dhcp)).Apply()
	const refused = `another offering is named "second"`
	other.Configure(both("second", dns)).Fails("plan", refused+" ... "+refused)
}

func TestAnOfferingIsFoundByNameInABasicZone(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	connection, err := api.New(api.Config{
		URL: cloud.Env["CLOUDSTACK_API_URL"], APIKey: cloud.Env["CLOUDSTACK_API_KEY"], SecretKey: cloud.Env["CLOUDSTACK_SECRET_KEY"],
	})
	if err != nil {
		t.Fatal(err)
	}
	id, err := service.New(connection).Offerings.NetworkOfferingID(t.Context(),
		cloud.IDOf("listZones", simulator.BasicZone), simulator.SecurityGroupNetworkOffering)
	if err != nil {
		t.Fatal(err)
	}
	acctest.Equal(cloud, "ID", id, cloud.IDOf("listNetworkOfferings", simulator.SecurityGroupNetworkOffering))
}

func TestANewOfferingDeniesEgressAndAnOldOneStays(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := func(more ...string) string {
		return acctest.Block("network_offering.it", append(more, `supported_services = ["Dhcp", "Dns", "SourceNat", "Firewall"]`,
			`service_provider_list = { Dhcp = "VirtualRouter", Dns = "VirtualRouter", SourceNat = "VirtualRouter", Firewall = "VirtualRouter" }`,
			contract.Args("name", "nat", "display_text", "NAT", "guest_ip_type", "Isolated", "traffic_type", "Guest", "enable", "true"))...)
	}
	network := acctest.Block("network.it", "network_offering = cloudstack_network_offering.it.id",
		contract.Args("name", "lan", "zone", acctest.Zone, "cidr", "10.1.1.0/24"))
	policies := func() []string {
		return []string{w.Object("cloudstack_network_offering.it").Text("egress_default_policy"), w.Object("cloudstack_network.it").Text("egress_default_policy")}
	}
	w.Configure(config() + network).Apply()
	acctest.Equal(cloud, "a new offering's policy", policies(), []string{"deny", "deny"})
	w.Destroy()

	w.Configure(config()).Legacy().Apply()
	w.Configure(config() + network).Applies("1 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "an old offering's policy", policies(), []string{"allow", "allow"})
	w.Configure(config(`egress_default_policy = "allow"`) + network).PlansEmpty()
}
