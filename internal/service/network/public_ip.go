package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// PublicIP reads an allocated public IP address. A released address keeps its ID
// when somebody else acquires it, so callers must check whose it is.
func (c *Client) PublicIP(ctx context.Context, project, id string) (*cloudstack.PublicIpAddress, error) {
	return catalog.Addresses.Find(ctx, c.API, project, id)
}

// SourceNATAddress returns the address that a network's traffic leaves by, or nil
// if it has none yet. A tier has that of its VPC.
func (c *Client) SourceNATAddress(ctx context.Context, projectID, vpcID, networkID string) (*cloudstack.PublicIpAddress, error) {
	field := "associatednetworkid"
	if vpcID != "" {
		field = "vpcid"
	}
	found, err := api.Children(ctx, c.API, catalog.Addresses.List.With("issourcenat", "true").InProject(projectID), field, cmp.Or(vpcID, networkID),
		func([]*cloudstack.PublicIpAddress) bool { return true })
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// AllocatedAt tells one acquisition of an address from the next. It is in UTC,
// since the management servers of one cloud may differ in their time zones.
func AllocatedAt(address *cloudstack.PublicIpAddress) string {
	at, err := api.ParseTime(address.Allocated)
	if err != nil {
		return address.Allocated
	}
	return at.UTC().Format(time.RFC3339)
}

// addressJob is the class of the job that puts a new address in its network. Until then no listing shows it.
const addressJob = "AssociateIPAddrCmd"

// AssociatePublicIP allocates a public IP address. Nothing marks one, and the server takes
// addresses for a network by itself, so after a lost answer only its job can prove one ours.
func (c *Client) AssociatePublicIP(ctx context.Context, p *cloudstack.AssociateIpAddressParams) (*api.Creation[cloudstack.PublicIpAddress], error) {
	req := api.Write(api.SDK.Address.AssociateIpAddress, p)
	networkID, vpcID := req.Params.Get("networkid"), req.Params.Get("vpcid")
	return api.CreateInTurn(ctx, c.API, req, api.Recovery[cloudstack.PublicIpAddress]{
		Description: "a new public IP address in " + cmp.Or(vpcID, networkID, "the zone"),
		Candidates: catalog.Addresses.List.InScopeOf(req).WithOptional("vpcid", vpcID).
			WithOptional("associatednetworkid", networkID).WithOptional("ipaddress", req.Params.Get("ipaddress")),
		Matches:    func(a *cloudstack.PublicIpAddress) bool { return !a.Isstaticnat },
		Unique:     req.Params.Has("ipaddress"),
		Parent:     cmp.Or(vpcID, networkID),
		ShownByJob: addressJob,
		Label: func(a *cloudstack.PublicIpAddress) string {
			if a.Issourcenat {
				return a.Ipaddress + ", the source NAT address"
			}
			return a.Ipaddress
		},
	})
}

// AcquireSourceNAT gives a network that has no address its first: the wanted one, or any. That is the network's own, whoever asked for it.
func (c *Client) AcquireSourceNAT(ctx context.Context, n *cloudstack.Network, wanted string) (*cloudstack.PublicIpAddress, error) {
	req := api.Write(api.SDK.Address.AssociateIpAddress, &cloudstack.AssociateIpAddressParams{}).With("networkid", n.Id).WithOptional("ipaddress", wanted).
		OwnedBy(c.ActingFor(ctx, api.Owner{ProjectID: n.Projectid, Account: n.Account, DomainID: n.Domainid}))
	creation, err := api.CreateInTurn(ctx, c.API, req, api.Recovery[cloudstack.PublicIpAddress]{
		Description: fmt.Sprintf("an address of network %q", n.Name),
		Candidates:  catalog.Addresses.List.InProject(n.Projectid).With("associatednetworkid", n.Id).With("issourcenat", "true"),
		Marked:      true,
		ShownByJob:  addressJob,
	})
	if err != nil {
		return nil, err
	}
	return creation.Wait(ctx)
}

// SettledPublicIP reads an address once the jobs that an earlier run left on it have ended. Until then it is not listed.
func (c *Client) SettledPublicIP(ctx context.Context, project, id string) (*cloudstack.PublicIpAddress, error) {
	if err := c.API.AwaitJobsOn(ctx, id); err != nil && !api.IsUnavailable(err) {
		return nil, err
	}
	return c.PublicIP(ctx, project, id)
}

// ErrSourceNAT reports an address that can only go together with its network or VPC.
var ErrSourceNAT = errors.New("the address is in use for source NAT")

// DisassociatePublicIP gives a public IP address back, and with it all its rules.
func (c *Client) DisassociatePublicIP(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	req := api.Write(api.SDK.Address.DisassociateIpAddress, api.SDK.Address.NewDisassociateIpAddressParams(address.Id))
	err := c.RouterOf(address).Removal(ctx, func(ctx context.Context) error {
		return c.API.Remove(ctx, req, catalog.Addresses.Exists(c.API, address.Projectid, address.Id))
	})
	if api.IsRefusal(err, "used for source nat") {
		return fmt.Errorf("%w: %w", ErrSourceNAT, err)
	}
	return WithFindings(err, func() []string { return c.AddressState(ctx, address) })
}

// EnableStaticNAT maps an address to an instance. The network is needed for a
// VPC's address; the guest address may be empty.
func (c *Client) EnableStaticNAT(ctx context.Context, address *cloudstack.PublicIpAddress, instanceID, networkID, guestIP string) error {
	req := api.Write(api.SDK.NAT.EnableStaticNat, api.SDK.NAT.NewEnableStaticNatParams(address.Id, instanceID)).
		WithOptional("networkid", networkID).WithOptional("vmguestip", guestIP)
	err := c.RouterOf(address).Change(ctx, func(ctx context.Context) error {
		_, err := c.API.Change(ctx, req, c.mappedTo(address, instanceID))
		return err
	})
	return WithFindings(err, func() []string {
		target, _ := c.InstanceIn(ctx, address.Projectid, instanceID, networkID)
		return append(c.AddressState(ctx, address), target...)
	})
}

// DisableStaticNAT unmaps an address. The server deletes the address's firewall rules with it.
func (c *Client) DisableStaticNAT(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	err := c.RouterOf(address).Removal(ctx, func(ctx context.Context) error {
		_, err := c.API.Change(ctx, api.Write(api.SDK.NAT.DisableStaticNat, api.SDK.NAT.NewDisableStaticNatParams(address.Id)), c.mappedTo(address, ""))
		return err
	})
	return WithFindings(err, func() []string { return c.AddressState(ctx, address) })
}

func (c *Client) mappedTo(address *cloudstack.PublicIpAddress, instanceID string) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		now, err := c.PublicIP(ctx, address.Projectid, address.Id)
		return err == nil && now.Virtualmachineid == instanceID, err
	}
}

