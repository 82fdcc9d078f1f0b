package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var networks = finder[cloudstack.Network]{
	kind: "network",
	list: encode(sdk.Network.ListNetworks, &cloudstack.ListNetworksParams{}),
}

// Network reads a network.
func (c *Client) Network(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.find(ctx, c, project, id)
}

var listNetworkOfferings = encode(sdk.NetworkOffering.ListNetworkOfferings, &cloudstack.ListNetworkOfferingsParams{})

// NetworkOfferingID resolves a network offering's name or ID among those of a zone.
func (c *Client) NetworkOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	return c.resolve(ctx, catalog{kind: "network offering", lists: []request{listNetworkOfferings.withOptional("zoneid", zoneID)}}, reference)
}

// TakesRanges reports whether the networks of an offering need a range of addresses to hand out.
func (c *Client) TakesRanges(ctx context.Context, offeringID string) (bool, error) {
	offerings, err := list[cloudstack.NetworkOffering](ctx, c, listNetworkOfferings.with("id", offeringID))
	return len(offerings) > 0 && offerings[0].Specifyipranges, err
}

// NetworkRange returns the range of addresses that a network hands out. It is nil if
// there are several, or if the caller may not list them, as by default only a root administrator may.
func (c *Client) NetworkRange(ctx context.Context, n *cloudstack.Network) (*cloudstack.VlanIpRange, error) {
	ranges, err := list[cloudstack.VlanIpRange](ctx, c, encode(sdk.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}).with("networkid", n.Id))
	switch {
	case unavailable(err):
		return nil, nil
	case len(ranges) != 1:
		return nil, err
	}
	return ranges[0], nil
}

// CreateNetwork creates a guest network, or a tier of a VPC.
func (c *Client) CreateNetwork(ctx context.Context, p *cloudstack.CreateNetworkParams) (*Creation[cloudstack.Network], error) {
	req := encode(sdk.Network.CreateNetwork, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.Network]{
		describe:   fmt.Sprintf("a network named %q", name),
		candidates: networks.list.inScopeOf(req).with("keyword", name).withOptional("vpcid", req.params.Get("vpcid")),
		matches: func(n *cloudstack.Network) bool {
			return n.Name == name && n.Zoneid == req.params.Get("zoneid") && (n.Gateway == "" || !req.params.Has("gateway") || n.Gateway == req.params.Get("gateway"))
		},
	})
}

// UpdateNetwork changes a network. A new domain or offering restarts it.
func (c *Client) UpdateNetwork(ctx context.Context, p *cloudstack.UpdateNetworkParams) error {
	return c.do(ctx, encode(sdk.Network.UpdateNetwork, p))
}

// DeleteNetwork deletes a network, and with it its public addresses.
func (c *Client) DeleteNetwork(ctx context.Context, project, id string) error {
	err := c.remove(ctx, encode(sdk.Network.DeleteNetwork, sdk.Network.NewDeleteNetworkParams(id)), networks.exists(c, project, id))
	if !Refused(err, "Failed to delete network") {
		return err
	}
	const advice = "A destroyed machine holds its networks until it is expunged: expunge it or wait until the cloud has," +
		" and set `expunge = true` on machines that go with their network"
	if machines := c.machinesIn(ctx, project, id); len(machines) > 0 {
		return fmt.Errorf("%w. The network still holds %s. %s", err, strings.Join(machines, ", "), advice)
	}
	return fmt.Errorf("%w. The usual cause is a machine in the network, which you may not be allowed to see. %s", err, advice)
}

// machinesIn describes a network's machines for an error, which its own failures must not hide.
func (c *Client) machinesIn(ctx context.Context, project, networkID string) []string {
	projectID, _ := c.ProjectID(ctx, project)
	inNetwork := instances.list.inProject(projectID).with("networkid", networkID)
	var machines []string
	for _, req := range []request{inNetwork, inNetwork.with("state", "Destroyed")} {
		found, _ := list[cloudstack.VirtualMachine](ctx, c, req)
		for _, vm := range found {
			machines = append(machines, fmt.Sprintf("machine %q (%s, %s)", vm.Name, vm.State, vm.Id))
		}
	}
	machines = slices.Compact(slices.Sorted(slices.Values(machines)))
	if more := len(machines) - maxSuggestions; more > 0 {
		return append(machines[:maxSuggestions], fmt.Sprintf("and %d more", more))
	}
	return machines
}
