package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// multihopDetail is the one detail that a peer can have.
const multihopDetail = "EBGP_MultiHop"

var bgpPeers = newZonal("BGP peer", api.Read(api.SDK.BGPPeer.ListBgpPeers, &cloudstack.ListBgpPeersParams{}),
	func(p *cloudstack.BgpPeer) string { return p.Id })

// BGPPeer reads an upstream router, without its password.
func (c *Client) BGPPeer(ctx context.Context, id string) (*cloudstack.BgpPeer, error) {
	return bgpPeers.find(ctx, c, id)
}

// Multihop is how many hops away a peer may be, or 0 if it must be a neighbour.
func Multihop(peer *cloudstack.BgpPeer) int {
	hops, _ := strconv.Atoi(peer.Details[multihopDetail])
	return hops
}

// MultihopDetails are the details that give a peer that limit.
func MultihopDetails(hops int64) map[string]string {
	return map[string]string{multihopDetail: strconv.FormatInt(hops, 10)}
}

// CreateBGPPeer adds an upstream router to a zone. It is dedicated from the start, if there is an owner.
func (c *Client) CreateBGPPeer(ctx context.Context, p *cloudstack.CreateBgpPeerParams, to api.Owner) (*api.Creation[cloudstack.BgpPeer], error) {
	req := api.Write(api.SDK.BGPPeer.CreateBgpPeer, p).OwnedBy(to)
	number, _ := p.GetAsnumber()
	v4, v6 := req.Params.Get("ipaddress"), req.Params.Get("ip6address")
	return bgpPeers.create(ctx, c, req, "zoneid", fmt.Sprintf("a BGP peer at %s in AS %d", cmp.Or(v4, v6), number), func(peer *cloudstack.BgpPeer) bool {
		return peer.Asnumber == number && peer.Ipaddress == v4 && peer.Ip6address == v6
	})
}

// UpdateBGPPeer changes the server's record of a peer. It tells no router.
func (c *Client) UpdateBGPPeer(ctx context.Context, p *cloudstack.UpdateBgpPeerParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.BGPPeer.UpdateBgpPeer, p))
}

// DedicateBGPPeer keeps a peer for an owner or, for nobody, opens it to all.
func (c *Client) DedicateBGPPeer(ctx context.Context, id string, to api.Owner) error {
	return c.dedicate(ctx, to, api.Idempotent(api.SDK.BGPPeer.DedicateBgpPeer, api.SDK.BGPPeer.NewDedicateBgpPeerParams(id)),
		api.Idempotent(api.SDK.BGPPeer.ReleaseBgpPeer, api.SDK.BGPPeer.NewReleaseBgpPeerParams(id)))
}

// DeleteBGPPeer deletes a peer that no network or VPC names.
func (c *Client) DeleteBGPPeer(ctx context.Context, id string) error {
	return bgpPeers.remove(ctx, c, id, api.Write(api.SDK.BGPPeer.DeleteBgpPeer, &cloudstack.DeleteBgpPeerParams{}))
}

// SearchBGPPeers lists peers.
func (c *Client) SearchBGPPeers(ctx context.Context, s api.Search) ([]*cloudstack.BgpPeer, error) {
	return bgpPeers.search(ctx, c, s)
}

// BGPPeerUsers describes the networks and VPCs of a zone that name a peer.
func (c *Client) BGPPeerUsers(ctx context.Context, zoneID, id string) []string {
	describe := func(kind, name string, routing Routing) string {
		if !slices.Contains(routing.PeerIDs, id) {
			return ""
		}
		return fmt.Sprintf("%s %q", kind, name)
	}
	return append(
		core.DescribeEverywhere(ctx, c.Client, catalog.Networks.List.With("zoneid", zoneID), func(n *cloudstack.Network) string {
			return describe("network", n.Name, RoutingOfNetwork(n))
		}),
		core.DescribeEverywhere(ctx, c.Client, catalog.VPCs.List.With("zoneid", zoneID), func(v *cloudstack.VPC) string {
			return describe("VPC", v.Name, RoutingOfVPC(v))
		})...)
}

// SetNetworkPeers replaces the peers that a network names. With none, it uses all that its owner may.
func (c *Client) SetNetworkPeers(ctx context.Context, id string, peerIDs []string) error {
	req := api.Idempotent(api.SDK.Network.ChangeBgpPeersForNetwork, api.SDK.Network.NewChangeBgpPeersForNetworkParams(id))
	return c.API.Do(ctx, req.WithOptional("bgppeerids", strings.Join(peerIDs, ",")))
}

// SetVPCPeers is SetNetworkPeers for a VPC.
func (c *Client) SetVPCPeers(ctx context.Context, id string, peerIDs []string) error {
	req := api.Idempotent(api.SDK.BGPPeer.ChangeBgpPeersForVpc, api.SDK.BGPPeer.NewChangeBgpPeersForVpcParams(id))
	return c.API.Do(ctx, req.WithOptional("bgppeerids", strings.Join(peerIDs, ",")))
}
