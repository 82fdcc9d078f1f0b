package identity

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/identity"
)

// ruleFields is a `permission` block, as both a role and a project's role have them.
type ruleFields struct {
	Rule        types.String `tfsdk:"rule"`
	Permission  types.String `tfsdk:"permission"`
	Description types.String `tfsdk:"description"`
}

// ruleBlocks is the schema of those blocks, with any further attributes.
func ruleBlocks(more map[string]schema.Attribute) schema.ListNestedBlock {
	attributes := map[string]schema.Attribute{
		"rule": attrs.Required("A command's name, in which `*` stands for anything. Letter case does not matter.",
			stringvalidator.RegexMatches(regexp.MustCompile(`^[a-zA-Z0-9*]+$`), "must be letters, digits and *"), validate.FitsParameter),
		"permission": attrs.Required("`allow` or `deny`.", stringvalidator.OneOfCaseInsensitive("allow", "deny")),
		"description": attrs.Optional("Description of the rule. CloudStack cannot edit it, so the rule is deleted and created again."+
			" During that moment, a temporary rule keeps a denial in force.", validate.FitsParameter),
	}
	maps.Copy(attributes, more)
	return schema.ListNestedBlock{MarkdownDescription: "A rule.", NestedObject: schema.NestedBlockObject{Attributes: attributes}}
}

func (f ruleFields) known() bool {
	return !f.Rule.IsUnknown() && !f.Permission.IsUnknown() && !f.Description.IsUnknown()
}

func (f ruleFields) rule() *identity.RoleRule {
	return &identity.RoleRule{Rule: f.Rule.ValueString(), Permission: strings.ToLower(f.Permission.ValueString()), Description: f.Description.ValueString()}
}

// read returns the server's rule in this block's spelling.
func (f ruleFields) read(held *identity.RoleRule) ruleFields {
	return ruleFields{
		values.StringIgnoreCase(f.Rule, held.Rule), values.StringIgnoreCase(f.Permission, held.Permission), values.String(f.Description, held.Description),
	}
}

// ruleTexts holds the rules that a configuration has declared so far.
type ruleTexts map[string]bool

// add refuses the rule of the block at an index if an earlier block has it.
func (seen ruleTexts) add(index int, rule types.String) error {
	text := strings.ToLower(rule.ValueString())
	if seen[text] && values.IsKnown(rule) {
		return errs.AtPath(path.Root("permission").AtListIndex(index).AtName("rule"),
			fmt.Errorf("the rule %s is declared twice, and a role can hold it only once", rule))
	}
	seen[text] = true
	return nil
}
