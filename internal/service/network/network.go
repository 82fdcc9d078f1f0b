package network

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/offering"
)

// Network reads a network.
func (c *Client) Network(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return catalog.Networks.Find(ctx, c.API, project, id)
}

// NetworkRange returns the range of addresses that a network hands out. It is nil if
// there are several, or if the caller may not list them, as by default only a root administrator may.
func (c *Client) NetworkRange(ctx context.Context, n *cloudstack.Network) (*cloudstack.VlanIpRange, error) {
	req := api.Read(api.SDK.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}).With("networkid", n.Id)
	ranges, err := api.List[cloudstack.VlanIpRange](ctx, c.API, req)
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

// OfWholeDomain is the ACL type of a network that no account owns.
const OfWholeDomain = "Domain"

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
	req := api.Write(api.SDK.Network.CreateNetwork, p)
	owned := req.With("acltype", "Account")
	offering, _ := c.Offerings.CachedNetworkOffering(ctx, req.Params.Get("networkofferingid"))
	shared := offering != nil && offering.Guestiptype == SharedNetwork
	// Without acltype, the server opens a root administrator's shared network to every domain, whatever its project.
	if shared && (req.Params.Has("projectid") || req.Params.Has("account") || c.IsDomainAdmin(ctx)) {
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
	creation, err := api.CreateInTurn(ctx, c.API, req, api.Recovery[cloudstack.Network]{
		Description: fmt.Sprintf("a network named %q", sent("name")),
		Candidates:  catalog.Networks.List.InScopeOf(req).With("keyword", sent("name")).WithOptional("vpcid", sent("vpcid")),
		Matches: func(n *cloudstack.Network) bool {
			named := CreatedAs(n, sent("name")) && n.Displaytext == cmp.Or(sent("displaytext"), n.Displaytext)
			placed := n.Zoneid == sent("zoneid") && (n.Gateway == "" || n.Gateway == cmp.Or(sent("gateway"), n.Gateway))
			return named && placed && n.Projectid == sent("projectid") && (sent("account") != "" || !c.ofAnotherAccount(ctx, n))
		},
		Parent: sent("vpcid"),
		// The tiers of a VPC cannot overlap.
		Unique: req.Params.Has("vpcid") && req.Params.Has("gateway"),
	})
	return creation, WithFindings(err, func() []string { return c.tierLimit(ctx, sent("projectid"), sent("vpcid")) })
}

// ofAnotherAccount reports a network that the caller cannot have made, though an administrator's listing has it.
func (c *Client) ofAnotherAccount(ctx context.Context, n *cloudstack.Network) bool {
	if n.Account == "" || n.Acltype == OfWholeDomain || n.Projectid != "" || n.Vpcid != "" {
		return false
	}
	user, _ := c.Caller(ctx)
	return user != nil && (n.Account != user.Account || n.Domainid != user.Domainid)
}

// UpdateNetwork changes a network. A new domain or offering restarts it.
func (c *Client) UpdateNetwork(ctx context.Context, p *cloudstack.UpdateNetworkParams) error {
	id, _ := p.GetId()
	return WithFindings(c.API.Do(ctx, api.Idempotent(api.SDK.Network.UpdateNetwork, p)), func() []string { return c.NetworkState(ctx, "", id) })
}

// DeleteNetwork deletes a network, and with it its public IP addresses.
func (c *Client) DeleteNetwork(ctx context.Context, project, id string) error {
	err := c.API.Remove(ctx, api.Write(api.SDK.Network.DeleteNetwork, api.SDK.Network.NewDeleteNetworkParams(id)), catalog.Networks.Exists(c.API, project, id))
	return WithFindings(err, func() []string { return c.networkOccupants(ctx, project, id) })
}

// CachedNetwork reads a network for what never changes, such as its project and its VPC.
func (c *Client) CachedNetwork(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return catalog.Networks.FindCached(ctx, c.API, project, id)
}

// SearchNetworks lists networks, including the shared ones that the owner may use.
func (c *Client) SearchNetworks(ctx context.Context, s api.Search) ([]*cloudstack.Network, error) {
	list := catalog.Networks.List
	// Unlike other lists, this one shows an administrator the networks of the whole domain unasked.
	if s.ID == "" && s.ProjectID == "" && !s.AllAccounts {
		user, err := c.Caller(ctx)
		if err != nil {
			return nil, err
		}
		if user != nil && user.Accounttype != core.UserAccount {
			list = list.OwnedBy(api.Owner{Account: user.Account, DomainID: user.Domainid})
		}
	}
	return api.Searcher[cloudstack.Network]{List: list, NameParam: "keyword"}.Search(ctx, c.API, s)
}

// RestartNetwork applies a network's rules anew. With cleanup it also replaces the routers.
func (c *Client) RestartNetwork(ctx context.Context, id string, cleanup bool) error {
	p := api.SDK.Network.NewRestartNetworkParams(id)
	p.SetCleanup(cleanup)
	return WithFindings(c.API.Do(ctx, api.Write(api.SDK.Network.RestartNetwork, p)), func() []string { return c.NetworkState(ctx, "", id) })
}

// EgressPolicy is empty for a network that takes no egress rules: any but an isolated one outside a VPC.
func EgressPolicy(n *cloudstack.Network) string {
	if n.Type != "Isolated" || n.Vpcid != "" {
		return ""
	}
	return offering.EgressPolicy(n.Egressdefaultpolicy)
}
