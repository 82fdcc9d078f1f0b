package infrastructure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

var vlanRanges = api.Finder[cloudstack.VlanIpRange]{
	Kind: "IP range", Unowned: true, List: api.Read(api.SDK.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}),
}

// VLANRange reads a range of public or guest addresses.
func (c *Client) VLANRange(ctx context.Context, id string) (*cloudstack.VlanIpRange, error) {
	return vlanRanges.Find(ctx, c.API, "", id)
}

// SearchVLANRanges lists such ranges. Without an owner to search by, it lists the dedicated ones too.
func (c *Client) SearchVLANRanges(ctx context.Context, s api.Search) ([]*cloudstack.VlanIpRange, error) {
	ranges := api.Searcher[cloudstack.VlanIpRange]{List: vlanRanges.List, Lacks: []string{"name"}}
	found, err := ranges.Search(ctx, c.API, api.Search{ID: s.ID, Name: s.Name, ZoneID: s.ZoneID})
	return slices.DeleteFunc(found, func(r *cloudstack.VlanIpRange) bool { return !ownerMatches(s, rangeOwner(r)) }), err
}

func rangeOwner(r *cloudstack.VlanIpRange) api.Owner {
	return api.Owner{ProjectID: r.Projectid, Account: r.Account, DomainID: r.Domainid}
}

// CreateVLANRange creates a range of public or guest addresses.
func (c *Client) CreateVLANRange(ctx context.Context, p *cloudstack.CreateVlanIpRangeParams) (*api.Creation[cloudstack.VlanIpRange], error) {
	start, _ := p.GetStartip()
	prefix, _ := p.GetIp6cidr()
	zoneID, _ := p.GetZoneid()
	return api.Create(ctx, c.API, api.Write(api.SDK.VLAN.CreateVlanIpRange, p), api.Recovery[cloudstack.VlanIpRange]{
		Description: "an IP range from " + cmp.Or(start, prefix),
		Candidates:  vlanRanges.List.WithOptional("zoneid", zoneID),
		Matches:     func(r *cloudstack.VlanIpRange) bool { return r.Startip == start },
		Unique:      true,
	})
}

// UpdateVLANRange changes such a range.
func (c *Client) UpdateVLANRange(ctx context.Context, p *cloudstack.UpdateVlanIpRangeParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VLAN.UpdateVlanIpRange, p))
}

// DedicatedAddresses describes what has been acquired from a range of one account or project. The
// server releases those with the range. It refuses by itself to delete any other range that is in use.
func (c *Client) DedicatedAddresses(ctx context.Context, id string) ([]string, error) {
	held, err := c.VLANRange(ctx, id)
	if err != nil || !held.Forvirtualnetwork || held.Projectid == "" && (held.Account == "" || held.Account == SystemAccount) {
		return nil, err
	}
	return c.acquiredFrom(ctx, id, func(*cloudstack.PublicIpAddress) bool { return true })
}

// acquiredFrom describes those of a range's acquired addresses that count.
func (c *Client) acquiredFrom(ctx context.Context, id string, counts func(*cloudstack.PublicIpAddress) bool) ([]string, error) {
	inRange := catalog.Addresses.List.With("vlanid", id)
	described, err := core.Everywhere[cloudstack.PublicIpAddress]{List: inRange, Display: "fordisplay", Describe: func(a *cloudstack.PublicIpAddress) string {
		if !counts(a) {
			return ""
		}
		return fmt.Sprintf("%s (%s)", a.Ipaddress, a.Id)
	}}.DescribeAll(ctx, c.Client)
	return slices.DeleteFunc(described, func(text string) bool { return text == "" }), err
}

// SystemAccount owns the ranges that are dedicated to nobody.
const SystemAccount = "system"

// DeleteVLANRange deletes such a range, if none of its addresses is in use.
func (c *Client) DeleteVLANRange(ctx context.Context, id string) error {
	acquired, err := c.DedicatedAddresses(ctx, id)
	if err != nil {
		return err
	}
	if len(acquired) > 0 {
		return fmt.Errorf("the range's owner holds %s, which the server would release; have them released first", core.Enumerate(acquired))
	}
	return vlanRanges.Remove(ctx, c.API, "", id, api.Write(api.SDK.VLAN.DeleteVlanIpRange, api.SDK.VLAN.NewDeleteVlanIpRangeParams(id)))
}

// StorageRange is a pod's addresses for storage traffic.
type StorageRange = cloudstack.StorageNetworkIpRange

var storageRanges = api.Finder[StorageRange]{
	Kind: "storage IP range", Unowned: true, List: api.Read(api.SDK.Network.ListStorageNetworkIpRange, &cloudstack.ListStorageNetworkIpRangeParams{}),
}

func storageRangeID(r *StorageRange) string { return r.Id }

// StorageRange reads a storage range.
func (c *Client) StorageRange(ctx context.Context, id string) (*StorageRange, error) {
	return core.FindSettled(ctx, c.Client, storageRanges, "", id, storageRangeID)
}

// SearchStorageRanges lists storage ranges.
func (c *Client) SearchStorageRanges(ctx context.Context, s api.Search) ([]*StorageRange, error) {
	return api.Searcher[StorageRange]{List: storageRanges.List, Lacks: []string{"name", "zoneid"}}.Search(ctx, c.API, s)
}

// CreateStorageRange creates a storage range.
func (c *Client) CreateStorageRange(ctx context.Context, p *cloudstack.CreateStorageNetworkIpRangeParams) (*api.Creation[StorageRange], error) {
	start, _ := p.GetStartip()
	podID, _ := p.GetPodid()
	return api.Create(ctx, c.API, api.Write(api.SDK.Network.CreateStorageNetworkIpRange, p), api.Recovery[StorageRange]{
		Description: "a storage IP range from " + start,
		Candidates:  storageRanges.List.With("podid", podID),
		Matches:     func(r *StorageRange) bool { return r.Startip == start },
		Unique:      true,
		IDInResult:  storageRangeID,
	})
}

// UpdateStorageRange changes a storage range's netmask or VLAN.
func (c *Client) UpdateStorageRange(ctx context.Context, p *cloudstack.UpdateStorageNetworkIpRangeParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Network.UpdateStorageNetworkIpRange, p))
}

// DeleteStorageRange deletes a storage range, if none of its addresses is in use.
func (c *Client) DeleteStorageRange(ctx context.Context, id string) error {
	req := api.Write(api.SDK.Network.DeleteStorageNetworkIpRange, api.SDK.Network.NewDeleteStorageNetworkIpRangeParams(id))
	return storageRanges.Remove(ctx, c.API, "", id, req)
}
