package traits

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// PlanOwner plans the project and the account. The provider's project applies at creation, unless the
// object inherits its parent's, which may not be known before apply. Either yields to an account.
func PlanOwner[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan OwnerArguments, inherits bool, current func() (Holder, error)) {
	if p.Creating {
		planNewOwner(p, config, plan, inherits)
		refuseToDisown(ctx, p, config)
		return
	}
	if tenant := prior.account(); values.IsSet(tenant.Account) && config.account().Account.IsNull() && p.Imported(ctx) {
		tenantKey.Set(ctx, p.Private, tenant.Named(), p.Diagnostics)
	} else {
		tenantKey.Remove(ctx, p.Private, p.Diagnostics)
	}
	if plan.Project != nil && !plan.ProjectByID {
		p.ReplaceIfMoved(ctx, planning.Reference{
			Argument: "project", Prior: prior.ProjectValue(), Planned: plan.Project, Resolve: p.Client.ProjectID,
			Current: func() (api.Named, error) {
				held, err := current()
				return api.Named{ID: held.ProjectID, Name: held.Project}, err
			},
		})
	}
	RequiresReplaceAccount(ctx, p, plan.accountArgument(), prior.account(), plan.account(), func() (api.Named, error) {
		held, err := current()
		return api.Named{ID: held.DomainID, Name: held.Account}, err
	})
}

func planNewOwner[M any](p *planning.Planner[M], config, plan OwnerArguments, inherits bool) {
	argument, named := config.accountArgument(), config.account()
	switch {
	case values.IsSet(named.Account) && values.IsSet(config.ProjectValue()):
		p.AddError(errs.OnAttribute(argument, errors.New("the owner is either an account or a project; omit one of them")))
	case values.IsSet(named.Account) && values.IsEmpty(named.DomainID):
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` needs `domain_id`", argument)))
	case values.IsSet(named.DomainID) && values.IsEmpty(named.Account):
		p.AddError(errs.OnAttribute("domain_id", fmt.Errorf("`domain_id` needs `%s`; alone, it would leave the caller the owner", argument)))
	}
	switch {
	case plan.Project == nil || !config.ProjectValue().IsNull():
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
func AnnounceAccount[M any](p *planning.Planner[M], domainID, prior, planned types.String) {
	if !values.IsSet(planned) || prior.Equal(planned) {
		return
	}
	renamed := ""
	if !p.Creating {
		renamed = AccountKey(domainID.ValueString(), prior.ValueString())
	}
	p.Names.Announce(accountKind(domainID.ValueString()), planned.ValueString(), renamed)
}

// RequiresReplaceAccount replaces an object only for an account that exists, and is not the one that has it. argument names the account.
func RequiresReplaceAccount[M any](ctx context.Context, p *planning.Planner[M], argument string, prior, plan AccountModel, current planning.CurrentReference) {
	edited := func(before, after types.String) bool { return !values.IsEmpty(after) && !before.Equal(after) }
	if p.Creating || !edited(prior.Account, plan.Account) && !edited(prior.DomainID, plan.DomainID) {
		return
	}
	held, err := current()
	if p.AddError(err) {
		return
	}
	switch name := plan.Account.ValueString(); {
	case edited(prior.DomainID, plan.DomainID) && plan.DomainID.ValueString() != held.ID:
		p.RequiresReplaceIf(true, "domain_id")
	case !edited(prior.Account, plan.Account) || name != "" && p.Means(name, api.Named{ID: AccountKey(held.ID, held.Name), Name: held.Name}):
	case plan.Account.IsUnknown():
		p.RequiresReplaceIf(true, argument)
	default:
		other, err := p.Client.Identity.AccountNamed(ctx, held.ID, name)
		if other == nil && err == nil && p.Names.Await(ctx, accountKind(held.ID), name) {
			p.RequiresReplaceIf(!p.Names.Renames(AccountKey(held.ID, held.Name), name), argument)
			return
		}
		if other == nil && err == nil {
			err = fmt.Errorf("the domain has no account named %q, and another account would replace this. If this plan makes or renames it,"+
				" refer to the `account` of its cloudstack_account, so that it is planned first", name)
		}
		p.RequiresReplaceIf(!p.AddError(errs.OnAttribute(argument, err)), argument)
	}
}

// AccountKey stands for an account's ID, which the replies for its objects lack.
func AccountKey(domainID, name string) string { return domainID + "/" + strings.ToLower(name) }

// tenantKey passes the owner of an imported object to the second call of a replacement; see planning.Planner.Predecessor.
const tenantKey private.Key[api.Owner] = "tenant"

// refuseToDisown cannot plan the former owner instead, since the plan is made again at apply without the old object.
func refuseToDisown[M any](ctx context.Context, p *planning.Planner[M], config OwnerArguments) {
	tenant, argument := tenantKey.Get(ctx, p.Private, p.Diagnostics), config.accountArgument()
	if tenant.Account != "" && config.account().Account.IsNull() && values.IsEmpty(config.ProjectValue()) {
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("this belongs to the account %[2]q, and its replacement would be yours."+
			" Add `%[1]s = %[2]q` and `domain_id = %[3]q`, which replaces nothing by itself", argument, tenant.Account, tenant.DomainID)))
	}
}
