package listing

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/validate"
)

// Narrowing is a set of the arguments that a search takes.
type Narrowing int

// The arguments. WithinAccount is `account` and `domain_id`, and WithinDomain is the latter alone.
const (
	WithinProject Narrowing = 1 << iota
	WithinAccount
	WithinDomain
	WithinZone
	WithTags
)

// ListSchema is the schema of a list resource that takes these arguments.
func (n Narrowing) ListSchema(description string) schema.Schema {
	attributes := map[string]schema.Attribute{}
	text := func(wanted Narrowing, name, description string, validators ...validator.String) {
		if n&wanted != 0 {
			attributes[name] = schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
		}
	}
	text(WithinProject, "project", ScopeProject)
	text(WithinAccount, "account", ScopeAccount, stringvalidator.AlsoRequires(path.MatchRoot("domain_id")))
	text(WithinAccount|WithinDomain, "domain_id", ScopeDomain, validate.ID)
	text(WithinZone, "zone", ScopeZone)
	if n&WithTags != 0 {
		attributes["tags"] = schema.MapAttribute{MarkdownDescription: ScopeTags, ElementType: types.StringType, Optional: true, Validators: validate.Tags()}
	}
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}
