package kit

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/values"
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

// owned is a model with an owner. One whose arguments have other names writes the method itself.
type owned interface{ OwnerArguments() OwnerArguments }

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

func (a OwnerArguments) projectArgument() string {
	if a.ProjectByID {
		return "project_id"
	}
	return "project"
}

func (a OwnerArguments) accountArgument() string { return cmp.Or(a.AccountArgument, "account") }

func (a OwnerArguments) project() types.String { return *cmp.Or(a.Project, &types.String{}) }

func (a OwnerArguments) account() AccountModel {
	if a.Account == nil {
		return AccountModel{}
	}
	return AccountModel{Account: *a.Account, DomainID: *a.DomainID}
}

func (a OwnerArguments) attributes() map[string]schema.Attribute {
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

// read leaves a known account alone, since the server decides whether an edit means another. An import learns a tenant's.
func (a OwnerArguments) read(ctx context.Context, o *Operation, held Holder) {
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

// resolve returns whom a new object is for: the account if one is named, or else the project.
func (a OwnerArguments) resolve(ctx context.Context, p *Provider, inherits bool) (api.Owner, error) {
	if account := a.account(); values.IsSet(account.Account) {
		return account.Named(), nil
	}
	project := a.project()
	// A plan cannot hold the provider's project where only an ID may stand.
	if a.ProjectByID && project.IsUnknown() && !inherits {
		project = p.DefaultProject
	}
	projectID, err := Resolve(ctx, a.projectArgument(), project, p.Client.ProjectID, nil)
	return api.Owner{ProjectID: projectID}, err
}
