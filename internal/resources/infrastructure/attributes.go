package infrastructure

import (
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// The facts that many arguments share.
var (
	inPlace  = args.Facts{Edit: args.InPlace}
	replaces = args.Facts{Edit: args.Replaces}
	// chosenOnce is for what the server works out if it is omitted, and cannot change.
	chosenOnce = args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses}
	// irreversible is for what the server can change, but not clear.
	irreversible = args.Facts{Edit: args.InPlace, Default: none, Irreversible: true}
	// A credential is sent only at creation.
	login    = args.Facts{Edit: args.Fixed, Unreported: true}
	password = args.Facts{Edit: args.Fixed, Unreported: true, WriteOnly: true}

	onByDefault  = args.Facts{Edit: args.InPlace, Default: types.BoolValue(true)}
	offByDefault = args.Facts{Edit: args.InPlace, Default: types.BoolValue(false)}

	none = types.StringValue("")
)

func inPlaceOr(byDefault string) args.Facts {
	return args.Facts{Edit: args.InPlace, Default: types.StringValue(byDefault)}
}

// slowStep is the default timeout where the server sets up machines, copies a template or stops instances.
const slowStep = 30 * time.Minute

func state(description string) schema.StringAttribute {
	return attrs.OptionalWord(strings.TrimSpace("`Enabled` or `Disabled`. "+description), infrastructure.Enabled, infrastructure.Disabled)
}

func isEnabled(state types.String) bool {
	return strings.EqualFold(state.ValueString(), infrastructure.Enabled)
}

// clearable is for what operators also set by hand, and a zone cannot work without.
func clearable(description string) schema.StringAttribute {
	attribute := attrs.Computed(description + " If this argument was never set, the server's value is left alone. `\"\"` clears it.")
	attribute.Optional = true
	return attribute
}

func optionalID(description string) schema.StringAttribute {
	return attrs.OptionalComputed(description, validate.ID)
}

// hypervisorName is the hypervisor of a cluster or a host.
func hypervisorName() schema.StringAttribute {
	return attrs.WithPlanModifiers(attrs.Required("The hypervisor, such as `KVM`, `XenServer` or `VMware`.", validate.NotEmpty), modify.IgnoreCase)
}

// address reads back an address in the form that it was written in.
func address(prior types.String, reported string) types.String {
	if values.SameAddress(prior.ValueString(), reported) {
		return prior
	}
	return values.String(prior, reported)
}

// requireAtCreation demands an argument that generated configuration cannot have.
func requireAtCreation[M any](p *planning.Planner[M], argument string, configured types.String) {
	if p.Creating && values.IsEmpty(configured) {
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` must be set at creation", argument)))
	}
}

func ipv6(description string) schema.StringAttribute {
	return attrs.WithPlanModifiers(attrs.OptionalComputed(description, validate.IPv6), sameAddress)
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

// isOn reads a flag that defaults to true.
func isOn(flag types.Bool) bool { return !flag.Equal(types.BoolValue(false)) }

// applyThatFirst ends the refusal of a replacement for something that this same plan may put right.
const applyThatFirst = "If this plan changes that, apply it first, with -target"

func placeOf(level infrastructure.Level, id types.String) infrastructure.Place {
	return infrastructure.Place{Level: level, ID: id.ValueString()}
}
