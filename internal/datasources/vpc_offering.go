package datasources

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/offering"
)

type vpcOffering = cloudstack.VPCOffering

var vpcOfferings = &lookup.Kind[vpcOffering]{
	Name:  "vpc_offering",
	Finds: "Finds a VPC offering.",
	Noun:  "VPC offering",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*vpcOffering, error) {
		return c.Offerings.SearchVPCOfferings(ctx, q.Search)
	},
	Created: func(o *vpcOffering) string { return o.Created },
	Fields: []lookup.Field[vpcOffering]{
		lookup.String("id", "ID of the VPC offering.", func(o *vpcOffering) string { return o.Id }),
		lookup.String("name", "Name of the VPC offering.", func(o *vpcOffering) string { return o.Name }),
		lookup.String("display_text", "Description of the VPC offering.", func(o *vpcOffering) string { return o.Displaytext }),
		lookup.Bool("enable", "Whether VPCs may use the offering.", func(o *vpcOffering) bool { return o.State == "Enabled" }),
		lookup.Bool("is_default", "Whether the server came with the offering.", func(o *vpcOffering) bool { return o.Isdefault }),
		lookup.Bool("for_nsx", "Whether the offering is for NSX.", func(o *vpcOffering) bool { return o.Fornsx }),
		lookup.Bool("specify_as_number", "Whether a VPC names its AS number.", func(o *vpcOffering) bool { return o.Specifyasnumber }),
		lookup.String("internet_protocol", "`IPv4` or `DualStack`.", func(o *vpcOffering) string { return cmp.Or(o.Internetprotocol, "IPv4") }),
		lookup.String("network_mode", "`NATTED` or `ROUTED`, if the server says.", func(o *vpcOffering) string { return o.Networkmode }),
		lookup.String("routing_mode", "`Static` or `Dynamic`, if the server says.", func(o *vpcOffering) string { return o.Routingmode }),
		lookup.StringSet("supported_services", "The services that tiers can have.",
			func(o *vpcOffering) []string { return slices.Collect(maps.Keys(offering.VPCServices(o))) }),
		lookup.StringMap("service_provider_list", "The first provider of each service.",
			func(o *vpcOffering) map[string]string { return offering.VPCServices(o).Providers() }),
		lookup.Objects("service_capability_list", "The capabilities that the server reports, which may not be all.", capabilitiesOf,
			lookup.String("service", "The service.", func(c *offering.ServiceCapability) string { return c.Service }),
			lookup.String("capability_type", "The name of the capability.", func(c *offering.ServiceCapability) string { return c.Type }),
			lookup.String("capability_value", "The value of the capability.", func(c *offering.ServiceCapability) string { return c.Value }),
		),
	},
}

func capabilitiesOf(o *vpcOffering) (all []offering.ServiceCapability) {
	for _, offered := range o.Service {
		for _, capability := range offered.Capability {
			all = append(all, offering.ServiceCapability{Service: offered.Name, Type: capability.Name, Value: capability.Value})
		}
	}
	if o.Distributedvpcrouter {
		all = append(all, offering.ServiceCapability{Service: "Connectivity", Type: "DistributedRouter", Value: "true"})
	}
	return all
}
