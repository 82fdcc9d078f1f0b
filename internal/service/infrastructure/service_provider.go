package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ServiceProvider gives network services on one physical network.
type ServiceProvider = cloudstack.NetworkServiceProvider

var listServiceProviders = api.Read(api.SDK.Network.ListNetworkServiceProviders, &cloudstack.ListNetworkServiceProvidersParams{})

// ServiceProvider reads a provider. Without its network's ID, it searches all networks.
func (c *Client) ServiceProvider(ctx context.Context, networkID, id string) (*ServiceProvider, error) {
	found, err := partOfPhysicalNetwork(ctx, c, listServiceProviders, networkID, func(p *ServiceProvider) bool { return p.Id == id })
	if found == nil && err == nil {
		err = &api.NotFoundError{Kind: "network service provider", ID: id}
	}
	return found, err
}

// SearchServiceProviders lists the providers of all physical networks.
func (c *Client) SearchServiceProviders(ctx context.Context, s api.Search) ([]*ServiceProvider, error) {
	return searchParts[ServiceProvider](ctx, c, listServiceProviders, "name", s)
}

// ServiceProviderNamed is nil if the network has no such provider.
func (c *Client) ServiceProviderNamed(ctx context.Context, networkID, name string) (*ServiceProvider, error) {
	return partOfPhysicalNetwork(ctx, c, listServiceProviders, networkID, func(p *ServiceProvider) bool { return strings.EqualFold(p.Name, name) })
}

// AddServiceProvider adds a provider, which starts disabled.
func (c *Client) AddServiceProvider(ctx context.Context, p *cloudstack.AddNetworkServiceProviderParams) (*api.Creation[ServiceProvider], error) {
	name, _ := p.GetName()
	networkID, _ := p.GetPhysicalnetworkid()
	return api.Create(ctx, c.API, api.Write(api.SDK.Network.AddNetworkServiceProvider, p), api.Recovery[ServiceProvider]{
		Description: fmt.Sprintf("a network service provider named %q", name),
		Candidates:  listServiceProviders.With("physicalnetworkid", networkID).With("name", name),
		Parent:      networkID,
		Unique:      true,
	})
}

// SetProvidedServices replaces the services that a provider gives.
func (c *Client) SetProvidedServices(ctx context.Context, id string, services []string) error {
	p := api.SDK.Network.NewUpdateNetworkServiceProviderParams(id)
	p.SetServicelist(services)
	return c.API.Do(ctx, api.Idempotent(api.SDK.Network.UpdateNetworkServiceProvider, p))
}

// SetServiceProviderEnabled changes a provider's state, after that of its element, without which it is not ready.
func (c *Client) SetServiceProviderEnabled(ctx context.Context, id, name string, enabled bool) error {
	if err := c.configureElements(ctx, id, name, enabled); err != nil {
		return err
	}
	p := api.SDK.Network.NewUpdateNetworkServiceProviderParams(id)
	p.SetState(StateOf(enabled))
	return c.API.Do(ctx, api.Idempotent(api.SDK.Network.UpdateNetworkServiceProvider, p))
}

func (c *Client) configureElements(ctx context.Context, providerID, name string, enabled bool) error {
	var list, configure api.Request
	switch strings.ToLower(name) {
	case "virtualrouter", "vpcvirtualrouter":
		list = api.Read(api.SDK.Router.ListVirtualRouterElements, &cloudstack.ListVirtualRouterElementsParams{})
		configure = api.Idempotent(api.SDK.Router.ConfigureVirtualRouterElement, &cloudstack.ConfigureVirtualRouterElementParams{})
	case "internallbvm":
		list = api.Read(api.SDK.InternalLB.ListInternalLoadBalancerElements, &cloudstack.ListInternalLoadBalancerElementsParams{})
		configure = api.Idempotent(api.SDK.InternalLB.ConfigureInternalLoadBalancerElement, &cloudstack.ConfigureInternalLoadBalancerElementParams{})
	default:
		return nil
	}
	ids, err := c.API.ListIDs(ctx, list.With("nspid", providerID))
	for _, id := range ids {
		err = errors.Join(err, c.API.Do(ctx, configure.With("id", id).With("enabled", strconv.FormatBool(enabled))))
	}
	return err
}

// DisableServiceProvider disables a provider, unless it is gone.
func (c *Client) DisableServiceProvider(ctx context.Context, networkID, id string) error {
	provider, err := c.ServiceProvider(ctx, networkID, id)
	if err != nil || provider.State != Enabled {
		return err
	}
	return c.SetServiceProviderEnabled(ctx, id, provider.Name, false)
}

// DeleteServiceProvider deletes a provider that no network uses.
func (c *Client) DeleteServiceProvider(ctx context.Context, networkID, id string) error {
	req := api.Write(api.SDK.Network.DeleteNetworkServiceProvider, api.SDK.Network.NewDeleteNetworkServiceProviderParams(id))
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.ServiceProvider(ctx, networkID, id)
		return err
	})
}
