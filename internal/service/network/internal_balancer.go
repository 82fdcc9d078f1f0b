package network

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var internalBalancers = api.Finder[cloudstack.LoadBalancer]{
	Kind: "internal load balancer", List: api.Read(api.SDK.LoadBalancer.ListLoadBalancers, &cloudstack.ListLoadBalancersParams{}),
	Display: "fordisplay",
}

// InternalBalancer reads a balancer inside a VPC. Its members change as those of a rule do.
func (c *Client) InternalBalancer(ctx context.Context, project, id string) (*cloudstack.LoadBalancer, error) {
	return internalBalancers.Find(ctx, c.API, project, id)
}

// CreateInternalBalancer makes a balancer for a tier's instances.
func (c *Client) CreateInternalBalancer(
	ctx context.Context, tier *cloudstack.Network, p *cloudstack.CreateLoadBalancerParams,
) (*api.Creation[cloudstack.LoadBalancer], error) {
	name, _ := p.GetName()
	_, addressed := p.GetSourceipaddress()
	return api.Create(ctx, c.API, api.Write(api.SDK.LoadBalancer.CreateLoadBalancer, p), api.Recovery[cloudstack.LoadBalancer]{
		Description: fmt.Sprintf("an internal load balancer named %q in network %q", name, tier.Name),
		Candidates:  internalBalancers.List.InProject(tier.Projectid).With("networkid", tier.Id),
		Matches:     func(b *cloudstack.LoadBalancer) bool { return b.Name == name },
		Parent:      tier.Id,
		Unique:      addressed,
	})
}

// DeleteInternalBalancer deletes a balancer.
func (c *Client) DeleteInternalBalancer(ctx context.Context, project, id string) error {
	req := api.Write(api.SDK.LoadBalancer.DeleteLoadBalancer, api.SDK.LoadBalancer.NewDeleteLoadBalancerParams(id))
	return internalBalancers.Remove(ctx, c.API, project, id, req)
}

// SearchInternalBalancers lists the balancers inside VPCs.
func (c *Client) SearchInternalBalancers(ctx context.Context, s api.Search) ([]*cloudstack.LoadBalancer, error) {
	return api.Searcher[cloudstack.LoadBalancer]{List: internalBalancers.List}.Search(ctx, c.API, s)
}
