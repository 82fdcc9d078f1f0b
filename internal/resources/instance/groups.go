package instance

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

type groupSet struct {
	AffinityIDs   types.Set `tfsdk:"affinity_group_ids"`
	AffinityNames types.Set `tfsdk:"affinity_group_names"`
	SecurityIDs   types.Set `tfsdk:"security_group_ids"`
	SecurityNames types.Set `tfsdk:"security_group_names"`
}

// membership is the groups of one kind that an instance is in.
type membership struct {
	ids, names []string
	// none is set if the instance is where the server puts one that asks for no group.
	none bool
}

func affinityOf(vm *cloudstack.VirtualMachine) (in membership) {
	for _, group := range vm.Affinitygroup {
		in.ids, in.names = append(in.ids, group.Id), append(in.names, group.Name)
	}
	in.none = len(in.ids) == 0
	return in
}

func securityOf(vm *cloudstack.VirtualMachine) (in membership) {
	for _, group := range vm.Securitygroup {
		in.ids, in.names = append(in.ids, group.Id), append(in.names, group.Name)
	}
	in.none = len(in.ids) == 0 || slices.Equal(in.names, []string{"default"})
	return in
}

// toModel leaves undeclared memberships alone, as 0.6.0 did.
func (in membership) toModel(ids, names *types.Set, importing bool) {
	if values.IsSet(*names) {
		*names = values.StringSet(*names, values.KeepCase(values.ToSlice(*names), in.names))
	} else if values.IsSet(*ids) || importing && !in.none {
		*ids = values.StringSet(*ids, in.ids)
	}
}

// differsFrom reports whether the planned groups are other than these.
func (in membership) differsFrom(ids, names types.Set, wasDeclared bool) bool {
	switch {
	case partlyUnknown(ids) || partlyUnknown(names):
		return true
	case values.IsSet(names):
		return !values.SameElements(values.ToSlice(names), in.names)
	case values.IsSet(ids):
		return !values.SameElements(values.ToSlice(ids), in.ids)
	}
	return wasDeclared && !in.none
}

func (g *groupSet) groupsFromAPI(vm *cloudstack.VirtualMachine, importing bool) {
	affinityOf(vm).toModel(&g.AffinityIDs, &g.AffinityNames, importing)
	securityOf(vm).toModel(&g.SecurityIDs, &g.SecurityNames, importing)
}

// regroups needs an edit in the plan, so that drift since the refresh never brings an unannounced stop.
func (e *updater) regroups(in membership, priorIDs, priorNames, ids, names types.Set) bool {
	edited := values.HasChange(priorIDs, ids) || values.HasChange(priorNames, names)
	return edited && in.differsFrom(ids, names, !e.private.Imported || !ids.IsNull() || !names.IsNull())
}

func (e *updater) changesAffinity() bool {
	return e.regroups(affinityOf(e.vm), e.m.AffinityIDs, e.m.AffinityNames, e.plan.AffinityIDs, e.plan.AffinityNames)
}

func (e *updater) changesSecurity() bool {
	return e.regroups(securityOf(e.vm), e.m.SecurityIDs, e.m.SecurityNames, e.plan.SecurityIDs, e.plan.SecurityNames)
}

func (e *updater) applyAffinity(ctx context.Context) error {
	plan := e.plan
	if e.changesAffinity() {
		if err := e.Client.Instances.SetAffinityGroups(ctx, e.vm, values.ToSlice(plan.AffinityIDs), values.ToSlice(plan.AffinityNames)); err != nil {
			return errs.OnAttribute(either(plan.AffinityNames, "affinity_group_names", "affinity_group_ids"), err)
		}
	}
	e.m.AffinityIDs, e.m.AffinityNames = plan.AffinityIDs, plan.AffinityNames
	return nil
}

func (e *updater) editSecurity(u *instance.InstanceUpdate) (edited bool) {
	if !e.changesSecurity() {
		return false
	}
	if names := values.ToSlice(e.plan.SecurityNames); len(names) > 0 {
		u.SetSecuritygroupnames(names)
	} else {
		u.SetSecuritygroupids(values.ToSlice(e.plan.SecurityIDs))
	}
	return true
}
