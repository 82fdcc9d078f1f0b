package network

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// dedicationModel is embedded by what a zone may keep for some of its tenants. Such an object is
// dedicated, and not owned: it may have a domain alone, and does not go into the provider's project.
type dedicationModel struct {
	ProjectID types.String `tfsdk:"project_id"`
	Account   types.String `tfsdk:"account"`
	DomainID  types.String `tfsdk:"domain_id"`
}

var dedicationArguments = args.All(args.Facts{Edit: args.InPlace}, "project_id", "account", "domain_id")

const dedicationNote = " All tenants may use it, unless it is dedicated to a domain, an account or a project." +
	" CloudStack refuses a dedication while somebody else uses it, and deletes it along with the domain, account or project."

// withDedication adds the arguments to a schema's attributes.
func withDedication(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["project_id"] = attrs.Optional("The ID of the project to dedicate it to. The provider's `project` does not apply.", validate.ID)
	attributes["account"] = attrs.WithPlanModifiers(attrs.Optional("The account to dedicate it to. Needs `domain_id`."), modify.IgnoreCase)
	attributes["domain_id"] = attrs.Optional("The ID of the account's domain, or of the domain to dedicate it to. Subdomains are not included.", validate.ID)
	return attributes
}

func (m *dedicationModel) owner() api.Owner {
	return api.Owner{ProjectID: m.ProjectID.ValueString(), Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

// readDedication leaves out the domain that the server reports beside a project.
func (m *dedicationModel) readDedication(held api.Owner) {
	if held.ProjectID != "" {
		held.DomainID = ""
	}
	m.ProjectID, m.DomainID = values.String(m.ProjectID, held.ProjectID), values.String(m.DomainID, held.DomainID)
	m.Account = values.StringIgnoreCase(m.Account, held.Account)
}

func (m *dedicationModel) checkDedication() error {
	switch {
	case values.IsSet(m.ProjectID) && (values.IsSet(m.Account) || values.IsSet(m.DomainID)):
		return errs.OnAttribute("project_id", errors.New("a dedication to a project takes neither `account` nor `domain_id`"))
	case values.IsSet(m.Account) && values.IsEmpty(m.DomainID):
		return errs.OnAttribute("account", errors.New("`account` needs `domain_id`"))
	}
	return nil
}

// rededicate makes an update's other edit while the object is dedicated, so that nobody else can use it in a form that is not meant for them.
func (m *dedicationModel) rededicate(plan *dedicationModel, dedicate func(api.Owner) error, edit func() error) error {
	to := plan.owner()
	if to == m.owner() {
		return edit()
	}
	first, second := func() error { return dedicate(to) }, edit
	if to == (api.Owner{}) {
		first, second = second, first
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}

// planDedication keeps a mistyped account from costing the object that is replaced.
func planDedication[M any](ctx context.Context, p *planning.Planner[M], prior, plan *dedicationModel) {
	if !p.Replacing() || !values.IsSet(plan.Account) || !values.IsSet(plan.DomainID) {
		return
	}
	before, after := traits.AccountModel{Account: prior.Account}, traits.AccountModel{Account: plan.Account}
	traits.RequiresReplaceAccount(ctx, p, "account", before, after, func() (api.Named, error) {
		return api.Named{ID: plan.DomainID.ValueString(), Name: prior.Account.ValueString()}, nil
	})
}
