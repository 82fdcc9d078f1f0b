package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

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

// SourceNATAddress returns the address that a network's traffic leaves by, or nil
// if it has none yet. That of a tier is its VPC's.
func (c *Client) SourceNATAddress(ctx context.Context, projectID, vpcID, networkID string) (*cloudstack.PublicIpAddress, error) {
	field := "associatednetworkid"
	if vpcID != "" {
		field = "vpcid"
	}
	found, err := children(ctx, c, addresses.list.with("issourcenat", "true").inProject(projectID), field, cmp.Or(vpcID, networkID),
		func([]*cloudstack.PublicIpAddress) bool { return true })
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// AllocatedAt tells one acquisition of an address from the next. It is in UTC,
// since the management servers of one cloud may differ in their time zones.
func AllocatedAt(address *cloudstack.PublicIpAddress) string {
	at, err := ParseTime(address.Allocated)
	if err != nil {
		return address.Allocated
	}
	return at.UTC().Format(time.RFC3339)
}

// HasFirewallRules reports whether any port of an address is open.
func (c *Client) HasFirewallRules(ctx context.Context, address *cloudstack.PublicIpAddress) (bool, error) {
	first, err := c.page(ctx, ingressRules.list.inProject(address.Projectid).with("ipaddressid", address.Id).paged(1, 1))
	return len(first.rows) > 0, err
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

// ErrSourceNAT reports an address that can only go together with its network or VPC.
var ErrSourceNAT = errors.New("the address is in use for source NAT")

// ReleaseAddress gives a public address back, and with it all its rules.
func (c *Client) ReleaseAddress(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	req := encode(sdk.Address.DisassociateIpAddress, sdk.Address.NewDisassociateIpAddressParams(address.Id))
	err := c.remove(ctx, req, addresses.exists(c, address.Projectid, address.Id))
	if Refused(err, "used for source nat") {
		return fmt.Errorf("%w: %w", ErrSourceNAT, err)
	}
	return err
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
