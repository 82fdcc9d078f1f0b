// Package sdkv2 is for the types that 0.6.0 has. Its state holds "", 0, [] or {} for an
// argument that is not set, and sometimes null for one that is set to such a value.
package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
)

// Optional is attrs.Optional that keeps an empty value in state, where null would be a diff. Only a computed attribute may.
func Optional(description string, validators ...validator.String) schema.StringAttribute {
	attribute := attrs.Optional(description, validators...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.String{modify.NullIfOmitted}
	return attribute
}

// OptionalInt64 is Optional for a number.
func OptionalInt64(description string, validators ...validator.Int64) schema.Int64Attribute {
	attribute := attrs.OptionalInt64(description, validators...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Int64{modify.NullIfOmitted}
	return attribute
}

// OptionalMap is Optional for a map of strings.
func OptionalMap(description string, validators ...validator.Map) schema.MapAttribute {
	attribute := attrs.OptionalMap(description, validators...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Map{modify.NullIfOmitted}
	return attribute
}

// OptionalSet is Optional for a set of strings.
func OptionalSet(description string, each ...validator.String) schema.SetAttribute {
	attribute := attrs.OptionalSet(description, each...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Set{modify.NullIfOmitted}
	return attribute
}

// OptionalList is Optional for a list of strings.
func OptionalList(description string, each ...validator.String) schema.ListAttribute {
	attribute := attrs.OptionalList(description, each...)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.List{modify.NullIfOmitted}
	return attribute
}

// CommaList is Optional for a comma-joined list.
func CommaList(description string) schema.StringAttribute {
	return attrs.WithPlanModifiers(Optional(description), modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList))
}

// Secret is Optional for a secret.
func Secret(description string, validators ...validator.String) schema.StringAttribute {
	return attrs.Sensitive(Optional(description+" It is kept in state.", validators...))
}
