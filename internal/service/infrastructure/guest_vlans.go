package infrastructure

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// GuestVLANs are VLANs of a physical network that are dedicated to an account or a project.
type GuestVLANs struct {
	ID        string `json:"id"`
	Range     string `json:"guestvlanrange"`
	Account   string `json:"account"`
	DomainID  string `json:"domainid"`
	ProjectID string `json:"projectid"`
	Project   string `json:"project"`
	// NetworkID is not in the reply, which has the database's number for the physical network.
	NetworkID string `json:"-"`
}

// Owner returns the account or the project.
func (v *GuestVLANs) Owner() api.Owner {
	return api.Owner{ProjectID: v.ProjectID, Account: v.Account, DomainID: v.DomainID}
}

var listGuestVLANs = commandOf(api.Read, api.SDK.VLAN.ListDedicatedGuestVlanRanges)

// GuestVLANs reads a dedicated range. Without its network's ID, it searches all networks.
func (c *Client) GuestVLANs(ctx context.Context, networkID, id string) (_ *GuestVLANs, err error) {
	var found []*GuestVLANs
	if networkID == "" {
		found, err = c.SearchGuestVLANs(ctx, api.Search{})
	} else {
		found, err = c.GuestVLANsOn(ctx, networkID)
	}
	if i := slices.IndexFunc(found, func(v *GuestVLANs) bool { return v.ID == id }); i >= 0 {
		return found[i], err
	}
	if err == nil || api.IsRefusal(err, "entity does not exist") {
		err = &api.NotFoundError{Kind: "dedicated VLAN range", ID: id}
	}
	return nil, err
}

// GuestVLANsOn lists the dedicated ranges of a physical network.
func (c *Client) GuestVLANsOn(ctx context.Context, networkID string) ([]*GuestVLANs, error) {
	found, err := api.List[GuestVLANs](ctx, c.API, listGuestVLANs().With("physicalnetworkid", networkID))
	for _, vlans := range found {
		vlans.NetworkID = networkID
	}
	return found, err
}

// SearchGuestVLANs lists dedicated ranges. Without an owner to search by, it lists those of all owners.
func (c *Client) SearchGuestVLANs(ctx context.Context, s api.Search) (all []*GuestVLANs, _ error) {
	networkIDs, err := c.API.ListIDs(ctx, physicalNetworks.List.WithOptional("zoneid", s.ZoneID))
	for _, networkID := range networkIDs {
		found, err := c.GuestVLANsOn(ctx, networkID)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return slices.DeleteFunc(all, func(v *GuestVLANs) bool { return !ownerMatches(s, v.Owner()) }), err
}

// DedicateGuestVLANs dedicates a range such as 100-199. check sees the owner's other ranges on the network, while no other can be added.
func (c *Client) DedicateGuestVLANs(ctx context.Context, networkID, vlans string, to api.Owner, check func(own *GuestVLANs) error,
) (creation *api.Creation[GuestVLANs], err error) {
	if to == nobody {
		caller, err := c.Caller(ctx)
		if caller == nil {
			return nil, cmp.Or(err, errors.New("the VLANs need an account or a project, since your role may not look up your own account"))
		}
		to = api.Owner{Account: caller.Account, DomainID: caller.Domainid}
	}
	err = c.API.InTurn(ctx, "VLANs of "+networkID, func(ctx context.Context) error {
		others, err := c.GuestVLANsOn(ctx, networkID)
		for _, other := range others {
			if err == nil && sameOwner(other.Owner(), to) {
				err = check(other)
			}
		}
		if err != nil {
			return err
		}
		req := api.Write(api.SDK.VLAN.DedicateGuestVlanRange, api.SDK.VLAN.NewDedicateGuestVlanRangeParams(networkID, vlans)).OwnedBy(to)
		creation, err = api.Create(ctx, c.API, req, api.Recovery[GuestVLANs]{
			Description: "a dedication of the VLANs " + vlans,
			Candidates:  listGuestVLANs().With("physicalnetworkid", networkID).With("guestvlanrange", vlans),
			Parent:      networkID,
			Unique:      true,
		})
		return err
	})
	return creation, err
}

// ReleaseGuestVLANs opens a range to all. Networks keep the VLANs that they have.
func (c *Client) ReleaseGuestVLANs(ctx context.Context, networkID, id string) error {
	req := api.Write(api.SDK.VLAN.ReleaseDedicatedGuestVlanRange, api.SDK.VLAN.NewReleaseDedicatedGuestVlanRangeParams(id))
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.GuestVLANs(ctx, networkID, id)
		return err
	})
}
