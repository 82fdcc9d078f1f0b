package vpn

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// RemoteAccessVPN reads a VPN server. One is listed only once its job has run, so a miss waits for such jobs.
func (c *Client) RemoteAccessVPN(ctx context.Context, project, id string) (*cloudstack.RemoteAccessVpn, error) {
	vpn, err := catalog.RemoteAccessVPNs.Find(ctx, c.API, project, id)
	if !api.IsGone(err, id) {
		return vpn, err
	}
	if err := c.API.AwaitJobsOfClass(ctx, "CreateRemoteAccessVpnCmd"); err != nil {
		return nil, err
	}
	return catalog.RemoteAccessVPNs.Find(ctx, c.API, project, id)
}

// RangeAsGiven returns the range that a VPN was created with. The reply leaves out its first address, which is the server's.
func RangeAsGiven(vpn *cloudstack.RemoteAccessVpn) string {
	first, last, _ := strings.Cut(vpn.Iprange, "-")
	address, err := netip.ParseAddr(first)
	if err != nil {
		return vpn.Iprange
	}
	return address.Prev().String() + "-" + last
}

// CreateRemoteAccessVPN starts a VPN server on an address.
func (c *Client) CreateRemoteAccessVPN(ctx context.Context, address *cloudstack.PublicIpAddress, ipRange string, openFirewall bool) (*api.Creation[cloudstack.RemoteAccessVpn], error) {
	p := api.SDK.VPN.NewCreateRemoteAccessVpnParams(address.Id)
	p.SetOpenfirewall(openFirewall && address.Vpcid == "")
	return api.Create(ctx, c.API, api.Write(api.SDK.VPN.CreateRemoteAccessVpn, p).WithOptional("iprange", ipRange), api.Recovery[cloudstack.RemoteAccessVpn]{
		Description: "a remote access VPN on " + address.Ipaddress,
		Candidates:  catalog.RemoteAccessVPNs.List.InProject(address.Projectid).With("publicipid", address.Id),
		Parent:      cmp.Or(address.Vpcid, address.Associatednetworkid),
		Unique:      true,
	})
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

// VPNUser reads a login for remote access.
func (c *Client) VPNUser(ctx context.Context, project, id string) (*cloudstack.VpnUser, error) {
	return catalog.VpnUsers.Find(ctx, c.API, project, id)
}

// LockVPNUsers makes changes to one owner's users take turns. Each job rewrites the states of all of them.
func (c *Client) LockVPNUsers(ctx context.Context, projectID string) (release func(), _ error) {
	return c.API.Lock(ctx, "VPN users of "+projectID)
}

// AddVPNUser adds a login to all the VPN servers of its owner.
func (c *Client) AddVPNUser(ctx context.Context, projectID, name, password string) (*api.Creation[cloudstack.VpnUser], error) {
	req := api.Write(api.SDK.VPN.AddVpnUser, api.SDK.VPN.NewAddVpnUserParams(password, name)).WithOptional("projectid", projectID)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VpnUser]{
		Description: fmt.Sprintf("a VPN user named %q", name),
		Candidates:  catalog.VpnUsers.List.InScopeOf(req).With("username", name),
		Unique:      true,
	})
}

// RemoveVPNUser removes a login. The command takes a name, so the ID is first shown to be still that name's.
func (c *Client) RemoveVPNUser(ctx context.Context, project, id string) error {
	user, err := c.VPNUser(ctx, project, id)
	if err != nil {
		return err
	}
	release, err := c.LockVPNUsers(ctx, user.Projectid)
	if err != nil {
		return err
	}
	defer release()
	req := api.Write(api.SDK.VPN.RemoveVpnUser, api.SDK.VPN.NewRemoveVpnUserParams(user.Username)).OwnedBy(api.Owner{ProjectID: user.Projectid, Account: user.Account, DomainID: user.Domainid})
	return catalog.VpnUsers.Remove(ctx, c.API, user.Projectid, id, req)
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
