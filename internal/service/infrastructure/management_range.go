package infrastructure

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ManagementRange is one of a pod's ranges of management addresses. The server gives it no ID.
type ManagementRange struct {
	AddressRange
	PodID, ZoneID string
	// VLAN is 0 for an untagged range.
	VLAN         int
	ForSystemVMs bool
}

// Key stands for its ID.
func (r *ManagementRange) Key() string { return r.PodID + ":" + r.Start }

// ParseManagementRange returns the pod and the first address that a key names.
func ParseManagementRange(key string) (*ManagementRange, error) {
	podID, start, _ := strings.Cut(strings.ToLower(key), ":")
	if first, _ := netip.ParseAddr(start); !api.IsID(podID) || !first.Is4() {
		return nil, fmt.Errorf("%q is not a pod's ID, a colon and the range's first address", key)
	}
	return &ManagementRange{AddressRange: AddressRange{Start: start}, PodID: podID}, nil
}

// ManagementRanges returns all of a pod's ranges, also the one that it was made with.
func ManagementRanges(p *cloudstack.Pod) (ranges []*ManagementRange) {
	for _, r := range p.Ipranges {
		// The text of an untagged range is no number.
		vlan, _ := strconv.Atoi(strings.TrimPrefix(r.Vlanid, "vlan://"))
		ranges = append(ranges, &ManagementRange{AddressRange{r.Startip, r.Endip}, p.Id, p.Zoneid, vlan, r.Forsystemvms == "1"})
	}
	return ranges
}

// podRangesLock is needed because the server keeps a pod's ranges in one text, which it reads before it takes its own lock.
func podRangesLock(podID string) string { return "ranges of " + podID }

const managementRangeKind = "management IP range"

func (c *Client) keyedRange(wanted *ManagementRange) keyed[ManagementRange] {
	return keyed[ManagementRange]{wanted.Key(), "a management IP range from " + wanted.Start, wanted.PodID, func(ctx context.Context) (*ManagementRange, error) {
		pod, err := c.Pod(ctx, wanted.PodID)
		if err != nil {
			return nil, err
		}
		for _, held := range ManagementRanges(pod) {
			if held.Start == wanted.Start {
				return held, nil
			}
		}
		return nil, &api.NotFoundError{Kind: managementRangeKind, ID: wanted.Key()}
	}}
}

// ManagementRange reads the range that has another's pod and first address. id is its key, or provisional.
func (c *Client) ManagementRange(ctx context.Context, like *ManagementRange, id string) (*ManagementRange, error) {
	return c.keyedRange(like).find(ctx, c, managementRangeKind, id)
}

// SearchManagementRanges lists the ranges of all pods.
func (c *Client) SearchManagementRanges(ctx context.Context, s api.Search) (all []*ManagementRange, _ error) {
	found, err := c.SearchPods(ctx, api.Search{ZoneID: s.ZoneID})
	for _, pod := range found {
		all = append(all, ManagementRanges(pod)...)
	}
	return all, err
}

// CreateManagementRange adds a range to a pod, whose gateway and netmask the server wants repeated.
func (c *Client) CreateManagementRange(ctx context.Context, pod *cloudstack.Pod, r *ManagementRange) (*api.Creation[ManagementRange], error) {
	p := api.SDK.Pod.NewCreateManagementNetworkIpRangeParams(pod.Gateway, pod.Netmask, pod.Id, r.Start)
	p.SetEndip(r.End)
	p.SetForsystemvms(r.ForSystemVMs)
	if r.VLAN != 0 {
		p.SetVlan(strconv.Itoa(r.VLAN))
	}
	return c.keyedRange(r).create(ctx, c, podRangesLock(pod.Id), func() error { return nil }, api.Write(api.SDK.Pod.CreateManagementNetworkIpRange, p))
}

// DeleteManagementRange deletes a range, if none of its addresses is in use.
func (c *Client) DeleteManagementRange(ctx context.Context, r *ManagementRange) error {
	vlan := "vlan://untagged"
	if r.VLAN != 0 {
		vlan = "vlan://" + strconv.Itoa(r.VLAN)
	}
	req := api.Write(api.SDK.Pod.DeleteManagementNetworkIpRange, api.SDK.Pod.NewDeleteManagementNetworkIpRangeParams(r.End, r.PodID, r.Start, vlan))
	return c.API.InTurn(ctx, podRangesLock(r.PodID), func(ctx context.Context) error {
		return c.API.Remove(ctx, req, func(ctx context.Context) error {
			_, err := c.keyedRange(r).read(ctx)
			return err
		})
	})
}
