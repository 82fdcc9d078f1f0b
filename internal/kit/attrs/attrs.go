// Package attrs builds the schema attributes that recur.
package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// Every computed attribute here keeps its prior value in a plan. One left
// unknown would turn a suppressed diff back into an update, so ModifyPlan marks
// unknown just those that an edit can change.

// ID is the id attribute.
func ID() schema.StringAttribute {
	return Computed("ID of the object.")
}

// Computed is a string that only the server sets.
func Computed(description string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description, Computed: true,
		PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
}

// ComputedBool is Computed for a flag.
func ComputedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		MarkdownDescription: description, Computed: true,
		PlanModifiers: []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
	}
}

// Required is a string that must be given.
func Required(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Required: true, Validators: validators}
}

// Optional is a string that is unset when omitted.
func Optional(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
}

// OptionalComputed is a string that the server chooses, and that is left alone, when omitted.
func OptionalComputed(description string, validators ...validator.String) schema.StringAttribute {
	attribute := Computed(description)
	attribute.Optional, attribute.Validators = true, validators
	return WithPlanModifiers(attribute, emptyIsOmitted)
}

// SDKv2 took "" for omitted, and modules pass it to leave the choice to the server.
var emptyIsOmitted = modify.UseStateIfEquivalent("An empty value counts as omitted.", func(_, configured string) bool { return configured == "" })

// OptionalComputedBool is OptionalComputed for a flag.
func OptionalComputedBool(description string) schema.BoolAttribute {
	attribute := ComputedBool(description)
	attribute.Optional = true
	return attribute
}

// OptionalComputedInt64 is OptionalComputed for a number.
func OptionalComputedInt64(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{
		MarkdownDescription: description, Optional: true, Computed: true, Validators: validators,
		PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
	}
}

// BoolWithDefault is a switch with a default; see DefaultBool.
func BoolWithDefault(description string, byDefault bool) schema.BoolAttribute {
	return schema.BoolAttribute{
		MarkdownDescription: description, Optional: true, Computed: true,
		PlanModifiers: []planmodifier.Bool{modify.DefaultBool(byDefault)},
	}
}

// WithPlanModifiers adds plan modifiers to a string.
func WithPlanModifiers(attribute schema.StringAttribute, modifiers ...planmodifier.String) schema.StringAttribute {
	attribute.PlanModifiers = append(attribute.PlanModifiers, modifiers...)
	return attribute
}

// Project is the project argument.
func Project() schema.StringAttribute {
	return OptionalComputed("The name or ID of the owning project. Defaults to the provider's `project`, or to that of the object" +
		" this one belongs to. Changing it forces a replacement.")
}

// Zone is the zone argument.
func Zone() schema.StringAttribute {
	return OptionalComputed("The name or ID of the zone. Defaults to the provider's `zone`. Changing it forces a replacement.")
}

// Tags is the tags argument.
func Tags() schema.MapAttribute {
	return schema.MapAttribute{
		MarkdownDescription: "Tags for the object. As long as this argument has never been set, tags that were added outside Terraform are left alone." +
			" Setting it to `{}`, or removing it, removes the tags.",
		ElementType: types.StringType, Optional: true, Computed: true, Validators: validate.Tags(),
	}
}

// TagsAll is the tags_all attribute.
func TagsAll() schema.MapAttribute {
	return schema.MapAttribute{
		MarkdownDescription: "All the object's tags, including the provider's `default_tags`.",
		ElementType:         types.StringType, Computed: true,
	}
}

// RequiredInt64 is a number that must be given.
func RequiredInt64(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Required: true, Validators: validators}
}

// ComputedInt64 is Computed for a number.
func ComputedInt64(description string) schema.Int64Attribute {
	attribute := OptionalComputedInt64(description)
	attribute.Optional = false
	return attribute
}

// OneOf is a word that must be given, in any letter case.
func OneOf(description string, words ...string) schema.StringAttribute {
	return WithPlanModifiers(Required(description, stringvalidator.OneOfCaseInsensitive(words...)), modify.IgnoreCase)
}

// OptionalMap is a map of strings that is unset when omitted.
func OptionalMap(description string, validators ...validator.Map) schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: description, ElementType: types.StringType, Optional: true, Validators: validators}
}

// OptionalComputedMap is OptionalComputed for a map of strings.
func OptionalComputedMap(description string, validators ...validator.Map) schema.MapAttribute {
	attribute := OptionalMap(description, validators...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Map{mapplanmodifier.UseStateForUnknown()}
	return attribute
}

// IDs is a set of IDs that must be given.
func IDs(description string, validators ...validator.Set) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Required: true,
		Validators: append(validators, setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validate.NotEmpty, validate.ID)),
	}
}

// OptionalSet is a set of strings that is unset when omitted.
func OptionalSet(description string, each ...validator.String) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true,
		Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(each...)},
	}
}

// OptionalList is OptionalSet for a list.
func OptionalList(description string, each ...validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true,
		Validators: []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(each...)},
	}
}

// OptionalWord is OptionalComputed for one of some words, in any letter case.
func OptionalWord(description string, words ...string) schema.StringAttribute {
	return WithPlanModifiers(OptionalComputed(description, validate.OneOfOrEmpty(words...)), modify.IgnoreCase)
}

// CommaList is Optional for a comma-joined list.
func CommaList(description string) schema.StringAttribute {
	return WithPlanModifiers(Optional(description), modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList))
}

// OptionalInt64 is Optional for a number.
func OptionalInt64(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Optional: true, Validators: validators}
}

// OptionalComputedList is OptionalComputed for a list of strings.
func OptionalComputedList(description string, each ...validator.String) schema.ListAttribute {
	attribute := OptionalList(description, each...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.List{listplanmodifier.UseStateForUnknown()}
	return attribute
}

// RequiredID is the ID of another object, which must be given.
func RequiredID(description string) schema.StringAttribute {
	return Required(description, validate.NotEmpty, validate.ID)
}

// RequiredPort is a port that must be given.
func RequiredPort(description string) schema.Int64Attribute {
	return RequiredInt64(description, int64validator.Between(1, 65535))
}
