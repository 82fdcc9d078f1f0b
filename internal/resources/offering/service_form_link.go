package offering

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
)

// A service offering is linked to a disk offering, or keeps its disk settings in a private one. From 4.21 the reply has an ID for either.

// checkLink refuses a link that the server would not make, and an edit of what belongs to a linked disk offering.
func checkLink[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan *form) {
	if p.Creating && values.IsSet(config.DiskOfferingID) {
		if unlisted, _ := p.Client.Offerings.IsPrivateDiskOffering(ctx, config.DiskOfferingID.ValueString()); unlisted {
			p.AddError(errs.OnAttribute("disk_offering_id", fmt.Errorf("no disk offering has the ID %s. If it stands for the disk settings of another"+
				" service offering, as in generated configuration, write those in `disk_offering` instead", config.DiskOfferingID)))
		}
	}
	if tags := nested[rootDisk](plan.RootDisk).Tags; !p.Creating && values.IsSet(prior.DiskOfferingID) && values.IsSet(tags) &&
		values.HasChange(nested[rootDisk](prior.RootDisk).Tags, tags) && prior.DiskOfferingID.Equal(plan.DiskOfferingID) {
		if _, linked, err := prior.find(ctx, p.Operation); !p.AddError(err) && linked {
			p.AddError(errs.OnAttribute("disk_offering",
				errors.New("the storage tags are those of the disk offering in `disk_offering_id`: edit its `tags` instead")))
		}
	}
}

// checkLinkedSettings refuses a new offering whose link would make the server drop its IOPS rates, or refuse its storage policy.
func checkLinkedSettings[M any](ctx context.Context, p *planning.Planner[M], config *form) {
	if !p.Creating || values.IsEmpty(config.DiskOfferingID) {
		return
	}
	for i, rate := range rates(config.iopsRates).all() {
		if name := inIOPS.arguments()[i]; rate.ValueInt64() > 0 {
			p.AddError(errs.OnAttribute(name, fmt.Errorf("the server ignores `%s` beside `disk_offering_id`: set it on that disk offering", name)))
		}
	}
	if values.IsSet(config.StoragePolicyID) && values.IsSet(config.DiskOfferingID) {
		if disk, _ := p.Client.Offerings.DiskOffering(ctx, config.DiskOfferingID.ValueString()); disk != nil && disk.Vspherestoragepolicy != "" {
			p.AddError(errs.OnAttribute("storage_policy_id", errors.New("the disk offering in `disk_offering_id` has a storage policy already")))
		}
	}
}

// learnUnreadDisk fills in the disk settings that earlier state lacks and the plan now names, so that writing the true ones replaces nothing.
func learnUnreadDisk[M any, P sized[M]](ctx context.Context, p *planning.Planner[M]) {
	completed := p.Prior
	prior, plan := P(&completed).shared(), P(&p.Plan).shared()
	added := prior.RootDisk.IsNull() && !plan.RootDisk.IsNull() || prior.Rates.IsNull() && !plan.Rates.IsNull() || prior.IOPS.IsNull() && !plan.IOPS.IsNull()
	if p.Creating || !added || values.IsEmpty(prior.DiskOfferingID) {
		return
	}
	o, linked, err := prior.find(ctx, p.Operation)
	if p.AddError(err) || linked {
		return
	}
	prior.RootDisk, prior.Rates = values.Coalesce(prior.RootDisk, plan.RootDisk), values.Coalesce(prior.Rates, plan.Rates)
	prior.IOPS = values.Coalesce(prior.IOPS, plan.IOPS)
	prior.diskFromAPI(o, false)
	p.CompareWith(ctx, &completed)
}

// find reads the offering, and whether it is linked.
func (m *form) find(ctx context.Context, o *kit.Operation) (held *cloudstack.ServiceOffering, linked bool, err error) {
	if held, err = o.Client.Offerings.ServiceOffering(ctx, m.ID.ValueString()); err == nil {
		linked, err = isLinked(ctx, o, held)
	}
	return held, linked, err
}

// isLinked reports that an offering's disk settings are those of a disk offering.
func isLinked(ctx context.Context, o *kit.Operation, held *cloudstack.ServiceOffering) (bool, error) {
	if held.Diskofferingid == "" {
		return false, nil
	}
	private, err := o.Client.Offerings.IsPrivateDiskOffering(ctx, held.Diskofferingid)
	return !private, err
}
