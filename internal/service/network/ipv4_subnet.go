package network

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

type (
	// ZoneSubnet is the addresses from which a zone's routed networks and VPCs get their subnets.
	ZoneSubnet = cloudstack.Ipv4SubnetsForZone
	// GuestSubnet is the part of a ZoneSubnet that one network or VPC has, or that is set aside for one.
	GuestSubnet = cloudstack.Ipv4SubnetsForGuestNetwork
)

var (
	zoneSubnets = newZonal("zone IPv4 subnet", api.Read(api.SDK.Zone.ListIpv4SubnetsForZone, &cloudstack.ListIpv4SubnetsForZoneParams{}),
		func(s *ZoneSubnet) string { return s.Id })
	guestSubnets = newZonal("guest IPv4 subnet", api.Read(api.SDK.Network.ListIpv4SubnetsForGuestNetwork, &cloudstack.ListIpv4SubnetsForGuestNetworkParams{}),
		func(s *GuestSubnet) string { return s.Id })
)

// ZoneSubnet reads a zone's subnet.
func (c *Client) ZoneSubnet(ctx context.Context, id string) (*ZoneSubnet, error) {
	return zoneSubnets.find(ctx, c, id)
}

// CreateZoneSubnet adds a subnet without host bits to a zone. It is dedicated from the start, if there is an owner.
func (c *Client) CreateZoneSubnet(ctx context.Context, zoneID, subnet string, to api.Owner) (*api.Creation[ZoneSubnet], error) {
	req := api.Write(api.SDK.Zone.CreateIpv4SubnetForZone, api.SDK.Zone.NewCreateIpv4SubnetForZoneParams(subnet, zoneID)).OwnedBy(to)
	return zoneSubnets.create(ctx, c, req, "zoneid", "the zone IPv4 subnet "+subnet, func(s *ZoneSubnet) bool { return s.Subnet == subnet })
}

// ResizeZoneSubnet changes a zone's subnet to one that holds all its guest subnets.
func (c *Client) ResizeZoneSubnet(ctx context.Context, id, subnet string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Zone.UpdateIpv4SubnetForZone, api.SDK.Zone.NewUpdateIpv4SubnetForZoneParams(id, subnet)))
}

// DedicateZoneSubnet keeps a zone's subnet for an owner or, for nobody, opens it to all.
func (c *Client) DedicateZoneSubnet(ctx context.Context, id string, to api.Owner) error {
	return c.dedicate(ctx, to, api.Idempotent(api.SDK.Zone.DedicateIpv4SubnetForZone, api.SDK.Zone.NewDedicateIpv4SubnetForZoneParams(id)),
		api.Idempotent(api.SDK.Zone.ReleaseIpv4SubnetForZone, api.SDK.Zone.NewReleaseIpv4SubnetForZoneParams(id)))
}

// DeleteZoneSubnet deletes a subnet that no network uses, and with it the guest subnets that are set aside in it.
func (c *Client) DeleteZoneSubnet(ctx context.Context, id string) error {
	return zoneSubnets.remove(ctx, c, id, api.Write(api.SDK.Zone.DeleteIpv4SubnetForZone, &cloudstack.DeleteIpv4SubnetForZoneParams{}))
}

// SearchZoneSubnets lists the subnets of zones.
func (c *Client) SearchZoneSubnets(ctx context.Context, s api.Search) ([]*ZoneSubnet, error) {
	return zoneSubnets.search(ctx, c, s)
}

// GuestSubnet reads a guest subnet.
func (c *Client) GuestSubnet(ctx context.Context, id string) (*GuestSubnet, error) {
	return guestSubnets.find(ctx, c, id)
}

// GuestSubnetsIn lists the parts of a zone's subnet. One that was deleted has none.
func (c *Client) GuestSubnetsIn(ctx context.Context, parentID string) ([]*GuestSubnet, error) {
	found, err := api.List[GuestSubnet](ctx, c.API, guestSubnets.List.With("parentid", parentID))
	if api.IsRefusal(err, "entity does not exist") {
		return nil, nil
	}
	return found, err
}

// UserOfSubnet describes the network or VPC that has a guest subnet. It is empty for a free one.
func UserOfSubnet(s *GuestSubnet) string {
	switch {
	case s.Vpcid != "":
		return fmt.Sprintf("VPC %q (%s)", s.Vpcname, s.Subnet)
	case s.Networkid != "":
		return fmt.Sprintf("network %q (%s)", s.Networkname, s.Subnet)
	}
	return ""
}

// CreateGuestSubnet sets a part of a zone's subnet aside: one without host bits, or else a free one of the size.
func (c *Client) CreateGuestSubnet(ctx context.Context, parentID, subnet string, size int) (*api.Creation[GuestSubnet], error) {
	p := api.SDK.Network.NewCreateIpv4SubnetForGuestNetworkParams(parentID)
	description, suffix := "the guest IPv4 subnet "+subnet, fmt.Sprint("/", size)
	if subnet != "" {
		p.SetSubnet(subnet)
	} else {
		p.SetCidrsize(size)
		description = "a new guest IPv4 subnet of size " + suffix
	}
	return guestSubnets.create(ctx, c, api.Write(api.SDK.Network.CreateIpv4SubnetForGuestNetwork, p), "parentid", description,
		func(s *GuestSubnet) bool {
			return s.Subnet == subnet || subnet == "" && strings.HasSuffix(s.Subnet, suffix)
		})
}

// DeleteGuestSubnet deletes a guest subnet that is free.
func (c *Client) DeleteGuestSubnet(ctx context.Context, id string) error {
	return guestSubnets.remove(ctx, c, id, api.Write(api.SDK.Network.DeleteIpv4SubnetForGuestNetwork, &cloudstack.DeleteIpv4SubnetForGuestNetworkParams{}))
}

// SearchGuestSubnets leaves out the server's records of networks that lie outside all the zone's subnets.
func (c *Client) SearchGuestSubnets(ctx context.Context, s api.Search) ([]*GuestSubnet, error) {
	found, err := guestSubnets.search(ctx, c, s)
	return slices.DeleteFunc(found, func(subnet *GuestSubnet) bool { return subnet.Parentid == "" }), err
}
