package service

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var addresses = finder[cloudstack.PublicIpAddress]{
	kind: "public address",
	list: encode(sdk.Address.ListPublicIpAddresses, &cloudstack.ListPublicIpAddressesParams{}).with("allocatedonly", "true"),
	// A released address keeps its row and its ID.
	gone: func(a *cloudstack.PublicIpAddress) bool { return a.State == "Free" },
}

// Address reads an allocated public address. A released address keeps its ID
// when somebody else acquires it, so callers must check whose it is.
func (c *Client) Address(ctx context.Context, project, id string) (*cloudstack.PublicIpAddress, error) {
	return addresses.find(ctx, c, project, id)
}

// AcquireAddress allocates a public address.
func (c *Client) AcquireAddress(ctx context.Context, p *cloudstack.AssociateIpAddressParams) (*Creation[cloudstack.PublicIpAddress], error) {
	req := encode(sdk.Address.AssociateIpAddress, p)
	networkID, vpcID := req.params.Get("networkid"), req.params.Get("vpcid")
	return create(ctx, c, req, trace[cloudstack.PublicIpAddress]{
		describe: "a new public address in " + cmp.Or(vpcID, networkID, "the zone"),
		candidates: addresses.list.inScopeOf(req).withOptional("vpcid", vpcID).
			withOptional("associatednetworkid", networkID).withOptional("ipaddress", req.params.Get("ipaddress")),
		matches: func(a *cloudstack.PublicIpAddress) bool { return !a.Isstaticnat },
	})
}

// ReleaseAddress gives a public address back, and with it all its rules.
func (c *Client) ReleaseAddress(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	req := encode(sdk.Address.DisassociateIpAddress, sdk.Address.NewDisassociateIpAddressParams(address.Id))
	return c.remove(ctx, req, addresses.exists(c, address.Projectid, address.Id))
}

// EnableStaticNAT maps an address to a machine. The network is needed for a
// VPC's address; the guest address may be empty.
func (c *Client) EnableStaticNAT(ctx context.Context, address *cloudstack.PublicIpAddress, instanceID, networkID, guestIP string) error {
	req := encode(sdk.NAT.EnableStaticNat, sdk.NAT.NewEnableStaticNatParams(address.Id, instanceID)).
		withOptional("networkid", networkID).withOptional("vmguestip", guestIP)
	_, err := c.change(ctx, req, c.mappedTo(address, instanceID))
	return err
}

// DisableStaticNAT unmaps an address. The server deletes the address's firewall rules with it.
func (c *Client) DisableStaticNAT(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	_, err := c.change(ctx, encode(sdk.NAT.DisableStaticNat, sdk.NAT.NewDisableStaticNatParams(address.Id)), c.mappedTo(address, ""))
	return err
}

func (c *Client) mappedTo(address *cloudstack.PublicIpAddress, instanceID string) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		now, err := c.Address(ctx, address.Projectid, address.Id)
		return err == nil && now.Virtualmachineid == instanceID, err
	}
}
