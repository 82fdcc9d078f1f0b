package kit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// AccountModel is embedded by the model of a type that an administrator can make for another account.
// It is not read back: state holds the account that was named or inherited, and the server decides whether an edit means another.
type AccountModel struct {
	Account  types.String `tfsdk:"account"`
	DomainID types.String `tfsdk:"domain_id"`
}

// Named returns the account, or nobody.
func (m *AccountModel) Named() api.Owner {
	if !values.IsSet(m.Account) {
		return api.Owner{}
	}
	return api.Owner{Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

// InheritAccount fills in the account that owns a parent, unless one is named or that is the caller's.
func (m *AccountModel) InheritAccount(ctx context.Context, client *service.Client, account, domainID string) {
	if values.IsSet(m.Account) {
		return
	}
	if owner := client.ActingFor(ctx, api.Owner{Account: account, DomainID: domainID}); owner.Account != "" {
		m.Account, m.DomainID = types.StringValue(owner.Account), types.StringValue(owner.DomainID)
	}
}

// Owner resolves whom a new object is for: the account if one is named, or else the
// project, which is the provider's if omitted. argument is what the type calls its project.
func (p *Provider) Owner(ctx context.Context, argument string, project, account, domainID types.String) (api.Owner, error) {
	if values.IsSet(account) {
		return api.Owner{Account: account.ValueString(), DomainID: domainID.ValueString()}, nil
	}
	if project.IsUnknown() {
		project = p.DefaultProject
	}
	projectID, err := Resolve(ctx, argument, project, p.Client.ProjectID, nil)
	return api.Owner{ProjectID: projectID}, err
}

// CheckOwner refuses a new object's account beside a project, or without its domain. argument names the account.
func (p *Planner[M]) CheckOwner(argument string, project, account, domainID types.String) {
	switch {
	case !p.Creating || !values.IsSet(account):
	case values.IsSet(project):
		p.AddError(errs.OnAttribute(argument, errors.New("the owner is either an account or a project; omit one of them")))
	case values.IsEmpty(domainID):
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` needs `domain_id`", argument)))
	}
}

// Account plans an AccountModel, after the project, which yields to it. current gives the domain's ID and the account's name.
func (p *Planner[M]) Account(ctx context.Context, config, prior, plan AccountModel, configuredProject types.String, project *types.String, current CurrentReference) {
	p.CheckOwner("account", configuredProject, config.Account, config.DomainID)
	switch {
	case !p.Creating:
		p.RequiresReplaceAccount(ctx, "account", prior, plan, current)
	case values.IsSet(config.DomainID) && values.IsEmpty(config.Account):
		p.AddError(errs.OnAttribute("domain_id", errors.New("`domain_id` needs `account`; alone, it would leave the caller the owner")))
	case !configuredProject.IsNull():
	case config.Account.IsUnknown():
		*project = types.StringUnknown()
	case values.IsSet(config.Account):
		*project = types.StringNull()
	}
}

// RequiresReplaceAccount replaces an object only for an account that exists, and is not the one that has it. argument names the account.
func (p *Planner[M]) RequiresReplaceAccount(ctx context.Context, argument string, prior, plan AccountModel, current CurrentReference) {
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
		if other == nil && err == nil && p.names.await(ctx, nameOfKind(accountKind(held.ID), name)) {
			p.RequiresReplaceIf(!p.names.renames(AccountKey(held.ID, held.Name), name), argument)
			return
		}
		if other == nil && err == nil {
			err = fmt.Errorf("the domain has no account named %q, and another account would replace this. If this plan makes or renames it,"+
				" refer to the `account` of its cloudstack_account, so that it is planned first", name)
		}
		p.RequiresReplaceIf(!p.AddError(errs.OnAttribute(argument, err)), argument)
	}
}

// AccountKey stands for an account's ID, which the replies for its objects lack. Pass it to Renames.
func AccountKey(domainID, name string) string { return domainID + "/" + strings.ToLower(name) }
