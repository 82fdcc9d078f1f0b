package offering

import (
	"maps"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const routerKind = "domainrouter"

var detailKeys = []string{
	"InternalLbProvider", "PublicLbProvider", "servicepackageuuid", "servicepackagedescription", "PromiscuousMode", "MacAddressChanges",
	"ForgedTransmits", "MacLearning", "RelatedNetworkOffering", "pvlanType",
}

// chooseSettings takes the tags, the router's offering and the details of a new offering.
func (o *Network) chooseSettings(r *cloud.Request) error {
	o.tags, o.routerOffering, o.details = tidyTags(r.Text("tags")), cloud.Arg[*Service](r, "serviceofferingid"), map[string]string{}
	if o.routerOffering != nil && o.routerOffering.systemKind != routerKind {
		return cloud.Invalid("Virtual routers can only be created with service offering of type [%s].", routerKind)
	}
	for written, value := range r.Merged("details") {
		key := cloud.OneOf(written, detailKeys...)
		switch {
		case key == "":
			return cloud.Invalid("Unsupported detail %s", written)
		case strings.HasSuffix(key, "LbProvider") && !strings.EqualFold(value, o.providers[ServiceBalancer]):
			return cloud.Invalid("Invalid value %s for the detail %s. The provider is not supported by the network offering", value, key)
		}
		o.details[key] = value
	}
	return nil
}

// isRequired returns the availability that a call leaves the offering with.
func (o *Network) isRequired(r *cloud.Request) (bool, error) {
	switch availability := cloud.OneOf(r.Text("availability"), "Required", "Optional"); {
	case !r.Has("availability"):
		return o.Required, nil
	case availability == "":
		return false, cloud.Invalid("Invalid value for Availability. Supported types: Required, Optional")
	case availability == "Optional":
		return false, nil
	case o.GuestType != Isolated || !o.Provides(ServiceSourceNAT):
		return false, cloud.Invalid("Availability can be Required only for networkOfferings of type Isolated and with SourceNat enabled")
	case NetworkOfferings.Any(r, func(other *Network) bool { return other.Required && other != o }):
		return false, cloud.Invalid("System already has network offering with availability Required")
	}
	return true, nil
}

// routerOfferingID is that of the default for an offering that names none.
func (o *Network) routerOfferingID(c *cloud.Cloud) string {
	if o.routerOffering != nil {
		return o.routerOffering.ID
	}
	return cloud.IDOf(ServiceOfferings.First(c, func(s *Service) bool { return s.Name == defaultRouterOffering }))
}

// detailsInReply has the protocol too, if the offering was made with one.
func (o *Network) detailsInReply() map[string]string {
	details := map[string]string{}
	if maps.Copy(details, o.details); o.InternetProtocol != "" {
		details["internetProtocol"] = o.InternetProtocol
	}
	return details
}
