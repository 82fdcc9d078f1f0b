package rules

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// rulesPerJob keeps a request within what a server takes by GET.
const rulesPerJob = 50

// Retag takes the keys of remove from each rule, and gives it the tags of set. kind needs no ID.
// Rules that need the same change share a job.
func (c *Client) Retag(ctx context.Context, kind core.Tagged, rules []rulelist.Rule, remove, set map[string]string) error {
	ids, held := map[string][]string{}, map[string]map[string]string{}
	for _, rule := range rules {
		have := maps.Clone(rule.Tags)
		maps.DeleteFunc(have, func(key, _ string) bool { return remove[key] == "" && set[key] == "" })
		// A map is printed in the order of its keys.
		alike := fmt.Sprintf("%q", have)
		ids[alike], held[alike] = append(ids[alike], rule.ID), have
	}
	for _, alike := range slices.Sorted(maps.Keys(ids)) {
		for batch := range slices.Chunk(ids[alike], rulesPerJob) {
			kind.ID, kind.Alike = batch[0], batch[1:]
			if _, err := c.SetTags(ctx, kind, held[alike], set); err != nil {
				return err
			}
		}
	}
	return nil
}
