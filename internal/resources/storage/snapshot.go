package storage

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// snapshot is what the snapshots of volumes and of instances have in common.
type snapshot struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	State   types.String `tfsdk:"state"`
	Created types.String `tfsdk:"created"`
	Project types.String `tfsdk:"project"`
}

func snapshotSchema(ctx context.Context, description string, own map[string]schema.Attribute) schema.Schema {
	maps.Copy(own, map[string]schema.Attribute{
		"id":       attrs.ID(),
		"name":     attrs.RequiresReplace(attrs.OptionalComputed("The name. The server chooses one by default.", validate.NotEmpty)),
		"state":    attrs.Computed("The snapshot's state on the server."),
		"created":  attrs.Computed("When the snapshot was taken."),
		"project":  attrs.Computed("The project, which is that of the snapshot's source."),
		"tags":     attrs.Tags(),
		"tags_all": attrs.TagsAll(),
	})
	return schema.Schema{MarkdownDescription: description, Attributes: own, Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)}}
}

func (m *snapshot) began(id string) {
	m.ID, m.TagsModel = types.StringValue(id), kit.NoTags()
}

func warnOfReplacedSnapshot[M any](p *kit.Planner[M], prior *snapshot) {
	if p.Replacing() {
		p.Warn("Snapshot "+prior.Name.String()+" will be erased", fmt.Sprintf("Its replacement holds the data of now, not of %s."+
			" To keep it, remove it from state first.", prior.Created.ValueString()))
	}
}
