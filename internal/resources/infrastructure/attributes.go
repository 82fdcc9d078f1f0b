package infrastructure

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

func state(description string) schema.StringAttribute {
	return attrs.OptionalWord("`Enabled` or `Disabled`. "+description, infrastructure.Enabled, infrastructure.Disabled)
}

func isEnabled(state types.String) bool {
	return strings.EqualFold(state.ValueString(), infrastructure.Enabled)
}

// clearable is for what operators also set by hand, and a zone cannot work without.
func clearable(description string) schema.StringAttribute {
	attribute := attrs.Computed(description + " When omitted it is left alone; `\"\"` removes it.")
	attribute.Optional = true
	return attribute
}

// fixedID is an ID that the server may choose, and cannot change.
func fixedID(description string) schema.StringAttribute {
	return attrs.RequiresReplace(attrs.OptionalComputed(description, validate.ID))
}

// keptParent is planned by keepParent.
func keptParent(noun string) schema.StringAttribute {
	return attrs.Required("The ID of the "+noun+"."+kit.Fixed+" A new "+noun+" forces a replacement.", validate.NotEmpty, validate.ID)
}

// keepParent replaces an object only along with its parent. 0.6.0 took such an edit without effect, so
// configurations may hold one, and a replacement would take the hosts with it.
func keepParent[M any](p *kit.Planner[M], argument string, prior types.String, planned *types.String) {
	p.RequiresReplaceIf(planned.IsUnknown(), argument)
	kit.KeepFixed(&p.Response.Diagnostics, argument, prior, planned)
}

// onlyAtCreation ends the description of a credential.
const onlyAtCreation = " It is sent only at creation, and an edit is only recorded."

// writeOnly needs no version, since it is never sent again.
func writeOnly(secret string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "Like `" + secret + "`, but kept out of the plan and the state.", Optional: true, WriteOnly: true,
		Validators: []validator.String{validate.NotEmpty, stringvalidator.ConflictsWith(path.MatchRoot(secret))},
	}
}

// warnIfUnsent says that the edit of a credential changes nothing on the server.
func warnIfUnsent(diags *diag.Diagnostics, argument string, prior, planned types.String) {
	if values.IsSet(prior) && values.IsSet(planned) && !prior.Equal(planned) {
		diags.AddAttributeWarning(path.Root(argument), "`"+argument+"` is recorded, and not sent",
			"The server keeps the credentials that it got at creation. Change them there with updateHostPassword.")
	}
}

// address reads back an address in the form that it was written in.
func address(prior types.String, reported string) types.String {
	if values.SameAddress(prior.ValueString(), reported) {
		return prior
	}
	return values.String(prior, reported)
}

// requireAtCreation demands an argument that generated configuration cannot have.
func requireAtCreation[M any](p *kit.Planner[M], argument string, configured types.String) {
	if p.Creating && values.IsEmpty(configured) {
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` must be set at creation", argument)))
	}
}

var sameAddress = modify.UseStateIfEquivalent("The way an address is written does not matter.", values.SameAddress)

// setState sends a state, if one is given, in the letter case that the server demands.
func setState(state types.String, set func(string)) {
	if values.IsSet(state) {
		set(infrastructure.StateOf(isEnabled(state)))
	}
}

func changesState(prior, planned types.String) bool {
	return values.IsSet(planned) && !strings.EqualFold(prior.ValueString(), planned.ValueString())
}

// editState is setState for an update.
func editState(edits *values.Changes, prior, planned types.String, set func(string)) {
	if changesState(prior, planned) {
		edits.Any = true
		setState(planned, set)
	}
}