// SearchPublicIPs lists allocated public IP addresses. An address is its own name.
func (c *Client) SearchPublicIPs(ctx context.Context, s api.Search) ([]*cloudstack.PublicIpAddress, error) {
	return api.Searcher[cloudstack.PublicIpAddress]{
		List: catalog.Addresses.List, NameParam: "ipaddress", NameField: "ipaddress", Gone: catalog.Addresses.Gone,
	}.Search(ctx, c.API, s)
}

// SourceNATOfNetworks returns networks' source NAT addresses by network ID, as far as the caller may see them.
func (c *Client) SourceNATOfNetworks(ctx context.Context, networks api.Parents) (map[string]cloudstack.PublicIpAddress, error) {
	list, all := catalog.Addresses.List.With("issourcenat", "true"), map[string]cloudstack.PublicIpAddress{}
	for projectID, ids := range networks {
		found, err := api.ByParent[cloudstack.PublicIpAddress](ctx, c.API, list, "associatednetworkid", api.Parents{projectID: ids})
		// The server refuses to filter by a network that the caller may only use. A listing for several networks just lacks its address.
		if err != nil && !api.IsRefusal(err, "does not have permission to operate") {
			return nil, err
		}
		maps.Copy(all, found)
	}
	return all, nil
}

// SourceNATOfVPCs returns VPCs' source NAT addresses by VPC ID.
func (c *Client) SourceNATOfVPCs(ctx context.Context, vpcs api.Parents) (map[string]cloudstack.PublicIpAddress, error) {
	return api.ByParent[cloudstack.PublicIpAddress](ctx, c.API, catalog.Addresses.List.With("issourcenat", "true"), "vpcid", vpcs)
}

// IsTaken reports that the caller can acquire no such address. If the server will not say, it reports false.
func (c *Client) IsTaken(ctx context.Context, address string) bool {
	available := []api.Request{listAddresses.With("state", "Free"), reservedAddresses.List, reservedAddresses.List.With("projectid", api.AnyProject)}
	return !slices.ContainsFunc(available, func(list api.Request) bool {
		found, err := api.List[cloudstack.PublicIpAddress](ctx, c.API, list.With("ipaddress", address).With("allocatedonly", "false").With("listall", "true"))
		return err != nil || len(found) > 0
	})
}

// AddressesOf lists the public addresses of a VPC or, without one, of a network.
func (c *Client) AddressesOf(ctx context.Context, projectID, vpcID, networkID string) ([]*cloudstack.PublicIpAddress, error) {
	return api.List[cloudstack.PublicIpAddress](ctx, c.API,
		catalog.Addresses.List.InProject(projectID).WithOptional("vpcid", vpcID).WithOptional("associatednetworkid", networkID))
}
