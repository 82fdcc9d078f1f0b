package kit

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service"
)

const maxTagLength = 255

// Tagging is embedded by the model of every type that has tags.
type Tagging struct {
	Tags    types.Map `tfsdk:"tags"`
	TagsAll types.Map `tfsdk:"tags_all"`
}

// Untagged is the tags of an object just made.
func Untagged() Tagging {
	return Tagging{Tags: MapOf(nil), TagsAll: MapOf(nil)}
}

// TagValidators refuse the keys and values that the server would.
func TagValidators() []validator.Map {
	length := stringvalidator.UTF8LengthBetween(1, maxTagLength)
	return []validator.Map{mapvalidator.KeysAre(length), mapvalidator.ValueStringsAre(length)}
}

// Tags is the tags argument. Plan it with Planner.PlanTags.
func Tags() schema.MapAttribute {
	return schema.MapAttribute{
		MarkdownDescription: "The object's own tags. When omitted, tags set elsewhere are left alone; `{}` removes them.",
		ElementType:         types.StringType, Optional: true, Computed: true, Validators: TagValidators(),
	}
}

// TagsAll is the tags_all attribute.
func TagsAll() schema.MapAttribute {
	return schema.MapAttribute{
		MarkdownDescription: "All the object's tags, including the provider's `default_tags`.",
		ElementType:         types.StringType, Computed: true,
	}
}

// PlanTags merges the provider's default tags with an object's own.
func (p *Planner[M]) PlanTags(config, prior Tagging) Tagging {
	planned := Tagging{Tags: config.Tags, TagsAll: types.MapUnknown(types.StringType)}
	all := StringMap(p.DefaultTags)
	if config.Tags.IsNull() {
		// Tags from elsewhere stay, unless they contradict a default.
		own := StringMap(prior.Tags)
		maps.DeleteFunc(own, func(key, value string) bool { return all[key] != "" && all[key] != value })
		if planned.Tags = MapOf(own); len(own) == 0 && prior.Tags.IsNull() && !p.Creating {
			planned.Tags = prior.Tags
		}
		if !FullyKnown(p.DefaultTags) {
			planned.Tags = types.MapUnknown(types.StringType)
		}
	}
	if !FullyKnown(planned.Tags) || !FullyKnown(p.DefaultTags) {
		return planned
	}
	maps.Copy(all, StringMap(planned.Tags))
	planned.TagsAll = MapOf(all)
	// State from 0.6.0 lacks tags_all until its first refresh.
	if prior.TagsAll.IsNull() && !p.Creating && maps.Equal(all, StringMap(prior.Tags)) {
		planned.TagsAll = prior.TagsAll
	}
	return planned
}

// All returns the tags that the object has in state, or is to have in a plan.
func (t Tagging) All() map[string]string {
	return StringMap(Or(t.TagsAll, t.Tags))
}

// ReadTags stores the server's tags, leaving out of tags those that the defaults put there.
func (p *Provider) ReadTags(t *Tagging, reported map[string]string) {
	own, priorOwn, priorAll, defaults := maps.Clone(reported), StringMap(t.Tags), StringMap(t.TagsAll), StringMap(p.DefaultTags)
	maps.DeleteFunc(own, func(key, value string) bool {
		return priorOwn[key] == "" && (priorAll[key] != "" || defaults[key] == value)
	})
	t.Tags, t.TagsAll = MapOf(own), MapOf(reported)
}

// Retag takes an object from the tags in t to those planned, and stores in t
// what it has afterwards, also after a failure. For a new object, t is Untagged.
// kind is the server's name for the type, such as UserVm or Volume.
func (p *Provider) Retag(ctx context.Context, t *Tagging, planned Tagging, kind string, id, project types.String) error {
	object := service.Tagged{Type: kind, ID: id.ValueString(), Project: project.ValueString()}
	now, err := p.Client.SetTags(ctx, object, t.All(), planned.All())
	if err == nil {
		*t = planned
	}
	p.ReadTags(t, now)
	return On("tags", err)
}
