package instance

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

type keySet struct {
	KeyPair  types.String `tfsdk:"keypair"`
	KeyPairs types.List   `tfsdk:"keypairs"`
}

func (k *keySet) keyNames() []string {
	return slices.DeleteFunc(append(values.ToSlice(k.KeyPairs), k.KeyPair.ValueString()), func(name string) bool { return name == "" })
}

// keysFromAPI leaves undeclared keys alone, since the server could not remove them.
func (k *keySet) keysFromAPI(vm *cloudstack.VirtualMachine, importing bool) {
	names := values.KeepCase(k.keyNames(), values.SplitList(vm.Keypairs))
	// The server joins several names with a bare comma.
	if single := len(names) == 1 || strings.Contains(vm.Keypairs, ", "); values.IsSet(k.KeyPair) || importing && single {
		k.KeyPair = values.StringIgnoreCase(k.KeyPair, vm.Keypairs)
	} else if values.IsSet(k.KeyPairs) || importing {
		k.KeyPairs = values.StringList(k.KeyPairs, names)
	}
}

func (p planner) planKeys() {
	prior, plan := &p.Prior, &p.Plan
	if values.IsSet(plan.KeyPairs) && !partlyUnknown(plan.KeyPairs) && values.IsSet(prior.KeyPairs) && values.SameElements(plan.keyNames(), prior.keyNames()) {
		plan.KeyPairs = prior.KeyPairs
	}
	// The server cannot take an instance's last key away. An empty value asks for a new instance, and a removal is refused.
	omitted := p.Config.KeyPair.IsNull() && p.Config.KeyPairs.IsNull()
	if values.IsEmpty(plan.KeyPair) && values.IsEmpty(plan.KeyPairs) && !omitted && !p.private.Imported {
		p.RequiresReplaceIf(values.IsSet(prior.KeyPair), "keypair")
		p.RequiresReplaceIf(values.IsSet(prior.KeyPairs), "keypairs")
	}
}

func (e *updater) changesKeys() bool {
	names := e.plan.keyNames()
	held := values.SameElements(values.SplitList(strings.Join(names, ",")), values.SplitList(e.vm.Keypairs)) && !e.private.FormerOwnersKeys
	return e.plan.KeyPair.IsUnknown() || partlyUnknown(e.plan.KeyPairs) || len(names) > 0 && !values.SameElements(names, e.m.keyNames()) && !held
}

func (e *updater) applyKeys(ctx context.Context) error {
	if e.changesKeys() {
		if err := e.Client.Instances.SetKeyPairs(ctx, e.vm, e.plan.keyNames()); err != nil {
			return errs.OnAttribute(either(e.plan.KeyPairs, "keypairs", "keypair"), err)
		}
	}
	e.m.keySet, e.private.FormerOwnersKeys = e.plan.keySet, false
	return nil
}
