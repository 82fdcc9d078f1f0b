package offering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// SearchNetworkOfferings lists network offerings.
func (c *Client) SearchNetworkOfferings(ctx context.Context, s api.Search) ([]*cloudstack.NetworkOffering, error) {
	return api.Searcher[cloudstack.NetworkOffering]{List: listNetworkOfferings}.Search(ctx, c.API, s)
}

var listNetworkOfferings = api.Read(api.SDK.NetworkOffering.ListNetworkOfferings, &cloudstack.ListNetworkOfferingsParams{})

// NetworkOfferingID resolves a network offering's name or ID among those of a zone.
func (c *Client) NetworkOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	resolve := func(zoneID string) (string, error) {
		return c.API.Resolve(ctx, api.Catalog{Kind: "network offering", Lists: []api.Request{listNetworkOfferings.WithOptional("zoneid", zoneID)}}, reference)
	}
	id, err := resolve(zoneID)
	if _, unknown := errors.AsType[*api.UnknownNameError](err); !unknown || zoneID == "" {
		return id, err
	}
	basic, unsure := c.Infrastructure.IsBasicZone(ctx, zoneID)
	if unsure != nil {
		return "", err
	}
	id, anywhere := resolve("")
	switch {
	case anywhere != nil && basic:
		return "", anywhere
	case anywhere != nil:
		return "", err
	case basic:
		// The server lists no offering at all for a basic zone, though it takes them there.
		if o, unseen := c.CachedNetworkOffering(ctx, id); unseen != nil || o.Zoneid == "" || strings.Contains(o.Zoneid, zoneID) {
			return id, unseen
		}
	}
	return "", fmt.Errorf("%w. One of that name exists, but not for this zone: it is confined to other zones,"+
		" or the zone's physical network lacks its tags or has one of its providers disabled", err)
}

// CachedNetworkOffering reads a network offering.
func (c *Client) CachedNetworkOffering(ctx context.Context, id string) (*cloudstack.NetworkOffering, error) {
	return networkOfferings.FindCached(ctx, c.API, "", id)
}

var networkOfferings = api.Finder[cloudstack.NetworkOffering]{Kind: "network offering", List: listNetworkOfferings, Unowned: true}

// NetworkOffering reads a network offering.
func (c *Client) NetworkOffering(ctx context.Context, id string) (*cloudstack.NetworkOffering, error) {
	return networkOfferings.Find(ctx, c.API, "", id)
}

// CreateNetworkOffering creates a network offering.
func (c *Client) CreateNetworkOffering(ctx context.Context, p *cloudstack.CreateNetworkOfferingParams, chosen []ServiceCapability,
) (*api.Creation[cloudstack.NetworkOffering], error) {
	req, err := c.withNSX(ctx, api.Write(api.SDK.NetworkOffering.CreateNetworkOffering, p))
	if err != nil {
		return nil, err
	}
	req = withCapabilities(req, spelledOut(chosen, req.Params.Get("networkmode") == Routed))
	return core.CreateNamed(ctx, c.Client, networkOfferings, req, true)
}

// withNSX completes the create of an offering for NSX. From 4.21 the server ignores fornsx, and goes by provider.
// Without a mode it refuses a VPC offering, and makes a network offering whose firewall has no provider.
func (c *Client) withNSX(ctx context.Context, req api.Request) (api.Request, error) {
	if req.Params.Get("fornsx") != "true" && !strings.EqualFold(req.Params.Get("provider"), NSX) {
		return req, nil
	}
	server, err := c.Capabilities(ctx)
	if err == nil && server.AtLeast("4.21") {
		req = req.With("provider", NSX)
	}
	return req.With("networkmode", cmp.Or(req.Params.Get("networkmode"), "NATTED")), err
}

// Routed is the mode of an offering whose networks have no NAT.
const Routed = "ROUTED"

// NSX is the name of that external provider.
const NSX = "NSX"

// UpdateNetworkOffering changes a network offering's names, state, scope, tag or availability.
func (c *Client) UpdateNetworkOffering(ctx context.Context, p *cloudstack.UpdateNetworkOfferingParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.NetworkOffering.UpdateNetworkOffering, p))
}

// DeleteNetworkOffering deletes a network offering that no network has.
func (c *Client) DeleteNetworkOffering(ctx context.Context, id string) error {
	req := api.Write(api.SDK.NetworkOffering.DeleteNetworkOffering, api.SDK.NetworkOffering.NewDeleteNetworkOfferingParams(id))
	return networkOfferings.Remove(ctx, c.API, "", id, req)
}

// NetworkOfferingUsers describes the networks that have an offering.
func (c *Client) NetworkOfferingUsers(ctx context.Context, id string) []string {
	return core.DescribeEverywhere(ctx, c.Client, catalog.Networks.List, func(n *cloudstack.Network) string {
		if n.Networkofferingid != id {
			return ""
		}
		return fmt.Sprintf("network %q (%s)", n.Name, n.Id)
	})
}

// Services holds an offering's services, each with its first provider, if it has one.
type Services map[string]string

// Providers leaves out the services that have none.
func (s Services) Providers() map[string]string {
	providers := maps.Clone(s)
	maps.DeleteFunc(providers, func(_, provider string) bool { return provider == "" })
	return providers
}

// NetworkServices returns a network offering's services.
func NetworkServices(o *cloudstack.NetworkOffering) Services {
	services := Services{}
	for _, offered := range o.Service {
		if services[offered.Name] = ""; len(offered.Provider) > 0 {
			services[offered.Name] = offered.Provider[0].Name
		}
	}
	return services
}

// The default policies for a network's outgoing traffic.
const EgressAllow, EgressDeny = "allow", "deny"

// EgressPolicy words the server's flag.
func EgressPolicy(allows bool) string {
	if allows {
		return EgressAllow
	}
	return EgressDeny
}
