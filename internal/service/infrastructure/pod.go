package infrastructure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var pods = api.Finder[cloudstack.Pod]{Kind: "pod", Unowned: true, List: api.Read(api.SDK.Pod.ListPods, &cloudstack.ListPodsParams{})}

// Pod reads a pod.
func (c *Client) Pod(ctx context.Context, id string) (*cloudstack.Pod, error) {
	return pods.Find(ctx, c.API, "", id)
}

// SearchPods lists pods.
func (c *Client) SearchPods(ctx context.Context, s api.Search) ([]*cloudstack.Pod, error) {
	return api.Searcher[cloudstack.Pod]{List: pods.List}.Search(ctx, c.API, s)
}

// CreatePod creates a pod.
func (c *Client) CreatePod(ctx context.Context, p *cloudstack.CreatePodParams) (*api.Creation[cloudstack.Pod], error) {
	return core.CreateNamedInZone(ctx, c.Client, pods, api.Write(api.SDK.Pod.CreatePod, p), true)
}

// UpdatePod changes a pod, but not its range.
func (c *Client) UpdatePod(ctx context.Context, p *cloudstack.UpdatePodParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Pod.UpdatePod, p))
}

// AddressRange is the first and the last of some addresses.
type AddressRange struct{ Start, End string }

// PodRanges returns a pod's ranges of management addresses.
func PodRanges(p *cloudstack.Pod) (ranges []AddressRange) {
	for i := range min(len(p.Startip), len(p.Endip)) {
		ranges = append(ranges, AddressRange{p.Startip[i], p.Endip[i]})
	}
	return ranges
}

// MovePodRange gives one of a pod's ranges other bounds, unless the pod has such a range already.
func (c *Client) MovePodRange(ctx context.Context, id string, from, to AddressRange) error {
	return c.API.InTurn(ctx, podRangesLock(id), func(ctx context.Context) error {
		pod, err := c.Pod(ctx, id)
		if err != nil || slices.Contains(PodRanges(pod), to) {
			return err
		}
		if err := checkMove(PodRanges(pod), from, to); err != nil {
			return err
		}
		p := api.SDK.Pod.NewUpdatePodManagementNetworkIpRangeParams(from.End, from.Start, id)
		p.SetNewstartip(to.Start)
		p.SetNewendip(to.End)
		_, err = c.API.Change(ctx, api.Write(api.SDK.Pod.UpdatePodManagementNetworkIpRange, p), func(ctx context.Context) (bool, error) {
			pod, err := c.Pod(ctx, id)
			return err == nil && slices.Contains(PodRanges(pod), to), err
		})
		return err
	})
}

// checkMove refuses a move that the server would get wrong. It replaces text in its list of all the pod's
// ranges, so that an old end of 10.0.0.20 also matches the start of 10.0.0.200.
func checkMove(ranges []AddressRange, from, to AddressRange) error {
	for _, held := range ranges {
		wanted := held
		if held == from {
			wanted = to
		}
		result := strings.ReplaceAll(strings.ReplaceAll(held.Start+"-"+held.End+"-", from.Start+"-", to.Start+"-"), from.End, to.End)
		if result != wanted.Start+"-"+wanted.End+"-" {
			return fmt.Errorf("the server would record the range %s-%s as %s, because it edits a pod's ranges as text."+
				" Keep the bounds, and add a cloudstack_management_ip_range for more addresses", wanted.Start, wanted.End, strings.TrimSuffix(result, "-"))
		}
	}
	return nil
}

// DeletePod deletes a pod that has no clusters.
func (c *Client) DeletePod(ctx context.Context, id string) error {
	return pods.Remove(ctx, c.API, "", id, api.Write(api.SDK.Pod.DeletePod, api.SDK.Pod.NewDeletePodParams(id)))
}
