package image

import (
	"context"
	"regexp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/image"
)

type osCategoryModel struct {
	lifecycle.IDModel
	Name     types.String `tfsdk:"name"`
	Featured types.Bool   `tfsdk:"is_featured"`
}

var osCategory = &lifecycle.Definition[osCategoryModel, cloudstack.OsCategory]{
	Name:      "os_category",
	Schema:    osCategorySchema,
	Arguments: args.Table{"name": {Edit: args.InPlace}, "is_featured": {Edit: args.InPlace, Default: types.BoolValue(false)}},
	Commands: kit.Commands{
		Create: []string{"addOsCategory", "listOsCategories"}, Delete: []string{"deleteOsCategory"},
		Edit: map[string][]string{"updateOsCategory": {"name", "is_featured"}},
	},
	Since:        "4.21",
	ReferredToAs: image.OSCategoryKind,
	Create: func(ctx context.Context, o *kit.Operation, m *osCategoryModel) (*api.Creation[cloudstack.OsCategory], error) {
		return o.Client.Images.AddOSCategory(ctx, m.Name.ValueString(), m.Featured.ValueBool())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *osCategoryModel) (*cloudstack.OsCategory, error) {
		return o.Client.Images.OSCategory(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *osCategoryModel, c *cloudstack.OsCategory) {
		m.ID, m.Name, m.Featured = types.StringValue(c.Id), types.StringValue(c.Name), types.BoolValue(c.Isfeatured)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *osCategoryModel) error {
		return o.Client.Images.UpdateOSCategory(ctx, m.ID.ValueString(), plan.Name.ValueString(), plan.Featured.ValueBool())
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *osCategoryModel) error {
		return o.Client.Images.DeleteOSCategory(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.OsCategory, error) {
		return o.Client.Images.SearchOSCategories(ctx, s)
	},
}

// notBlank is for the names that the server's update passes over if they hold only spaces.
var notBlank = stringvalidator.RegexMatches(regexp.MustCompile(`\S`), "must not be blank")

func osCategorySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A group of guest OS types, such as a distribution. The server refuses to delete one that still has types.",
		Attributes: map[string]schema.Attribute{
			"name":        attrs.Required("Name of the category.", notBlank, validate.FitsParameter),
			"is_featured": attrs.OptionalComputedBool("Whether the web UI offers the category when an instance is deployed."),
		},
	}
}
