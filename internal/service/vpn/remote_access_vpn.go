package vpn

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// RemoteAccessTagType is what the tag commands call a VPN server.
const RemoteAccessTagType = "RemoteAccessVpn"

// RemoteAccess is a VPN server with its tags, which its reply lacks.
type RemoteAccess struct {
	cloudstack.RemoteAccessVpn
	Tags []cloudstack.Tags
}

// RemoteAccessVPN reads a VPN server. One is listed only once its job has run, so a miss waits for such jobs.
func (c *Client) RemoteAccessVPN(ctx context.Context, project, id string) (*RemoteAccess, error) {
	server, err := catalog.RemoteAccessVPNs.Find(ctx, c.API, project, id)
	if api.IsGone(err, id) {
		if err := c.API.AwaitJobsOfClass(ctx, "CreateRemoteAccessVpnCmd"); err != nil {
			return nil, err
		}
		server, err = catalog.RemoteAccessVPNs.Find(ctx, c.API, project, id)
	}
	if err != nil {
		return nil, err
	}
	return c.withTags(ctx, server)
}

// withTags finds none for a role that may not list tags.
func (c *Client) withTags(ctx context.Context, server *cloudstack.RemoteAccessVpn) (*RemoteAccess, error) {
	tags, err := c.ListTags(ctx, core.Tagged{Type: RemoteAccessTagType, ID: server.Id, Project: server.Projectid})
	if err != nil && !api.IsUnavailable(err) {
		return nil, err
	}
	return &RemoteAccess{RemoteAccessVpn: *server, Tags: tags}, nil
}

// SearchRemoteAccessVPNs lists VPN servers without their keys. A server's name is its address.
func (c *Client) SearchRemoteAccessVPNs(ctx context.Context, s api.Search) (found []*RemoteAccess, _ error) {
	wanted := s.Tags
	s.Tags = nil
	searcher := api.Searcher[cloudstack.RemoteAccessVpn]{List: catalog.RemoteAccessVPNs.List, NameField: "publicip", Lacks: []string{"name"}}
	servers, err := searcher.Search(ctx, c.API, s)
	for _, server := range servers {
		server.Presharedkey = ""
		tagged, err := c.withTags(ctx, server)
		if err != nil {
			return nil, err
		}
		if api.Carries(tagged.Tags, wanted) {
			found = append(found, tagged)
		}
	}
	return found, err
}

// RangeAsGiven returns the range that a VPN was created with. The reply leaves out its first address, which is the server's.
func (r *RemoteAccess) RangeAsGiven() string {
	first, last, _ := strings.Cut(r.Iprange, "-")
	address, err := netip.ParseAddr(first)
	if err != nil {
		return r.Iprange
	}
	return address.Prev().String() + "-" + last
}

// CreateRemoteAccessVPN starts a VPN server on an address.
func (c *Client) CreateRemoteAccessVPN(
	ctx context.Context, address *cloudstack.PublicIpAddress, ipRange string, openFirewall bool,
) (*api.Creation[RemoteAccess], error) {
	p := api.SDK.VPN.NewCreateRemoteAccessVpnParams(address.Id)
	p.SetOpenfirewall(openFirewall && address.Vpcid == "")
	req := api.Write(api.SDK.VPN.CreateRemoteAccessVpn, p).WithOptional("iprange", ipRange)
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.RemoteAccessVpn]{
		Description: "a remote access VPN on " + address.Ipaddress,
		Candidates:  catalog.RemoteAccessVPNs.List.InProject(address.Projectid).With("publicipid", address.Id),
		Parent:      cmp.Or(address.Vpcid, address.Associatednetworkid),
		Unique:      true,
	})
	if err != nil {
		return nil, err
	}
	return api.Then(creation, func(ctx context.Context, server *cloudstack.RemoteAccessVpn, err error) (*RemoteAccess, error) {
		if err == nil {
			return &RemoteAccess{RemoteAccessVpn: *server}, nil
		}
		// A failed job leaves a server that holds the ports and is never listed, so no later run could remove it.
		if _, failed := errors.AsType[*api.Error](err); failed && creation.ID != "" && c.DeleteRemoteAccessVPN(ctx, address.Id) == nil {
			creation.ID = ""
		}
		return nil, err
	}), nil
}

// DeleteRemoteAccessVPN ends whichever VPN server an address has, listed or not.
func (c *Client) DeleteRemoteAccessVPN(ctx context.Context, addressID string) error {
	err := c.API.Do(ctx, api.Idempotent(api.SDK.VPN.DeleteRemoteAccessVpn, api.SDK.VPN.NewDeleteRemoteAccessVpnParams(addressID)))
	// That is the answer for an address without one, such as to a repeat.
	if api.IsRefusal(err, "public ip is not allocated to any") {
		return nil
	}
	return err
}

// GuestsBehind returns the range of the VPC, or else the network, that an address belongs to, if that can be read.
func (c *Client) GuestsBehind(ctx context.Context, project, addressID string) (guests netip.Prefix, known bool) {
	address, err := c.Networks.PublicIP(ctx, project, addressID)
	if err != nil {
		return guests, false
	}
	if address.Vpcid != "" {
		if vpc, err := c.Networks.VPC(ctx, address.Projectid, address.Vpcid); err == nil {
			guests, _ = netip.ParsePrefix(vpc.Cidr)
		}
	} else if network, err := c.Networks.Network(ctx, address.Projectid, address.Associatednetworkid); err == nil {
		guests, _ = netip.ParsePrefix(network.Cidr)
	}
	return guests.Masked(), guests.IsValid()
}
