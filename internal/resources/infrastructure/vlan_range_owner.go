package infrastructure

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

func (m *vlanRangeModel) checkDedication() error {
	switch {
	case !values.IsSet(m.Account):
	case values.IsSet(m.ProjectID):
		return errs.OnAttribute("account", errors.New("the owner is either an account or a project; omit one of them"))
	case values.IsEmpty(m.DomainID):
		return errs.OnAttribute("account", errors.New("`account` needs `domain_id`"))
	}
	return nil
}

func (m *vlanRangeModel) owner() api.Owner {
	return api.Owner{ProjectID: m.ProjectID.ValueString(), Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

// planFixedOwner is for the range of a shared network or of a pod, which no command gives another owner.
func planFixedOwner(ctx context.Context, p *planning.Planner[vlanRangeModel]) {
	prior, plan := &p.Prior, &p.Plan
	holder := planning.Current[cloudstack.VlanIpRange](p).Named(func(v *cloudstack.VlanIpRange) api.Named { return api.Named{ID: v.Domainid, Name: v.Account} })
	traits.RequiresReplaceAccount(ctx, p, "account", prior.AccountModel, plan.AccountModel, holder)
	p.RequiresReplaceIf(values.HasChange(prior.ProjectID, plan.ProjectID), "project_id")
	forAccount := values.IsSet(prior.Account) && prior.Account.ValueString() != infrastructure.SystemAccount
	p.RefuseRemovalIf(forAccount && values.IsEmpty(prior.ProjectID), "account")
	p.RefuseRemovalIf(values.IsSet(prior.ProjectID), "project_id")
}

// planPublicOwner takes the three arguments together: once one is edited or removed, the configuration alone says who the owner is.
func planPublicOwner(ctx context.Context, p *planning.Planner[vlanRangeModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	edited := func(argument string, before, after types.String) bool {
		return values.HasChange(before, after) || p.Removed(argument) && values.IsSet(before)
	}
	if !edited("account", prior.Account, plan.Account) && !edited("domain_id", prior.DomainID, plan.DomainID) &&
		!edited("project_id", prior.ProjectID, plan.ProjectID) || p.AddError(config.checkDedication()) {
		return
	}
	plan.AccountModel, plan.ProjectID = config.AccountModel, config.ProjectID
	if !values.IsEmpty(plan.ProjectID) && plan.DomainID.IsNull() {
		if plan.DomainID = prior.DomainID; !plan.ProjectID.Equal(prior.ProjectID) {
			plan.DomainID = types.StringUnknown()
		}
	}
	if plan.AccountModel == prior.AccountModel && plan.ProjectID.Equal(prior.ProjectID) {
		return
	}
	if p.Replacing() {
		checkNewOwner(ctx, p, plan.AccountModel)
		return
	}
	planHandOver(ctx, p)
}

func planHandOver(ctx context.Context, p *planning.Planner[vlanRangeModel]) {
	if p.Plan.owner() != (api.Owner{}) {
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "dedicatePublicIpRange")
		if p.Plan.ForSystemVMs.ValueBool() {
			p.AddError(errs.OnAttribute("for_system_vms", errors.New("a range for system VMs cannot be dedicated")))
		}
	}
	if !values.IsSet(p.Prior.DomainID) {
		return
	}
	p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "releasePublicIpRange")
	// This is no error, since this very plan may release them, or only rename the account. The update checks again.
	if lost, _ := p.Client.Infrastructure.AddressesLostByRelease(ctx, p.Prior.ID.ValueString()); len(lost) > 0 {
		p.Warn("The range from "+p.Prior.StartIP.ValueString()+" is in use",
			"Its owner holds "+core.Enumerate(lost)+". A change of the owner fails unless they are released by then, and leaves the range as it is.")
	}
}

// checkNewOwner keeps a mistyped account from costing the object that is replaced.
func checkNewOwner[M any](ctx context.Context, p *planning.Planner[M], owner traits.AccountModel) {
	if !values.IsSet(owner.DomainID) || !values.IsSet(owner.Account) {
		return
	}
	if err := p.Client.Infrastructure.CheckOwner(ctx, owner.Named()); err != nil && !errors.Is(err, api.ErrUnconfigured) {
		p.AddError(errs.OnAttribute("account", fmt.Errorf("%w. %s", err, applyThatFirst)))
	}
}
