package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// Sensitive hides a string from the CLI's output.
func Sensitive(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.Sensitive = true
	return attribute
}

// Secret is an argument that is kept in state, and has a write-only form.
func Secret(description string, validators ...validator.String) schema.StringAttribute {
	return Sensitive(Optional(description+" It is kept in state.", validators...))
}
