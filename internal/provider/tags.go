package provider

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
)

type defaultTagsBlock struct {
	Tags types.Map `tfsdk:"tags"`
}

type ignoreTagsBlock struct {
	Keys     types.Set `tfsdk:"keys"`
	Prefixes types.Set `tfsdk:"key_prefixes"`
}

func (m model) defaultTags() types.Map {
	if m.DefaultTags.IsUnknown() {
		return types.MapUnknown(types.StringType)
	}
	if blocks := values.Blocks[defaultTagsBlock](m.DefaultTags); len(blocks) > 0 {
		return blocks[0].Tags
	}
	return types.MapNull(types.StringType)
}

// ignoredTags refuses keys that are not known, since a plan made without them would remove those tags.
func (m model) ignoredTags() (ignored core.IgnoredTags, _ error) {
	given := []attr.Value{m.IgnoreTags}
	for _, block := range values.Blocks[ignoreTagsBlock](m.IgnoreTags) {
		ignored = core.IgnoredTags{Keys: values.ToSlice(block.Keys), Prefixes: values.ToSlice(block.Prefixes)}
		given = slices.Concat([]attr.Value{block.Keys, block.Prefixes}, block.Keys.Elements(), block.Prefixes.Elements())
	}
	if slices.ContainsFunc(given, attr.Value.IsUnknown) {
		return ignored, errs.OnAttribute("ignore_tags", errors.New("`ignore_tags` must be known when planning"))
	}
	for _, key := range slices.Sorted(maps.Keys(m.defaultTags().Elements())) {
		if ignored.Has(key) {
			return ignored, errs.OnAttribute("ignore_tags", fmt.Errorf("the key %q is in both `default_tags` and `ignore_tags`", key))
		}
	}
	return ignored, nil
}
