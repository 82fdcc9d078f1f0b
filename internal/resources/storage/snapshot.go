package storage

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
)

// snapshot is what the snapshots of volumes and of machines have in common.
type snapshot struct {
	kit.Timed
	kit.Tagging
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	State   types.String `tfsdk:"state"`
	Created types.String `tfsdk:"created"`
	Project types.String `tfsdk:"project"`
}

func snapshotSchema(ctx context.Context, description string, own map[string]schema.Attribute) schema.Schema {
	maps.Copy(own, map[string]schema.Attribute{
		"id":       kit.ID(),
		"name":     kit.Immutable(kit.Chosen("The name. The server chooses one by default.", kit.NotEmpty)),
		"state":    kit.Reported("The snapshot's state on the server."),
		"created":  kit.Reported("When the snapshot was taken."),
		"project":  kit.Reported("The project, which is that of the snapshot's source."),
		"tags":     kit.Tags(),
		"tags_all": kit.TagsAll(),
	})
	return schema.Schema{MarkdownDescription: description, Attributes: own, Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)}}
}

func (m *snapshot) began(id string) {
	m.ID, m.Tagging = types.StringValue(id), kit.Untagged()
}
