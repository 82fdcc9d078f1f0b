package autoscale

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
)

// editsPause ends the description of a type that running groups do not let change.
const editsPause = " During an edit, the provider disables the groups that use it and then enables them again. Their instances keep running."

// scalingTimeout allows for a change that first waits until a group has started its instances, one after another.
const scalingTimeout = 30 * time.Minute

// ownerModel is embedded by the types that have no parent to take their owner from.
type ownerModel struct {
	Account   types.String `tfsdk:"account_name"`
	DomainID  types.String `tfsdk:"domain_id"`
	ProjectID types.String `tfsdk:"project_id"`
}

// OwnerArguments gives the account's argument the name that it has in 0.6.0.
func (m *ownerModel) OwnerArguments() traits.OwnerArguments {
	return traits.OwnerArguments{Project: &m.ProjectID, Account: &m.Account, DomainID: &m.DomainID, ProjectByID: true, AccountArgument: "account_name"}
}

// readAccount names the owner even if that is the caller, as 0.6.0 did.
func (m *ownerModel) readAccount(account, domainID string) {
	m.Account, m.DomainID = values.Stable(m.Account, account), values.Stable(m.DomainID, domainID)
}

var displayFacts = args.Facts{Edit: args.InPlace, Default: types.BoolValue(true)}

func displayAttribute() schema.BoolAttribute {
	return attrs.OptionalComputedBool("Whether the owner sees the object in listings. Only a root administrator can hide it.")
}

// planDisplay leaves out an edit that the server would ignore, and that 0.6.0 accepted.
func planDisplay[M any](ctx context.Context, p *planning.Planner[M], prior types.Bool, planned *types.Bool) {
	if !planned.Equal(types.BoolValue(false)) || planned.Equal(prior) || !p.Client.BelowRootAdmin(ctx) {
		return
	}
	p.Diagnostics.AddAttributeWarning(path.Root("display"), "`display = false` has no effect", "Only a root administrator can hide an object.")
	if values.IsKnown(prior) {
		*planned = prior
	}
}

// setChangedIDs is Changes.String for a set of IDs.
func setChangedIDs(edits *values.Changes, prior, planned types.Set, set func([]string)) {
	if values.HasChange(prior, planned) {
		edits.Any = true
		set(values.ToSlice(planned))
	}
}
