package network

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Reserved is the state of an address that is kept for its owner, and that no network has yet.
const Reserved = "Reserved"

const maxReservationTries = 3

var listAddresses = api.Read(api.SDK.Address.ListPublicIpAddresses, &cloudstack.ListPublicIpAddressesParams{})

var reservedAddresses = api.Finder[cloudstack.PublicIpAddress]{Kind: "reserved IP address", List: listAddresses.With("state", Reserved)}

// HeldAddress reads an address that is reserved or else allocated, which is the order in which it passes through those states.
// Its ID passes to its next holder, so callers must check whose it is.
func (c *Client) HeldAddress(ctx context.Context, project, id string) (*cloudstack.PublicIpAddress, error) {
	a, err := reservedAddresses.Find(ctx, c.API, project, id)
	if api.IsNotFound(err) {
		return c.PublicIP(ctx, project, id)
	}
	return a, err
}

// addressIn returns an address in a state that an owner may have in a zone, or nil. If none is named, that is the last,
// since the server hands out the first ones to the networks that are being made meanwhile.
func (c *Client) addressIn(ctx context.Context, state string, owner api.Owner, zoneID, address string) (*cloudstack.PublicIpAddress, error) {
	list := listAddresses.With("state", state).With("zoneid", zoneID).WithOptional("ipaddress", address).OwnedBy(owner)
	found, err := api.List[cloudstack.PublicIpAddress](ctx, c.API, list)
	if len(found) == 0 {
		return nil, err
	}
	return found[len(found)-1], nil
}

// FreeAddress returns the wanted address, or any, if the owner may take it in the zone.
func (c *Client) FreeAddress(ctx context.Context, owner api.Owner, zoneID, address string) (*cloudstack.PublicIpAddress, error) {
	free, err := c.addressIn(ctx, "Free", owner, zoneID, address)
	if free != nil || err != nil {
		return free, err
	}
	if address == "" {
		return nil, errors.New("the zone has no free public address for this owner")
	}
	if own, _ := c.addressIn(ctx, Reserved, owner, zoneID, address); own != nil {
		return nil, fmt.Errorf("%s is reserved for this owner already; if that is the reservation you mean, import it as %s", address, own.Id)
	}
	return nil, fmt.Errorf("%s is not free in this zone: it is in use, kept for somebody else, or in no public range", address)
}

// CheckAvailable refuses an address that is neither free nor reserved for the owner.
func (c *Client) CheckAvailable(ctx context.Context, owner api.Owner, zoneID, address string) error {
	own, err := c.addressIn(ctx, Reserved, owner, zoneID, address)
	if own == nil && err == nil {
		_, err = c.FreeAddress(ctx, owner, zoneID, address)
	}
	return err
}

// ReserveAddress keeps a free address for an owner. The server reports success for one that the owner has reserved already,
// so reservations take turns, and each first sees its address free.
func (c *Client) ReserveAddress(ctx context.Context, owner api.Owner, zoneID, address string) (*api.Creation[cloudstack.PublicIpAddress], error) {
	release, err := c.API.Lock(ctx, "reservations in "+zoneID)
	if err != nil {
		return nil, err
	}
	defer release()
	for tries := 1; ; tries++ {
		creation, err := c.reserve(ctx, owner, zoneID, address)
		// Somebody else has just taken the address, and any other will do.
		if address != "" || tries == maxReservationTries || !api.IsRefusal(err, "Unable to reserve a IP") {
			return creation, err
		}
	}
}

func (c *Client) reserve(ctx context.Context, owner api.Owner, zoneID, address string) (*api.Creation[cloudstack.PublicIpAddress], error) {
	free, err := c.FreeAddress(ctx, owner, zoneID, address)
	if err != nil {
		return nil, err
	}
	req := api.Write(api.SDK.Address.ReserveIpAddress, api.SDK.Address.NewReserveIpAddressParams(free.Id)).OwnedBy(owner)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.PublicIpAddress]{
		Description: "a reservation of " + free.Ipaddress,
		Candidates:  reservedAddresses.List.InScopeOf(req).With("ipaddress", free.Ipaddress).With("zoneid", zoneID),
		OnlyNew:     true,
		Unique:      true,
	})
}

// ReleaseReservation frees a reserved address.
func (c *Client) ReleaseReservation(ctx context.Context, a *cloudstack.PublicIpAddress) error {
	req := api.Write(api.SDK.Address.ReleaseIpAddress, api.SDK.Address.NewReleaseIpAddressParams(a.Id))
	return c.API.Remove(ctx, req, reservedAddresses.Exists(c.API, a.Projectid, a.Id))
}

// SearchReservations lists reserved addresses. An address is its own name.
func (c *Client) SearchReservations(ctx context.Context, s api.Search) ([]*cloudstack.PublicIpAddress, error) {
	return api.Searcher[cloudstack.PublicIpAddress]{List: reservedAddresses.List, NameParam: "ipaddress", NameField: "ipaddress"}.Search(ctx, c.API, s)
}
