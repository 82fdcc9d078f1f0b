package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func planBucket(ctx context.Context, p *planning.Planner[bucketModel]) {
	p.Plan.SecretKey = values.PlanStoredSecret(p.Prior.StoreSecret, p.Plan.StoreSecret, p.Plan.SecretKey)
	if p.Creating {
		planNewBucket(ctx, p)
		return
	}
	prior, plan, current := &p.Prior, &p.Plan, planning.Current[storage.Bucket](p)
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "object_store", Prior: prior.Store, Planned: &plan.Store, Current: current.Named(storeOf), Resolve: p.Client.Storage.ObjectStoreID,
	})
	edited := !plan.Encryption.Equal(prior.Encryption) || !plan.Locking.Equal(prior.Locking) || !plan.Quota.Equal(prior.Quota)
	if edited && plan.Store.Equal(prior.Store) {
		if b, err := current(); err == nil {
			p.AddError(plan.checkOn(b.Provider))
		}
	}
	switch {
	case p.Diagnostics.HasError():
	case p.Replacing():
		p.Warn("Bucket "+prior.Name.String()+" will be replaced", "The new one is empty.")
		planBucketDeletion(ctx, p)
	}
}

func planNewBucket(ctx context.Context, p *planning.Planner[bucketModel]) {
	server, err := p.Client.Capabilities(ctx)
	// The plan is made again at apply, when the provider's arguments are known.
	if errors.Is(err, api.ErrUnconfigured) {
		return
	}
	if err == nil && server.Known() && server.AtLeast("4.21") && p.Config.Quota.IsNull() {
		p.AddError(errs.OnAttribute("quota", errors.New("from CloudStack 4.21, a new bucket needs `quota`")))
	}
	if p.Config.Store.IsUnknown() {
		return
	}
	store, err := p.Client.Storage.ObjectStore(ctx, p.Config.Store.ValueString())
	if err == nil {
		p.AddError(p.Plan.checkOn(store.Providername))
		return
	}
	// This plan may make the store, which is then checked at apply.
	_, unknown := errors.AsType[*api.UnknownNameError](err)
	if !unknown && !errors.Is(err, storage.ErrNoObjectStore) || !p.Names.Await(ctx, objectStoreKind, cmp.Or(p.Config.Store.ValueString(), anyName)) {
		p.AddError(errs.OnAttribute("object_store", err))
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
func planBucketDeletion(ctx context.Context, p *planning.Planner[bucketModel]) {
	switch b, err := p.Client.Storage.Bucket(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString()); {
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
