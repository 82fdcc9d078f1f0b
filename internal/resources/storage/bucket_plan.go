package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func (r *bucketResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[bucketModel](ctx, r.Provider, req, resp); p != nil {
		planBucketDeletion(p, kit.FindOnce(ctx, r.Client.Storage.Bucket, p.Prior.Project, p.Prior.ID))
	}
	p := kit.NewPlanner[bucketModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Storage.Bucket, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(func(b *storage.Bucket) (string, string) { return b.Projectid, b.Project }))
	store := current.Field(func(b *storage.Bucket) (string, string) { return b.Objectstorageid, b.Objectstore })
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Store, &plan.Store, store), "object_store")
	switch {
	case p.Creating:
		planNewBucket(ctx, p)
	case plan.Store.Equal(prior.Store) && (!plan.Encryption.Equal(prior.Encryption) || !plan.Locking.Equal(prior.Locking) || !plan.Quota.Equal(prior.Quota)):
		if b, err := current(); err == nil {
			p.AddError(plan.checkOn(b.Provider))
		}
	}
	if p.Replacing() && !resp.Diagnostics.HasError() {
		p.Warn("Bucket "+prior.Name.String()+" will be replaced", "The new one is empty.")
		planBucketDeletion(p, current)
	}
	p.Save(ctx)
}

func planNewBucket(ctx context.Context, p *kit.Planner[bucketModel]) {
	// The plan is made again at apply, when the provider's arguments are known.
	if err := p.Client.Require(ctx, "4.19", "`cloudstack_bucket`"); errors.Is(err, api.ErrUnconfigured) || p.AddError(err) {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && server.Known() && server.AtLeast("4.21") && p.Config.Quota.IsNull() {
		p.AddError(errs.OnAttribute("quota", errors.New("from CloudStack 4.21, a new bucket needs `quota`")))
	}
	if p.Config.Store.IsUnknown() {
		return
	}
	// No resource makes an object store, so one that is missing now will be missing at apply.
	if store, err := p.Client.Storage.ObjectStore(ctx, p.Config.Store.ValueString()); !p.AddError(errs.OnAttribute("object_store", err)) {
		p.AddError(p.Plan.checkOn(store.Providername))
	}
}

// checkOn refuses what a kind of store cannot do.
func (m *bucketModel) checkOn(storeProvider string) error {
	notOnCeph := func(argument string) error {
		return errs.OnAttribute(argument, fmt.Errorf("on a Ceph store, CloudStack records `%s` but does not put it in force; omit it", argument))
	}
	switch {
	case storeProvider == storage.CephStore && m.Encryption.ValueBool():
		return notOnCeph("encryption")
	case storeProvider == storage.CephStore && m.Locking.ValueBool():
		return notOnCeph("object_locking")
	case storeProvider == storage.CloudianStore && m.Quota.ValueInt64() != 0:
		return errs.OnAttribute("quota", errors.New("a Cloudian store has no quotas; set `quota = 0`"))
	}
	return nil
}

// planBucketDeletion leaves a bucket that cannot be read to Delete, which checks again.
func planBucketDeletion(p *kit.Planner[bucketModel], current kit.Lookup[storage.Bucket]) {
	switch b, err := current(); {
	case err != nil || !b.DeletionErases():
	case p.Prior.Force.ValueBool():
		p.Warn(fmt.Sprintf("The objects in bucket %q will be erased", b.Name), "Its store deletes them with the bucket, and `force_destroy` allows that.")
	default:
		p.AddError(erasureError(b))
	}
}

func erasureError(b *storage.Bucket) error {
	return fmt.Errorf("deleting bucket %q from its %s store may erase the objects in it, and CloudStack cannot tell whether it has any."+
		" To allow that, apply `force_destroy = true` first. To keep the bucket, remove it from state instead", b.Name, b.Provider)
}
