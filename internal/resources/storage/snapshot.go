package storage

import (
	"fmt"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
)

// snapshot is what the snapshots of volumes and of instances have in common.
type snapshot struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	traits.TagsModel
	Name    types.String `tfsdk:"name"`
	Quiesce types.Bool   `tfsdk:"quiesce"`
	State   types.String `tfsdk:"state"`
	Created types.String `tfsdk:"created"`
}

// snapshotTimeouts allow for copying a large disk. A deletion first waits for a snapshot that is still being taken.
var snapshotTimeouts = traits.Timeouts{Create: time.Hour, Delete: time.Hour}

func snapshotSchema(description string, own map[string]schema.Attribute) schema.Schema {
	maps.Copy(own, map[string]schema.Attribute{
		"name":    attrs.OptionalComputed("Name of the snapshot. The server chooses one by default."),
		"state":   attrs.Computed("The snapshot's state on the server."),
		"created": attrs.Computed("When the snapshot was taken."),
		"project": attrs.Computed("The project. It is always that of the volume or instance that the snapshot is of."),
	})
	return schema.Schema{MarkdownDescription: description, Attributes: own}
}

func warnOfReplacedSnapshot[M any](p *planning.Planner[M], prior *snapshot) {
	if p.Replacing() {
		p.Warn("Snapshot "+prior.Name.String()+" will be erased", fmt.Sprintf("Its replacement will hold today's data, not that of %s."+
			" To keep it, remove it from state first.", prior.Created.ValueString()))
	}
}
