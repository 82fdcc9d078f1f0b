package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// NewNetworkOffering returns the cloudstack_network_offering data source.
func NewNetworkOffering() datasource.DataSource {
	return newSingle("network_offering", networkOfferings, "Finds a network offering.")
}

type networkOffering = cloudstack.NetworkOffering

var networkOfferings = &kind[networkOffering]{
	noun:    "network offering",
	search:  plainly((*service.Client).SearchNetworkOfferings),
	created: func(o *networkOffering) string { return o.Created },
	fields: []field[networkOffering]{
		text("id", "The ID.", func(o *networkOffering) string { return o.Id }),
		text("name", "The name.", func(o *networkOffering) string { return o.Name }),
		text("display_text", "The description.", func(o *networkOffering) string { return o.Displaytext }),
		text("zone", "The names of the zones that it is confined to, joined by commas.", func(o *networkOffering) string { return o.Zone }),
		text("created", "When it was created.", func(o *networkOffering) string { return o.Created }),
		text("guest_ip_type", "`Isolated`, `Shared` or `L2`.", func(o *networkOffering) string { return o.Guestiptype }),
		text("traffic_type", "The kind of traffic, normally `Guest`.", func(o *networkOffering) string { return o.Traffictype }),
		number("network_rate", "The limit on traffic, in Mbit/s.", func(o *networkOffering) int { return o.Networkrate }),
		text("internet_protocol", "`IPv4` or `DualStack`.", func(o *networkOffering) string { return o.Internetprotocol }),
		flag("enable", "Whether networks may use the offering.", func(o *networkOffering) bool { return o.State == "Enabled" }),
		flag("conserve_mode", "Whether one public address may serve several purposes.", func(o *networkOffering) bool { return o.Conservemode }),
		flag("for_vpc", "Whether the offering is for a VPC's tiers.", func(o *networkOffering) bool { return o.Forvpc }),
		flag("for_nsx", "Whether the offering is for NSX.", func(o *networkOffering) bool { return o.Fornsx }),
		flag("specify_vlan", "Whether a network names its VLAN.", func(o *networkOffering) bool { return o.Specifyvlan }),
		flag("specify_ip_ranges", "Whether a network names its range of addresses.", func(o *networkOffering) bool { return o.Specifyipranges }),
		flag("specify_as_number", "Whether a network names its AS number.", func(o *networkOffering) bool { return o.Specifyasnumber }),
		text("network_mode", "`NATTED` or `ROUTED`, if the server says.",
			func(o *networkOffering) string { return o.Networkmode }).nullIf(types.StringValue(""), types.StringNull()),
		text("routing_mode", "`Static` or `Dynamic`, if the server says.",
			func(o *networkOffering) string { return o.Routingmode }).nullIf(types.StringValue(""), types.StringNull()),
		number("max_connections", "The limit on a load balancer's connections, if there is one.",
			func(o *networkOffering) int { return o.Maxconnections }).nullIf(types.Int64Value(0), types.Int64Null()),
		textSet("supported_services", "The services that networks get.", serviceNames),
		textMap("service_provider_list", "The first provider of each service.", serviceProviders).
			nullIf(kit.MapOf(nil), types.MapNull(types.StringType)),
	},
}

func serviceNames(o *networkOffering) []string {
	return each(o.Service, func(offered cloudstack.NetworkOfferingServiceInternal) string { return offered.Name })
}

func serviceProviders(o *networkOffering) map[string]string {
	providers := map[string]string{}
	for _, offered := range o.Service {
		if len(offered.Provider) > 0 {
			providers[offered.Name] = offered.Provider[0].Name
		}
	}
	return providers
}
