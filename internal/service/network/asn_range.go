package network

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var (
	listASNRanges = api.Read(api.SDK.ASNumberRange.ListASNRanges, &cloudstack.ListASNRangesParams{})
	listASNumbers = api.Read(api.SDK.ASNumber.ListASNumbers, &cloudstack.ListASNumbersParams{})
)

// SearchASNRanges lists the ranges of AS numbers. The command takes no ID.
func (c *Client) SearchASNRanges(ctx context.Context, s api.Search) ([]*cloudstack.ASNRange, error) {
	return api.Searcher[cloudstack.ASNRange]{List: listASNRanges, Lacks: []string{"id"}}.Search(ctx, c.API, api.Search{ID: s.ID, ZoneID: s.ZoneID})
}

// ASNRange reads a range of AS numbers.
func (c *Client) ASNRange(ctx context.Context, id string) (*cloudstack.ASNRange, error) {
	all, err := api.List[cloudstack.ASNRange](ctx, c.API, listASNRanges)
	if at := slices.IndexFunc(all, func(r *cloudstack.ASNRange) bool { return r.Id == id }); at >= 0 {
		return all[at], nil
	}
	if err == nil {
		err = &api.NotFoundError{Kind: "ASN range", ID: id}
	}
	return nil, err
}

// CreateASNRange adds a range of AS numbers to a zone.
func (c *Client) CreateASNRange(ctx context.Context, zoneID string, first, last int64) (*api.Creation[cloudstack.ASNRange], error) {
	req := api.Write(api.SDK.ASNumberRange.CreateASNRange, api.SDK.ASNumberRange.NewCreateASNRangeParams(last, first, zoneID))
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.ASNRange]{
		Description: fmt.Sprintf("the ASN range %d-%d", first, last),
		Candidates:  listASNRanges.With("zoneid", zoneID),
		Matches:     func(r *cloudstack.ASNRange) bool { return r.Startasn == first && r.Endasn == last },
		Unique:      true,
	})
}

// DeleteASNRange deletes a range of which no number is in use.
func (c *Client) DeleteASNRange(ctx context.Context, id string) error {
	req := api.Write(api.SDK.ASNumberRange.DeleteASNRange, api.SDK.ASNumberRange.NewDeleteASNRangeParams(id))
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.ASNRange(ctx, id)
		return err
	})
}

// ASNRangeUsers describes the networks and VPCs that have a number of a range.
func (c *Client) ASNRangeUsers(ctx context.Context, id string) []string {
	return core.DescribeAll(ctx, c.Client, listASNumbers.With("asnrangeid", id).With("isallocated", "true"), func(n *cloudstack.ASNumber) string {
		if n.Vpcid != "" {
			return fmt.Sprintf("VPC %q (AS %d)", n.Vpcname, n.Asnumber)
		}
		return fmt.Sprintf("network %q (AS %d)", n.Associatednetworkname, n.Asnumber)
	})
}

// CheckASNumberFree does what the server omits. Given a number in use, it takes that from its network. Given one outside
// the zone's ranges, it makes a network without a number.
func (c *Client) CheckASNumberFree(ctx context.Context, zoneID string, number int64) error {
	// The parameter asnumber takes no number above 2^31.
	free := listASNumbers.With("zoneid", zoneID).With("isallocated", "false").With("keyword", strconv.FormatInt(number, 10))
	found, err := api.List[cloudstack.ASNumber](ctx, c.API, free)
	if err != nil || slices.ContainsFunc(found, func(n *cloudstack.ASNumber) bool { return n.Asnumber == number }) {
		return err
	}
	return fmt.Errorf("AS number %d is in use, or in none of the zone's ranges", number)
}
