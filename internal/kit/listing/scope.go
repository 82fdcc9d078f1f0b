package listing

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// Scope holds the arguments that say where a data source or a list resource searches.
// Those that a type lacks stay null.
type Scope struct {
	Project           types.String
	Account, DomainID types.String
	Zone              types.String
	Tags              types.Map
}

// The descriptions of a Scope's arguments.
const (
	ScopeProject = "The name or ID of the project to search. Defaults to the provider's `project`; `\"\"` searches outside projects."
	ScopeAccount = "The account to search, for an administrator. Needs `domain_id`. Defaults to the caller's."
	ScopeDomain  = "The ID of the domain to search, for an administrator. Without `account`, all its accounts are searched."
	ScopeZone    = "The name or ID of the zone to search. Defaults to all zones."
	ScopeTags    = "Tags to search by, all of which must match."
)

// ScopeOf reads a scope from a configuration.
func ScopeOf(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) Scope {
	return ScopeAmong(ctx, config, diags, func(string) bool { return true })
}

// ScopeAmong is ScopeOf where an attribute may have the name of a scope's argument, and another meaning.
func ScopeAmong(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics, takes func(name string) bool) (scope Scope) {
	for name, field := range map[string]*types.String{"project": &scope.Project, "account": &scope.Account, "domain_id": &scope.DomainID, "zone": &scope.Zone} {
		if takes(name) {
			*field = kit.Argument[types.String](ctx, config, diags, name)
		}
	}
	if takes("tags") {
		scope.Tags = kit.Argument[types.Map](ctx, config, diags, "tags")
	}
	return scope
}

// Resolve looks the scope's names up.
func (in Scope) Resolve(ctx context.Context, p *kit.Provider) (api.Search, error) {
	if in.Project.IsUnknown() || in.Zone.IsUnknown() || in.Account.IsUnknown() || in.DomainID.IsUnknown() || !values.IsFullyKnown(in.Tags) {
		return api.Search{}, errors.New("the owner, zone or tags of this search are not known until apply")
	}
	projectID, projectErr := kit.Resolve(ctx, "project", in.Project, p.Client.ProjectID, nil)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", in.Zone, p.Client.Infrastructure.ZoneID, nil)
	if projectID != "" && values.IsSet(in.Account) {
		return api.Search{}, errs.OnAttribute("account", errors.New("search either an account or a project; omit one of them"))
	}
	return api.Search{
		ProjectID: projectID, Account: in.Account.ValueString(), DomainID: in.DomainID.ValueString(), AllAccounts: values.IsSet(in.DomainID),
		ZoneID: zoneID, Tags: values.ToMap(in.Tags),
	}, cmp.Or(projectErr, zoneErr)
}
