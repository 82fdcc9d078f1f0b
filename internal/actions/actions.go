// Package actions holds one-off operations that change no resource's arguments. OpenTofu has no actions.
package actions

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// All lists the actions.
var All = []func() action.Action{
	NewHostReconnect,
	NewInstanceCreateBackup,
	NewInstanceCreateSnapshot,
	NewInstanceMigrate,
	NewInstanceReboot,
	NewInstanceRebuild,
	NewInstanceRecover,
	NewInstanceRestoreBackup,
	NewInstanceRevert,
	NewInstanceStart,
	NewInstanceStop,
	NewNetworkRestart,
	NewRouterReboot,
	NewRouterUpgrade,
	NewRunCustomAction,
	NewSystemVMReboot,
	NewVolumeCreateSnapshot,
	NewVolumeMigrate,
	NewVolumeRevert,
	NewVPCRestart,
	NewVPNConnectionReset,
}

// base is embedded by every action.
type base struct {
	*kit.Provider
	name string
}

func (b *base) Metadata(_ context.Context, req action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + b.name
}

func (b *base) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	b.Provider = kit.ProviderFrom(req.ProviderData)
}

func (b *base) failed(resp *action.InvokeResponse, err error) bool {
	return errs.Add(&resp.Diagnostics, "Cannot run cloudstack_"+b.name, err)
}

// require refuses, while planning, an action whose command the caller may not send.
func (b *base) require(ctx context.Context, resp *action.ModifyPlanResponse, command string) {
	if b.Provider != nil {
		b.RequireCommand(ctx, &resp.Diagnostics, path.Empty(), command)
	}
}

func targetID(kind string) schema.StringAttribute {
	isID := []validator.String{validate.NotEmpty, validate.ID}
	return schema.StringAttribute{MarkdownDescription: "The ID of the " + kind + ".", Required: true, Validators: isID}
}

func progress(resp *action.InvokeResponse, format string, args ...any) {
	resp.SendProgress(action.InvokeProgressEvent{Message: fmt.Sprintf(format, args...)})
}
