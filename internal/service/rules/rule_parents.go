package rules

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// The functions here find the objects that can hold a list of rules.

func namesOf[T any](objects []*T, identify func(*T) (parent api.Named, holdsRules bool)) (parents []api.Named) {
	for _, object := range objects {
		if parent, holds := identify(object); holds {
			parents = append(parents, parent)
		}
	}
	return parents
}

// AddressesForRules includes source NAT addresses, which take rules as any other does.
func (c *Client) AddressesForRules(ctx context.Context, s api.Search) ([]api.Named, error) {
	found, err := c.Networks.SearchPublicIPs(ctx, s)
	return namesOf(found, func(a *cloudstack.PublicIpAddress) (api.Named, bool) {
		return api.Named{ID: a.Id, Name: a.Ipaddress}, !a.Issystem
	}), err
}

// NetworksForRules lists the isolated networks outside VPCs.
func (c *Client) NetworksForRules(ctx context.Context, s api.Search) ([]api.Named, error) {
	return c.networksForRules(ctx, s, func(*cloudstack.Network) bool { return true })
}

func (c *Client) networksForRules(ctx context.Context, s api.Search, fits func(*cloudstack.Network) bool) ([]api.Named, error) {
	found, err := c.Networks.SearchNetworks(ctx, s)
	return namesOf(found, func(n *cloudstack.Network) (api.Named, bool) {
		inScope := n.Projectid == s.ProjectID || s.ProjectID == api.AnyProject
		return api.Named{ID: n.Id, Name: n.Name}, n.Type == "Isolated" && n.Vpcid == "" && inScope && fits(n)
	}), err
}

// SecurityGroupsForRules includes the default group.
func (c *Client) SecurityGroupsForRules(ctx context.Context, s api.Search) ([]api.Named, error) {
	found, err := c.Networks.SearchSecurityGroups(ctx, s)
	return namesOf(found, func(g *cloudstack.SecurityGroup) (api.Named, bool) { return api.Named{ID: g.Id, Name: g.Name}, true }), err
}

// ACLsOfVPCs lists the ACLs of the VPCs that a search finds, without those that all VPCs share.
func (c *Client) ACLsOfVPCs(ctx context.Context, s api.Search) (all []api.Named, _ error) {
	wanted := s.ID
	s.ID = ""
	found, err := c.Networks.SearchVPCs(ctx, s)
	for _, vpc := range found {
		acls, err := api.List[cloudstack.NetworkACLList](ctx, c.API, catalog.NetworkACLs.List.InProject(vpc.Projectid).With("vpcid", vpc.Id))
		if err != nil {
			return nil, err
		}
		all = append(all, namesOf(acls, func(acl *cloudstack.NetworkACLList) (api.Named, bool) {
			return api.Named{ID: acl.Id, Name: vpc.Name + "/" + acl.Name}, acl.Vpcid == vpc.Id && (wanted == "" || acl.Id == wanted)
		})...)
	}
	return all, err
}
