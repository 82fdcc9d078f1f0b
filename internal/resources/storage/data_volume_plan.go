package storage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// sizeKey holds, in private state, the size last applied, which tells an edit of `size` from growth elsewhere.
const sizeKey = "size"

// recordSize stores the size that is configured, or else the volume's.
func recordSize(ctx context.Context, config tfsdk.Config, state tfsdk.State, private kit.PrivateState, diags *diag.Diagnostics) {
	var configured, held types.Int64
	if !diags.HasError() && !errs.Append(diags, config.GetAttribute(ctx, path.Root("size"), &configured), state.GetAttribute(ctx, path.Root("size"), &held)) {
		kit.SetPrivate(ctx, private, sizeKey, values.Coalesce(configured, held).ValueInt64Pointer(), diags)
	}
}

// recordEarlierSize goes before a refresh. State that is older than sizeKey holds the size last applied.
func recordEarlierSize(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if kit.GetPrivate[int64](ctx, resp.Private, sizeKey, &resp.Diagnostics) == nil {
		recordSize(ctx, tfsdk.Config(req.State), req.State, resp.Private, &resp.Diagnostics)
	}
}

// planDataVolume goes after the project and the type's own replacements have been planned.
func planDataVolume[M any](ctx context.Context, p *kit.Planner[M], config, prior, plan *dataVolume, newOffering bool) {
	if newOffering && config.Size.IsNull() {
		plan.Size = types.Int64Unknown()
	}
	if old := p.Predecessor(ctx, p.Response.Private, prior.ID, prior.Project); old != nil {
		refuseProtected(ctx, p, *old)
	}
	if p.Replacing() {
		p.WarnIfUnresolved(ctx, "project", plan.Project, p.Client.ProjectID)
		warnOfErasure(ctx, p, prior)
	} else if values.IsKnown(plan.Size) && plan.Size.ValueInt64() < prior.Size.ValueInt64() {
		planSmallerSize(ctx, p, prior, plan)
	}
	if plan.DeleteProtection.ValueBool() && !prior.DeleteProtection.ValueBool() {
		p.RequireVersion(ctx, &p.Response.Diagnostics, path.Root("delete_protection"), "4.20")
	}
	plan.TagsModel = p.PlanTags(config.TagsModel, prior.TagsModel)
}

// warnOfLiveResize is no error, since this very plan may stop the instance.
func warnOfLiveResize[M any](ctx context.Context, p *kit.Planner[M], prior, plan *dataVolume) {
	if p.Creating || p.Replacing() || plan.Size.Equal(prior.Size) {
		return
	}
	v, err := p.Client.Storage.Volume(ctx, prior.Project.ValueString(), prior.ID.ValueString())
	if err != nil || v.Vmstate != instance.StateRunning {
		return
	}
	if vm, err := p.Client.Instances.Instance(ctx, v.Projectid, v.Virtualmachineid); err == nil && vm.Hypervisor == catalog.XenServer {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("XenServer does not resize volume %q while its instance runs", v.Name), howToResize(v)+".")
	}
}

// planSmallerSize shrinks only for an edit that asks for it: a lower size, or another one together with shrink_ok.
func planSmallerSize[M any](ctx context.Context, p *kit.Planner[M], prior, plan *dataVolume) {
	held, wanted := prior.Size.ValueInt64(), plan.Size.ValueInt64()
	applied := *cmp.Or(kit.GetPrivate[int64](ctx, p.Response.Private, sizeKey, &p.Response.Diagnostics), &held)
	switch {
	case wanted == applied || wanted > applied && (prior.ShrinkOK.ValueBool() || !plan.ShrinkOK.ValueBool()):
		plan.Size = prior.Size
		p.Response.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The volume %s is larger than configured", prior.Name),
			fmt.Sprintf("It has been grown to %d GiB elsewhere, and stays so. Set `size` to that. To shrink it, edit `size` and turn `shrink_ok` on in one apply.", held))
	case plan.ShrinkOK.IsUnknown() || plan.ShrinkOK.ValueBool():
		p.Response.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The volume %s will be cut to %d GiB", prior.Name, wanted),
			fmt.Sprintf("It has %d GiB, and the data beyond the new size is erased.", held))
	default:
		p.AddError(errs.OnAttribute("size", storage.ShrinkError(held, wanted)))
	}
}

func warnOfErasure[M any](ctx context.Context, p *kit.Planner[M], prior *dataVolume) {
	detail := fmt.Sprintf("Its replacement does not get its data. To keep the data of %s, take a snapshot or remove it from state first.", prior.ID.ValueString())
	if v, err := p.Client.Storage.Volume(ctx, prior.Project.ValueString(), prior.ID.ValueString()); err == nil && v.Virtualmachineid != "" {
		detail += fmt.Sprintf(" It is attached to instance %q.", instanceOf(v))
	}
	p.Warn("Volume "+prior.Name.String()+" will be erased", detail)
}

func refuseProtected[M any](ctx context.Context, p *kit.Planner[M], old kit.Predecessor) {
	if v, err := p.Client.Storage.Volume(ctx, old.Project, old.ID); err == nil && v.Deleteprotection {
		p.AddError(kit.ProtectedError(fmt.Sprintf("volume %q", v.Name)))
	}
}

// planDestruction asks the server only about a volume that state calls protected.
func planDestruction[M any](ctx context.Context, p *kit.Planner[M], prior *dataVolume) {
	if prior.DeleteProtection.ValueBool() {
		refuseProtected(ctx, p, kit.Predecessor{ID: prior.ID.ValueString(), Project: prior.Project.ValueString()})
	}
}
