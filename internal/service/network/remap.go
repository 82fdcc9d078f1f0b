package network

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// The server deletes an address's firewall rules with its static NAT. The resource that has them is
// not in a plan that only maps the address anew, so they are remembered from the one step to the other.

func (c *Client) closedFirewall(ctx context.Context, address *cloudstack.PublicIpAddress) (*[]rulelist.Rule, error) {
	return c.closedFirewalls.Get(ctx, address.Id+AllocatedAt(address), func() (*[]rulelist.Rule, error) { return &[]rulelist.Rule{}, nil })
}

func (c *Client) firewallOf(address *cloudstack.PublicIpAddress) *rulelist.List {
	list := catalog.IngressRules.Open(c.API, api.Named{ID: address.Projectid}, address.Id)
	list.Router, list.AddLock = c.RouterOf(address), api.AddressLock(address.Id)
	return list
}

// Unmap is DisableStaticNAT for an address that this apply may map again; see ReopenFirewall.
func (c *Client) Unmap(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	closed, err := c.closedFirewall(ctx, address)
	if err == nil && address.Vpcid == "" {
		*closed, err = c.firewallOf(address).Read(ctx, nil)
	}
	if err != nil && !api.IsUnavailable(err) {
		return err
	}
	return c.DisableStaticNAT(ctx, address)
}

// ReopenFirewall makes again, with their tags, the rules that went when this client unmapped the address.
func (c *Client) ReopenFirewall(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	closed, err := c.closedFirewall(ctx, address)
	if err != nil || len(*closed) == 0 {
		return err
	}
	list := c.firewallOf(address)
	held, err := list.Read(ctx, nil)
	if err != nil {
		return err
	}
	want := slices.DeleteFunc(*closed, func(rule rulelist.Rule) bool {
		return rule.Leaving || slices.ContainsFunc(held, func(now rulelist.Rule) bool { return now.Satisfies(rule) })
	})
	*closed = nil
	outcome, err := list.Reconcile(ctx, rulelist.Change{Want: want})
	for i := 0; err == nil && i < len(want); i++ {
		_, err = c.SetTags(ctx, core.Tagged{Type: "FirewallRule", ID: outcome.Wanted[i].ID, Project: address.Projectid, Marks: true}, nil, want[i].Tags)
	}
	return err
}
