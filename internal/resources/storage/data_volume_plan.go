package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// sizeKey holds, in private state, the size last applied, which tells an edit of `size` from growth elsewhere.
const sizeKey private.Key[int64] = "size"

// recordSize stores the size that is configured, or else the one that is held.
func recordSize(ctx context.Context, o *kit.Operation, heldGiB int64) {
	configured := kit.Argument[types.Int64](ctx, o.Config, o.Diagnostics, "size")
	sizeKey.Set(ctx, o.Private, cmp.Or(configured.ValueInt64(), heldGiB), o.Diagnostics)
}

// recordEarlierSize goes before a refresh. State that is older than sizeKey holds the size last applied.
func (m *dataVolume) recordEarlierSize(ctx context.Context, o *kit.Operation) {
	if values.IsKnown(m.Size) && sizeKey.Get(ctx, o.Private, o.Diagnostics) == 0 {
		sizeKey.Set(ctx, o.Private, m.Size.ValueInt64(), o.Diagnostics)
	}
}

// planDataVolume goes after the type's own replacements have been planned.
func planDataVolume[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan *dataVolume, newOffering bool) {
	if newOffering && config.Size.IsNull() {
		plan.Size = types.Int64Unknown()
	}
	if old := p.Predecessor(ctx, prior.ID, prior.Project); old != nil {
		refuseProtected(ctx, p, *old)
	}
	if p.Replacing() {
		warnOfErasure(ctx, p, prior)
	} else if values.IsKnown(plan.Size) && plan.Size.ValueInt64() < prior.Size.ValueInt64() {
		planSmallerSize(ctx, p, prior, plan)
	}
	if newOffering || !plan.Size.Equal(prior.Size) {
		plan.expectOtherStorage(config)
	}
}

// expectOtherStorage is for an edit that may give the volume storage, or move it to another pool.
func (m *dataVolume) expectOtherStorage(config *dataVolume) {
	m.State, m.Path, m.EncryptFormat = types.StringUnknown(), types.StringUnknown(), types.StringUnknown()
	if config.StorageID.IsNull() {
		m.StorageID = types.StringUnknown()
	}
}

// refuseFixedIOPS is needed because the server ignores the IOPS of a new volume whose offering fixes them.
func refuseFixedIOPS[M any](ctx context.Context, p *planning.Planner[M], offeringID string) {
	if offeringID == "" {
		return
	}
	if offering, err := p.Client.Offerings.CachedDiskOffering(ctx, offeringID); err == nil && !offering.Iscustomizediops {
		p.AddError(errs.OnAttribute("max_iops", fmt.Errorf("the disk offering %q has no custom IOPS; omit `min_iops` and `max_iops`", offering.Name)))
	}
}

// planPool checks a pool that is named for a volume which has none. zone is the name or ID of the volume's zone.
func planPool[M any](ctx context.Context, p *planning.Planner[M], prior, plan *dataVolume, zone types.String) {
	if !values.IsSet(plan.StorageID) || values.IsSet(prior.StorageID) || p.Replacing() {
		return
	}
	var problem error
	switch pool, err := p.Client.Infrastructure.Pool(ctx, plan.StorageID.ValueString()); {
	case p.Client.BelowRootAdmin(ctx):
		problem = errors.New("only a root administrator may choose the pool, and the server would ignore `storage_id`")
	case !p.Creating:
		problem = errors.New("CloudStack takes `storage_id` only for a new volume. Omit it, or taint the volume to have it made anew")
	case api.IsNotFound(err):
		problem = err
	case err == nil && values.IsSet(zone) && !p.Means(zone.ValueString(), api.Named{ID: pool.Zoneid, Name: pool.Zonename}):
		problem = fmt.Errorf("the pool %q is in the zone %q, and not in the volume's", pool.Name, pool.Zonename)
	}
	p.AddError(errs.OnAttribute("storage_id", problem))
}

