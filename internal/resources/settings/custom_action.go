package settings

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type customActionModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ExtensionID    types.String `tfsdk:"extension_id"`
	Name           types.String `tfsdk:"name"`
	Description    types.String `tfsdk:"description"`
	Enabled        types.Bool   `tfsdk:"enabled"`
	RoleTypes      types.Set    `tfsdk:"allowed_role_types"`
	Timeout        types.Int64  `tfsdk:"timeout"`
	SuccessMessage types.String `tfsdk:"success_message"`
	ErrorMessage   types.String `tfsdk:"error_message"`
	Details        types.Map    `tfsdk:"details"`
	Parameters     types.List   `tfsdk:"parameter"`
}

// actionSeconds is the server's default for how long an action may run.
const actionSeconds = 3

var customAction = &lifecycle.Definition[customActionModel, settings.CustomAction]{
	Name:   "custom_action",
	Since:  extensionsSince,
	Schema: customActionSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "extension_id", "name"),
		args.All(args.Facts{Edit: args.InPlace}, "allowed_role_types", "success_message", "error_message", "details", "parameter"),
		args.Table{
			"description": {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
			"timeout":     {Edit: args.InPlace, Default: types.Int64Value(actionSeconds)},
			"enabled":     enabledFacts,
		},
	),
	Commands: kit.Commands{
		Create: []string{"addCustomAction", "listCustomActions"}, Delete: []string{"deleteCustomAction"},
		Edit: map[string][]string{
			"updateCustomAction": {"description", "enabled", "allowed_role_types", "timeout", "success_message", "error_message", "details", "parameter"},
		},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *customActionModel) (*api.Creation[settings.CustomAction], error) {
		creation, err := o.Client.Settings.CreateCustomAction(ctx, m.wanted())
		return creation, lifecycle.AdviseImport("name", err)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *customActionModel) (*settings.CustomAction, error) {
		return o.Client.Settings.CustomAction(ctx, m.ID.ValueString())
	},
	FromAPI: (*customActionModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *customActionModel) error {
		if reflect.DeepEqual(m.wanted(), plan.wanted()) {
			return nil
		}
		return o.Client.Settings.UpdateCustomAction(ctx, plan.wanted())
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *customActionModel) error {
		return o.Client.Settings.DeleteCustomAction(ctx, m.ID.ValueString())
	},
	Validate: func(config *customActionModel, diags *diag.Diagnostics) {
		validateParameters(values.Blocks[parameterBlock](config.Parameters), diags)
	},
	Plan: func(ctx context.Context, p *planning.Planner[customActionModel]) {
		if p.Replacing() {
			p.AddError(checkExtension(ctx, p.Operation, p.Plan.ExtensionID))
		}
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*settings.CustomAction, error) {
		return o.Client.Settings.SearchCustomActions(ctx, s)
	},
}

func customActionSchema() schema.Schema {
	const placeholders = " It may hold `{{actionName}}`, `{{extensionName}}` and `{{resourceName}}`."
	return schema.Schema{
		MarkdownDescription: "An operation that an extension offers on its instances, beyond those that CloudStack has.",
		Attributes: map[string]schema.Attribute{
			"extension_id": attrs.RequiredID("The ID of the extension."),
			"name": attrs.Required("Name of the action, unique in the extension. The extension's program gets it as its first argument.",
				stringvalidator.RegexMatches(regexp.MustCompile(`^[a-zA-Z0-9 _-]+$`), "must be letters, digits, spaces, _ and -")),
			"description": attrs.OptionalComputed("Description of the action. CloudStack cannot clear it.", validate.FitsParameter),
			"enabled":     attrs.OptionalComputedBool("Whether the action can be run."),
			"allowed_role_types": attrs.OptionalSet("The types of role that may see and run the action besides root administrators, who always may."+
				" They are `ResourceAdmin`, `DomainAdmin` and `User`.", stringvalidator.OneOf("ResourceAdmin", "DomainAdmin", "User")),
			"timeout":         attrs.OptionalComputedInt64("How many seconds the program may take.", int64validator.Between(1, math.MaxInt32)),
			"success_message": attrs.Optional("What the caller is told of a success."+placeholders, validate.FitsParameter),
			"error_message":   attrs.Optional("What the caller is told of a failure."+placeholders, validate.FitsParameter),
			"details": detailsAttribute("Values that CloudStack hands to the program for this action." +
				" All who may run the action can read them, so put secrets in the extension's `details`."),
		},
		Blocks: map[string]schema.Block{"parameter": parameterBlocks()},
	}
}

func (m *customActionModel) wanted() *settings.CustomAction {
	wanted := &settings.CustomAction{
		ID: m.ID.ValueString(), ExtensionID: m.ExtensionID.ValueString(), Name: m.Name.ValueString(), Description: m.Description.ValueString(),
		Enabled: isOn(m.Enabled), RoleTypes: values.ToSlice(m.RoleTypes), Timeout: cmp.Or(m.Timeout.ValueInt64(), actionSeconds),
		SuccessMessage: m.SuccessMessage.ValueString(), ErrorMessage: m.ErrorMessage.ValueString(), Details: values.ToMap(m.Details),
	}
	for _, block := range values.Blocks[parameterBlock](m.Parameters) {
		wanted.Parameters = append(wanted.Parameters, block.wanted())
	}
	return wanted
}

func (m *customActionModel) fromAPI(a *settings.CustomAction) {
	m.ID, m.ExtensionID, m.Name = types.StringValue(a.ID), types.StringValue(a.ExtensionID), types.StringValue(a.Name)
	m.Description, m.Details = values.String(m.Description, a.Description), values.Map(m.Details, a.Details)
	m.Enabled, m.Timeout = types.BoolValue(a.Enabled), types.Int64Value(a.Timeout)
	m.SuccessMessage, m.ErrorMessage = values.String(m.SuccessMessage, a.SuccessMessage), values.String(m.ErrorMessage, a.ErrorMessage)
	m.RoleTypes = values.StringSet(m.RoleTypes, slices.DeleteFunc(slices.Clone(a.RoleTypes), func(kind string) bool { return kind == settings.RootAdmins }))
	m.Parameters = readParameters(values.Blocks[parameterBlock](m.Parameters), a.Parameters)
}
