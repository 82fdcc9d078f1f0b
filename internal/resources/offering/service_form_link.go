package offering

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// A service offering is linked to a disk offering, or keeps its disk settings in a private one. From 4.21 the reply has an ID for either.

// checkLink refuses a link that the server would not make, and an edit of what belongs to a linked disk offering.
func (r *formResource[M, P]) checkLink(ctx context.Context, p *kit.Planner[M]) {
	config, prior, plan := P(&p.Config).shared(), P(&p.Prior).shared(), P(&p.Plan).shared()
	if p.Creating && values.IsSet(config.DiskOfferingID) {
		if unlisted, _ := r.Client.Offerings.IsPrivateDiskOffering(ctx, config.DiskOfferingID.ValueString()); unlisted {
			p.AddError(errs.OnAttribute("disk_offering_id", fmt.Errorf("no disk offering has the ID %s. If it stands for the disk settings of another"+
				" service offering, as in generated configuration, write those in `disk_offering` instead", config.DiskOfferingID)))
		}
	}
	if tags := nested[rootDisk](plan.RootDisk).Tags; !p.Creating && values.IsSet(prior.DiskOfferingID) && values.IsSet(tags) &&
		values.HasChange(nested[rootDisk](prior.RootDisk).Tags, tags) && prior.DiskOfferingID.Equal(plan.DiskOfferingID) {
		if _, linked, err := r.find(ctx, prior); !p.AddError(err) && linked {
			p.AddError(errs.OnAttribute("disk_offering",
				errors.New("the storage tags are those of the disk offering in `disk_offering_id`: edit its `tags` instead")))
		}
	}
}

// withUnreadDisk fills in the disk settings that earlier state lacks and the plan now names, so that writing the true ones replaces nothing.
func (r *formResource[M, P]) withUnreadDisk(ctx context.Context, p *kit.Planner[M], state tfsdk.State) tfsdk.State {
	completed := p.Prior
	prior, plan := P(&completed).shared(), P(&p.Plan).shared()
	added := prior.RootDisk.IsNull() && !plan.RootDisk.IsNull() || prior.Rates.IsNull() && !plan.Rates.IsNull() || prior.IOPS.IsNull() && !plan.IOPS.IsNull()
	if p.Creating || !added || values.IsEmpty(prior.DiskOfferingID) {
		return state
	}
	o, linked, err := r.find(ctx, prior)
	if p.AddError(err) || linked {
		return state
	}
	prior.RootDisk, prior.Rates = values.Coalesce(prior.RootDisk, plan.RootDisk), values.Coalesce(prior.Rates, plan.Rates)
	prior.IOPS = values.Coalesce(prior.IOPS, plan.IOPS)
	prior.diskFromAPI(o, false)
	p.Response.Diagnostics.Append(state.Set(ctx, &completed)...)
	return state
}

// find reads the offering, and whether its disk settings are those of a disk offering that it is linked to.
func (r *formResource[M, P]) find(ctx context.Context, m *form) (o *cloudstack.ServiceOffering, linked bool, err error) {
	if o, err = r.Client.Offerings.ServiceOffering(ctx, m.ID.ValueString()); err != nil || o.Diskofferingid == "" {
		return o, false, err
	}
	private, err := r.Client.Offerings.IsPrivateDiskOffering(ctx, o.Diskofferingid)
	return o, !private, err
}
