// Package traits holds what a type gains by declaring it: an owner, a zone, tags and timeouts.
package traits

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// Holder is the owner that the server reports for an object.
type Holder struct{ ProjectID, Project, Account, DomainID string }

// OwnerArguments points at a model's fields for its owner. Those that the type lacks are nil.
type OwnerArguments struct {
	Project, Account, DomainID *types.String
	// ProjectByID is set if the argument is project_id, as on some types of 0.6.0.
	ProjectByID bool
	// AccountArgument is the account's argument, if that is not `account`.
	AccountArgument string
}

// Owned is a model with an owner. One whose arguments have other names writes the method itself.
type Owned interface{ OwnerArguments() OwnerArguments }

// ProjectModel is embedded by the model of a type whose create takes no account.
type ProjectModel struct {
	Project types.String `tfsdk:"project"`
}

// OwnerArguments returns the project.
func (m *ProjectModel) OwnerArguments() OwnerArguments { return OwnerArguments{Project: &m.Project} }

// OwnerModel is embedded by the model of a type that is made for a project or for an account.
type OwnerModel struct {
	Project types.String `tfsdk:"project"`
	AccountModel
}

// OwnerArguments returns the project and the account.
func (m *OwnerModel) OwnerArguments() OwnerArguments {
	return OwnerArguments{Project: &m.Project, Account: &m.Account, DomainID: &m.DomainID}
}

// OwnerByIDModel is OwnerModel with project_id in place of project.
type OwnerByIDModel struct {
	ProjectID types.String `tfsdk:"project_id"`
	AccountModel
}

// OwnerArguments returns the project and the account.
func (m *OwnerByIDModel) OwnerArguments() OwnerArguments {
	return OwnerArguments{Project: &m.ProjectID, Account: &m.Account, DomainID: &m.DomainID, ProjectByID: true}
}

// ProjectArgument returns the name of the project's argument.
func (a OwnerArguments) ProjectArgument() string {
	if a.ProjectByID {
		return "project_id"
	}
	return "project"
}

func (a OwnerArguments) accountArgument() string { return cmp.Or(a.AccountArgument, "account") }

// ProjectValue is null if the type has no project.
func (a OwnerArguments) ProjectValue() types.String { return *cmp.Or(a.Project, &types.String{}) }

func (a OwnerArguments) account() AccountModel {
	if a.Account == nil {
		return AccountModel{}
	}
	return AccountModel{Account: *a.Account, DomainID: *a.DomainID}
}

// Attributes returns the schema of the arguments.
func (a OwnerArguments) Attributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	if a.ProjectByID {
		attributes["project_id"] = attrs.ProjectID()
	} else if a.Project != nil {
		attributes["project"] = attrs.Project()
	}
	if a.Account != nil {
		attributes[a.accountArgument()], attributes["domain_id"] = attrs.Account(), attrs.DomainID()
	}
	return attributes
}

// Read leaves a known account alone, since the server decides whether an edit means another. An import learns a tenant's.
func (a OwnerArguments) Read(ctx context.Context, o *kit.Operation, held Holder) {
	if a.ProjectByID {
		*a.Project = values.Stable(*a.Project, held.ProjectID)
	} else if a.Project != nil {
		*a.Project = values.StableNameOrID(*a.Project, api.Named{ID: held.ProjectID, Name: held.Project})
	}
	if a.Account != nil && o.Importing && held.ProjectID == "" {
		account := a.account()
		account.InheritAccount(ctx, o.Client, held.Account, held.DomainID)
		*a.Account, *a.DomainID = account.Account, account.DomainID
	}
}

// Resolve returns whom a new object is for: the account if one is named, or else the project.
func (a OwnerArguments) Resolve(ctx context.Context, p *kit.Provider, inherits bool) (api.Owner, error) {
	if account := a.account(); values.IsSet(account.Account) {
		return account.Named(), nil
	}
	project := a.ProjectValue()
	// A plan cannot hold the provider's project where only an ID may stand.
	if a.ProjectByID && project.IsUnknown() && !inherits {
		project = p.DefaultProject
	}
	projectID, err := kit.Resolve(ctx, a.ProjectArgument(), project, p.Client.ProjectID, nil)
	return api.Owner{ProjectID: projectID}, err
}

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

// RefuseForTenant refuses a domain administrator an object for another account, of a kind that only its owner may use and delete.
func (a OwnerArguments) RefuseForTenant(ctx context.Context, client *service.Client) error {
	named := a.account()
	if !values.IsSet(named.Account) || !client.IsDomainAdmin(ctx) {
		return nil
	}
	caller, err := client.Caller(ctx)
	if err != nil || strings.EqualFold(named.Account.ValueString(), caller.Account) &&
		(!values.IsSet(named.DomainID) || named.DomainID.ValueString() == caller.Domainid) {
		return err
	}
	return errs.OnAttribute(a.accountArgument(), errors.New("CloudStack lets a domain administrator make this for another account,"+
		" but neither use nor delete it afterwards. Use the keys of that account, or of a root administrator"))
}