// warnOfLiveResize is no error, since this very plan may stop the instance.
func warnOfLiveResize[M any](ctx context.Context, p *planning.Planner[M], prior, plan *dataVolume) {
	if p.Creating || p.Replacing() || plan.Size.Equal(prior.Size) {
		return
	}
	v, err := p.Client.Storage.Volume(ctx, prior.Project.ValueString(), prior.ID.ValueString())
	if err != nil || v.Vmstate != instance.StateRunning {
		return
	}
	if vm, err := p.Client.Instances.Instance(ctx, v.Projectid, v.Virtualmachineid); err == nil && vm.Hypervisor == catalog.XenServer {
		summary := fmt.Sprintf("XenServer does not resize volume %q while its instance runs", v.Name)
		p.Diagnostics.AddAttributeWarning(path.Root("size"), summary, howToResize(v)+".")
	}
}

// planSmallerSize shrinks only for an edit that asks for it: a lower size, or another one together with shrink_ok.
func planSmallerSize[M any](ctx context.Context, p *planning.Planner[M], prior, plan *dataVolume) {
	held, wanted := prior.Size.ValueInt64(), plan.Size.ValueInt64()
	applied := cmp.Or(sizeKey.Get(ctx, p.Private, p.Diagnostics), held)
	switch {
	case wanted == applied || wanted > applied && (prior.ShrinkOK.ValueBool() || !plan.ShrinkOK.ValueBool()):
		plan.Size = prior.Size
		p.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The volume %s is larger than configured", prior.Name),
			fmt.Sprintf("It has been grown to %d GiB elsewhere, and stays so. Set `size` to that."+
				" To shrink it, edit `size` and turn `shrink_ok` on in one apply.", held))
	case plan.ShrinkOK.IsUnknown() || plan.ShrinkOK.ValueBool():
		p.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The volume %s will be cut to %d GiB", prior.Name, wanted),
			fmt.Sprintf("It has %d GiB, and the data beyond the new size is erased.", held))
	default:
		p.AddError(errs.OnAttribute("size", storage.ShrinkError(held, wanted)))
	}
}

func warnOfErasure[M any](ctx context.Context, p *planning.Planner[M], prior *dataVolume) {
	detail := fmt.Sprintf("Its replacement does not get its data. To keep the data of %s, take a snapshot or remove it from state first.", prior.ID.ValueString())
	if v, err := p.Client.Storage.Volume(ctx, prior.Project.ValueString(), prior.ID.ValueString()); err == nil && v.Virtualmachineid != "" {
		detail += fmt.Sprintf(" It is attached to instance %q.", instanceOf(v))
	}
	p.Warn("Volume "+prior.Name.String()+" will be erased", detail)
}

func refuseProtected[M any](ctx context.Context, p *planning.Planner[M], old planning.Predecessor) {
	if v, err := p.Client.Storage.Volume(ctx, old.Project, old.ID); err == nil && v.Deleteprotection {
		p.AddError(planning.ProtectedError(fmt.Sprintf("volume %q", v.Name)))
	}
}

// planDestruction asks the server only about a volume that state calls protected.
func planDestruction[M any](ctx context.Context, p *planning.Planner[M], prior *dataVolume) {
	if prior.DeleteProtection.ValueBool() {
		refuseProtected(ctx, p, planning.Predecessor{ID: prior.ID.ValueString(), Project: prior.Project.ValueString()})
	}
}

// refuseSizeRemoval is for a volume that has outgrown its offering's size, which a new one would have.
func refuseSizeRemoval[M any](ctx context.Context, p *planning.Planner[M], prior *dataVolume) {
	if !p.Removed("size") {
		return
	}
	v, err := planning.Current[cloudstack.Volume](p)()
	if err != nil {
		return
	}
	offering, err := p.Client.Offerings.CachedDiskOffering(ctx, v.Diskofferingid)
	p.RefuseRemovalIf(err == nil && !offering.Iscustomized && offering.Disksize < prior.Size.ValueInt64(), "size")
}
