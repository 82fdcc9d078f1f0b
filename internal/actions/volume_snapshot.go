package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type volumeSnapshot struct{ base }

var (
	_ action.ActionWithConfigure  = (*volumeSnapshot)(nil)
	_ action.ActionWithModifyPlan = (*volumeSnapshot)(nil)
)

// NewVolumeCreateSnapshot returns the cloudstack_volume_create_snapshot action.
func NewVolumeCreateSnapshot() action.Action {
	return &volumeSnapshot{base{name: "volume_create_snapshot"}}
}

func (a *volumeSnapshot) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Takes a snapshot of a volume, and waits until it is backed up. The snapshot is in no state," +
			" so `destroy` leaves it; `cloudstack_volume_snapshot` manages one.",
		Attributes: map[string]schema.Attribute{
			"volume_id": targetID("volume"),
			"name":      schema.StringAttribute{MarkdownDescription: "The snapshot's name. The server chooses one by default.", Optional: true},
		},
	}
}

func (a *volumeSnapshot) ModifyPlan(ctx context.Context, _ action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.require(ctx, resp, "createSnapshot")
}

func (a *volumeSnapshot) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config struct {
		VolumeID types.String `tfsdk:"volume_id"`
		Name     types.String `tfsdk:"name"`
	}
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	volume, err := a.Client.Storage.Volume(ctx, a.DefaultProject.ValueString(), config.VolumeID.ValueString())
	if a.failed(resp, errs.OnAttribute("volume_id", err)) {
		return
	}
	snapshot, err := a.Client.Storage.SnapshotVolume(ctx, volume, config.Name.ValueString(), func(id string) {
		progress(resp, "Taking snapshot %s of volume %s", id, volume.Name)
	})
	if !a.failed(resp, err) {
		progress(resp, "Snapshot %s is %s", snapshot.Name, snapshot.State)
	}
}
