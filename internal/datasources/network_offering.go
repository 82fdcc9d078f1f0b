package datasources

import (
	"context"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/offering"
)

type networkOffering = cloudstack.NetworkOffering

var networkOfferings = &lookup.Kind[networkOffering]{
	Name:  "network_offering",
	Finds: "Finds a network offering.",
	Noun:  "network offering",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*networkOffering, error) {
		return c.Offerings.SearchNetworkOfferings(ctx, q.Search)
	},
	Created: func(o *networkOffering) string { return o.Created },
	Fields: []lookup.Field[networkOffering]{
		lookup.String("id", "ID of the network offering.", func(o *networkOffering) string { return o.Id }),
		lookup.String("name", "Name of the network offering.", func(o *networkOffering) string { return o.Name }),
		lookup.String("display_text", "Description of the network offering.", func(o *networkOffering) string { return o.Displaytext }),
		lookup.String("zone", "The names of the zones that it is confined to, joined by commas.", func(o *networkOffering) string { return o.Zone }),
		lookup.String("created", "When it was created.", func(o *networkOffering) string { return o.Created }),
		lookup.String("guest_ip_type", "`Isolated`, `Shared` or `L2`.", func(o *networkOffering) string { return o.Guestiptype }),
		lookup.String("traffic_type", "The kind of traffic, normally `Guest`.", func(o *networkOffering) string { return o.Traffictype }),
		lookup.Int64("network_rate", "The limit on traffic, in Mbit/s.", func(o *networkOffering) int { return o.Networkrate }),
		lookup.String("internet_protocol", "`IPv4` or `DualStack`.", func(o *networkOffering) string { return o.Internetprotocol }),
		lookup.Bool("enable", "Whether networks may use the offering.", func(o *networkOffering) bool { return o.State == "Enabled" }),
		lookup.Bool("conserve_mode", "Whether one public IP address may serve several purposes.", func(o *networkOffering) bool { return o.Conservemode }),
		lookup.String("egress_default_policy", "`allow` or `deny`: what happens to outgoing traffic that no egress rule matches.",
			func(o *networkOffering) string { return offering.EgressPolicy(o.Egressdefaultpolicy) }),
		lookup.Bool("is_persistent", "Whether a network keeps its router while it has no running instance.", func(o *networkOffering) bool { return o.Ispersistent }),
		lookup.Bool("for_vpc", "Whether the offering is for a VPC's tiers.", func(o *networkOffering) bool { return o.Forvpc }),
		lookup.Bool("for_nsx", "Whether the offering is for NSX.", func(o *networkOffering) bool { return o.Fornsx }),
		lookup.Bool("specify_vlan", "Whether a network names its VLAN.", func(o *networkOffering) bool { return o.Specifyvlan }),
		lookup.Bool("specify_ip_ranges", "Whether a network names its range of addresses.", func(o *networkOffering) bool { return o.Specifyipranges }),
		lookup.Bool("specify_as_number", "Whether a network names its AS number.", func(o *networkOffering) bool { return o.Specifyasnumber }),
		lookup.String("network_mode", "`NATTED` or `ROUTED`, if the server says.",
			func(o *networkOffering) string { return o.Networkmode }).NullIf(types.StringValue(""), types.StringNull()),
		lookup.String("routing_mode", "`Static` or `Dynamic`, if the server says.",
			func(o *networkOffering) string { return o.Routingmode }).NullIf(types.StringValue(""), types.StringNull()),
		lookup.Int64("max_connections", "The limit on a load balancer's connections, if there is one.",
			func(o *networkOffering) int { return o.Maxconnections }).NullIf(types.Int64Value(0), types.Int64Null()),
		lookup.String("tags", "The tag of the physical network that its networks go on.", func(o *networkOffering) string { return o.Tags }),
		lookup.String("availability", "`Optional` or `Required`.", func(o *networkOffering) string { return o.Availability }),
		lookup.String("service_offering_id", "ID of the system offering that sizes the router.", func(o *networkOffering) string { return o.Serviceofferingid }),
		lookup.StringMap("details", "Further settings.", offering.NetworkDetails),
		lookup.Bool("redundant_router", "Whether a network gets a second router. CloudStack does not report that in the mode `ROUTED`.", offering.RedundantRouter.In),
		lookup.Bool("internal_lb", "Whether `Lb` balances within a VPC. CloudStack reports that from 4.20.", offering.InternalLB.In),
		lookup.Bool("vm_autoscaling", "Whether the rules of `Lb` can have autoscale groups.", offering.AutoScaling.In),
		lookup.StringSet("supported_services", "The services that networks get.", func(o *networkOffering) []string {
			return slices.Collect(maps.Keys(offering.NetworkServices(o)))
		}),
		lookup.StringMap("service_provider_list", "The first provider of each service.",
			func(o *networkOffering) map[string]string { return offering.NetworkServices(o).Providers() }).
			NullIf(values.StringMap(nil), types.MapNull(types.StringType)),
	},
}
