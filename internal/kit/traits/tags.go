package traits

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
)

// TagsModel is embedded by the model of every type that has tags.
type TagsModel struct {
	Tags    types.Map `tfsdk:"tags"`
	TagsAll types.Map `tfsdk:"tags_all"`
}

// NoTags is the tags of an object just made.
func NoTags() TagsModel {
	return TagsModel{Tags: values.StringMap(nil), TagsAll: values.StringMap(nil)}
}

// PlanTags merges the provider's default tags with an object's own.
func PlanTags[M any](p *planning.Planner[M], config, prior TagsModel) TagsModel {
	if p.Removed("tags") {
		config.Tags = values.StringMap(nil)
	}
	planned := TagsModel{Tags: config.Tags, TagsAll: types.MapUnknown(types.StringType)}
	all := values.ToMap(p.DefaultTags)
	for _, key := range slices.Sorted(maps.Keys(values.ToMap(config.Tags))) {
		if p.Client.IgnoredTags.Has(key) {
			p.AddError(errs.OnAttribute("tags", fmt.Errorf("the provider's `ignore_tags` covers the key %q, so a resource cannot manage it", key)))
		}
	}
	if config.Tags.IsNull() {
		// Tags from elsewhere stay, unless they contradict a default.
		own := values.ToMap(prior.Tags)
		maps.DeleteFunc(own, func(key, value string) bool { return all[key] != "" && all[key] != value })
		if planned.Tags = values.StringMap(own); len(own) == 0 && prior.Tags.IsNull() && !p.Creating {
			planned.Tags = prior.Tags
		}
		if !values.IsFullyKnown(p.DefaultTags) {
			planned.Tags = types.MapUnknown(types.StringType)
		}
	}
	if !values.IsFullyKnown(planned.Tags) || !values.IsFullyKnown(p.DefaultTags) {
		return planned
	}
	maps.Copy(all, values.ToMap(planned.Tags))
	planned.TagsAll = values.StringMap(all)
	// State from 0.6.0 lacks tags_all until its first refresh.
	if prior.TagsAll.IsNull() && !p.Creating && maps.Equal(all, values.ToMap(prior.Tags)) {
		planned.TagsAll = prior.TagsAll
	}
	return planned
}

// All returns the tags that the object has in state, or is to have in a plan.
func (t TagsModel) All() map[string]string {
	return values.ToMap(values.Coalesce(t.TagsAll, t.Tags))
}

// ReadTags stores the server's tags, leaving out of tags those that the defaults put there.
func ReadTags(p *kit.Provider, t *TagsModel, reported map[string]string) {
	reported = p.Client.IgnoredTags.Without(reported)
	own, priorOwn, priorAll, defaults := maps.Clone(reported), values.ToMap(t.Tags), values.ToMap(t.TagsAll), values.ToMap(p.DefaultTags)
	maps.DeleteFunc(own, func(key, value string) bool {
		return priorOwn[key] == "" && (priorAll[key] != "" || defaults[key] == value)
	})
	t.Tags, t.TagsAll = values.StringMap(own), values.StringMap(reported)
}

// UpdateTags takes an object from the tags in t to those planned, and stores in t
// what it has afterwards, also after a failure. For a new object, t is NoTags.
// kind is the server's name for the type, such as UserVm or Volume.
func UpdateTags(ctx context.Context, p *kit.Provider, t *TagsModel, planned TagsModel, kind string, id, project types.String) error {
	object := core.Tagged{Type: kind, ID: id.ValueString(), Project: project.ValueString()}
	now, err := p.Client.SetTags(ctx, object, t.All(), planned.All())
	if err == nil {
		*t = planned
	}
	ReadTags(p, t, now)
	return errs.OnAttribute("tags", err)
}

// TagArguments returns the fields.
func (t *TagsModel) TagArguments() *TagsModel { return t }

// Tagged is a model that embeds TagsModel.
type Tagged interface{ TagArguments() *TagsModel }

// Tagging says how one kind of object is tagged.
type Tagging[T any] struct {
	// Kind is the server's name for the type, such as UserVm or Volume.
	Kind string
	Of   func(*T) []cloudstack.Tags
}
