package service

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var networks = api.Finder[cloudstack.Network]{
	Kind: "network",
	List: api.Read(sdk.Network.ListNetworks, &cloudstack.ListNetworksParams{}),
}

// Network reads a network.
func (c *Client) Network(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.Find(ctx, c.api, project, id)
}

// NetworkRange returns the range of addresses that a network hands out. It is nil if
// there are several, or if the caller may not list them, as by default only a root administrator may.
func (c *Client) NetworkRange(ctx context.Context, n *cloudstack.Network) (*cloudstack.VlanIpRange, error) {
	ranges, err := api.List[cloudstack.VlanIpRange](ctx, c.api, api.Read(sdk.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}).With("networkid", n.Id))
	switch {
	case api.IsUnavailable(err):
		return nil, nil
	case len(ranges) != 1:
		return nil, err
	}
	return ranges[0], nil
}

// SharedNetwork is a guest type.
const SharedNetwork = "Shared"

// NetworkCIDR is a network's whole subnet. After an IP reservation, cidr is only the part left to instances.
func NetworkCIDR(n *cloudstack.Network) string {
	return cmp.Or(n.Networkcidr, n.Cidr)
}

// CreatedAs reports whether a network has the name that creating it under this one gives. With
// vpc.tier.name.prepend, a tier's starts with its VPC's and a delimiter, which only root administrators can read.
func CreatedAs(n *cloudstack.Network, name string) bool {
	rest, prefixed := strings.CutPrefix(n.Name, n.Vpcname)
	return n.Name == name || n.Vpcid != "" && prefixed && strings.HasSuffix(rest, name)
}

// CreateNetwork creates a guest network, or a tier of a VPC.
func (c *Client) CreateNetwork(ctx context.Context, p *cloudstack.CreateNetworkParams) (*api.Creation[cloudstack.Network], error) {
	req := api.Write(sdk.Network.CreateNetwork, p)
	owned := req.With("acltype", "Account")
	offering, _ := c.CachedNetworkOffering(ctx, req.Params.Get("networkofferingid"))
	shared := offering != nil && offering.Guestiptype == SharedNetwork
	// Without acltype, the server opens a root administrator's shared network to every domain, whatever its project.
	if shared && (req.Params.Has("projectid") || req.Params.Has("account") || c.isDomainAdmin(ctx)) {
		return c.createNetwork(ctx, owned)
	}
	creation, err := c.createNetwork(ctx, req)
	// This is a domain administrator whose role may not list users.
	if api.IsRefusal(err, "AclType must be specified") {
		return c.createNetwork(ctx, owned)
	}
	return creation, err
}

func (c *Client) createNetwork(ctx context.Context, req api.Request) (*api.Creation[cloudstack.Network], error) {
	sent := req.Params.Get
	creation, err := api.CreateInTurn(ctx, c.api, req, api.Recovery[cloudstack.Network]{
		Description: fmt.Sprintf("a network named %q", sent("name")),
		Candidates:  networks.List.InScopeOf(req).With("keyword", sent("name")).WithOptional("vpcid", sent("vpcid")),
		Matches: func(n *cloudstack.Network) bool {
			return CreatedAs(n, sent("name")) && n.Displaytext == cmp.Or(sent("displaytext"), n.Displaytext) && n.Zoneid == sent("zoneid") &&
				(n.Gateway == "" || n.Gateway == cmp.Or(sent("gateway"), n.Gateway)) && n.Projectid == sent("projectid") && (sent("account") != "" || !c.ofAnotherAccount(ctx, n))
		},
		Parent: sent("vpcid"),
		// The tiers of a VPC cannot overlap.
		Unique: req.Params.Has("vpcid") && req.Params.Has("gateway"),
	})
	return creation, withFindings(err, func() []string { return c.tierLimit(ctx, sent("projectid"), sent("vpcid")) })
}

// ofAnotherAccount reports a network that the caller cannot have made, though an administrator's listing has it.
func (c *Client) ofAnotherAccount(ctx context.Context, n *cloudstack.Network) bool {
	if n.Account == "" || n.Acltype == "Domain" || n.Projectid != "" || n.Vpcid != "" {
		return false
	}
	user, _ := c.caller(ctx)
	return user != nil && (n.Account != user.Account || n.Domainid != user.Domainid)
}

// UpdateNetwork changes a network. A new domain or offering restarts it.
func (c *Client) UpdateNetwork(ctx context.Context, p *cloudstack.UpdateNetworkParams) error {
	id, _ := p.GetId()
	return withFindings(c.api.Do(ctx, api.Idempotent(sdk.Network.UpdateNetwork, p)), func() []string { return c.networkState(ctx, "", id) })
}

// DeleteNetwork deletes a network, and with it its public IP addresses.
func (c *Client) DeleteNetwork(ctx context.Context, project, id string) error {
	err := c.api.Remove(ctx, api.Write(sdk.Network.DeleteNetwork, sdk.Network.NewDeleteNetworkParams(id)), networks.Exists(c.api, project, id))
	return withFindings(err, func() []string { return c.networkOccupants(ctx, project, id) })
}

// CachedNetwork reads a network for what never changes, such as its project and its VPC.
func (c *Client) CachedNetwork(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.FindCached(ctx, c.api, project, id)
}

// SearchNetworks lists networks, including the shared ones that the owner may use.
func (c *Client) SearchNetworks(ctx context.Context, s api.Search) ([]*cloudstack.Network, error) {
	list := networks.List
	// Unlike other lists, this one shows an administrator the networks of the whole domain unasked.
	if s.ID == "" && s.ProjectID == "" && !s.AllAccounts {
		user, err := c.caller(ctx)
		if err != nil {
			return nil, err
		}
		if user != nil && user.Accounttype != userAccount {
			list = list.OwnedBy(api.Owner{Account: user.Account, DomainID: user.Domainid})
		}
	}
	return api.Searcher[cloudstack.Network]{List: list, NameParam: "keyword"}.Search(ctx, c.api, s)
}

// RestartNetwork applies a network's rules anew. With cleanup it also replaces the routers.
func (c *Client) RestartNetwork(ctx context.Context, id string, cleanup bool) error {
	p := sdk.Network.NewRestartNetworkParams(id)
	p.SetCleanup(cleanup)
	return withFindings(c.api.Do(ctx, api.Write(sdk.Network.RestartNetwork, p)), func() []string { return c.networkState(ctx, "", id) })
}
