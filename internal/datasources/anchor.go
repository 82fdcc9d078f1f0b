package datasources

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit/validate"
)

// anchorID is the argument that narrows a search to the copies of one object, such as the snapshots of a volume.
func anchorID(original, found string) schema.Attribute {
	return schema.StringAttribute{
		MarkdownDescription: "The ID of the " + original + ", which is found in any project unless `project` is set." +
			" When omitted, it reports that of the " + found + " found.",
		Optional: true, Computed: true, Validators: []validator.String{validate.NotEmpty, validate.ID},
	}
}
