package kit

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// PlanOwner plans the project and the account. The provider's project applies at creation, unless the
// object inherits its parent's, which may not be known before apply. Either yields to an account.
func (p *Planner[M]) PlanOwner(ctx context.Context, config, prior, plan OwnerArguments, inherits bool, current func() (Holder, error)) {
	if p.Creating {
		p.planNewOwner(config, plan, inherits)
		return
	}
	if plan.Project != nil && !plan.ProjectByID {
		p.ReplaceIfMoved(ctx, Reference{
			Argument: "project", Prior: prior.project(), Planned: plan.Project, Resolve: p.Client.ProjectID,
			Current: func() (api.Named, error) {
				held, err := current()
				return api.Named{ID: held.ProjectID, Name: held.Project}, err
			},
		})
	}
	p.RequiresReplaceAccount(ctx, plan.accountArgument(), prior.account(), plan.account(), func() (api.Named, error) {
		held, err := current()
		return api.Named{ID: held.DomainID, Name: held.Account}, err
	})
}

func (p *Planner[M]) planNewOwner(config, plan OwnerArguments, inherits bool) {
	argument, named := config.accountArgument(), config.account()
	switch {
	case values.IsSet(named.Account) && values.IsSet(config.project()):
		p.AddError(errs.OnAttribute(argument, errors.New("the owner is either an account or a project; omit one of them")))
	case values.IsSet(named.Account) && values.IsEmpty(named.DomainID):
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` needs `domain_id`", argument)))
	case values.IsSet(named.DomainID) && values.IsEmpty(named.Account):
		p.AddError(errs.OnAttribute("domain_id", fmt.Errorf("`domain_id` needs `%s`; alone, it would leave the caller the owner", argument)))
	}
	switch {
	case plan.Project == nil || !config.project().IsNull():
	case values.IsSet(named.Account):
		*plan.Project = types.StringNull()
	case inherits || plan.ProjectByID || named.Account.IsUnknown():
		*plan.Project = types.StringUnknown()
	case !values.IsEmpty(p.DefaultProject):
		*plan.Project = p.DefaultProject
	}
}

// accountKind is the kind of an account's name, which is unique only in its domain.
func accountKind(domainID string) string { return "account in " + domainID }

// AnnounceAccount tells the objects of an account that this plan makes it, or renames it from the prior name.
func (p *Planner[M]) AnnounceAccount(domainID, prior, planned types.String) {
	if !values.IsSet(planned) || prior.Equal(planned) {
		return
	}
	renamed := ""
	if !p.Creating {
		renamed = AccountKey(domainID.ValueString(), prior.ValueString())
	}
	p.names.announce(nameOfKind(accountKind(domainID.ValueString()), planned.ValueString()), renamed)
}
