package instance

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
)

type keySet struct {
	KeyPair  types.String `tfsdk:"keypair"`
	KeyPairs types.List   `tfsdk:"keypairs"`
}

func (k *keySet) keyNames() []string {
	return slices.DeleteFunc(append(kit.Strings(k.KeyPairs), k.KeyPair.ValueString()), func(name string) bool { return name == "" })
}

// fillKeys leaves undeclared keys alone, since the server could not remove them.
func (k *keySet) fillKeys(vm *cloudstack.VirtualMachine, importing bool) {
	names := kit.SplitList(vm.Keypairs)
	if kit.Given(k.KeyPair) || importing && len(names) == 1 {
		k.KeyPair = kit.Text(k.KeyPair, vm.Keypairs)
	} else if kit.Given(k.KeyPairs) || importing {
		k.KeyPairs = kit.ListOf(k.KeyPairs, names)
	}
}

func (p planner) planKeys() {
	prior, plan := &p.Prior, &p.Plan
	if kit.Given(plan.KeyPairs) && !partlyUnknown(plan.KeyPairs) && kit.Given(prior.KeyPairs) && kit.SameElements(plan.keyNames(), prior.keyNames()) {
		plan.KeyPairs = prior.KeyPairs
	}
	// The server cannot take a machine's last key away.
	if kit.Empty(plan.KeyPair) && kit.Empty(plan.KeyPairs) && !p.notes.Imported {
		p.ReplaceIf(kit.Given(prior.KeyPair), "keypair")
		p.ReplaceIf(kit.Given(prior.KeyPairs), "keypairs")
	}
}

func (e *editor) changesKeys() bool {
	names := e.plan.keyNames()
	return e.plan.KeyPair.IsUnknown() || partlyUnknown(e.plan.KeyPairs) ||
		len(names) > 0 && !kit.SameElements(names, e.m.keyNames()) && !kit.SameElements(names, kit.SplitList(e.vm.Keypairs))
}

func (e *editor) applyKeys(ctx context.Context) error {
	if e.changesKeys() {
		e.stale = true
		if err := e.Client.SetKeyPairs(ctx, e.vm, e.plan.keyNames()); err != nil {
			return kit.On(either(e.plan.KeyPairs, "keypairs", "keypair"), err)
		}
	}
	e.m.keySet = e.plan.keySet
	return nil
}

func (e *editor) changesPassword() bool {
	return !e.plan.PasswordVersion.IsNull() && !e.plan.PasswordVersion.Equal(e.m.PasswordVersion)
}

func (e *editor) applyPassword(ctx context.Context) error {
	if e.changesPassword() {
		if err := e.Client.SetPassword(ctx, e.vm, e.config.Password.ValueString()); err != nil {
			return kit.On("password_wo_version", err)
		}
	}
	e.m.PasswordVersion = e.plan.PasswordVersion
	return nil
}
