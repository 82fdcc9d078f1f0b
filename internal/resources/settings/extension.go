package settings

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type extensionModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Type        types.String `tfsdk:"type"`
	Path        types.String `tfsdk:"path"`
	FullPath    types.String `tfsdk:"full_path"`
	Details     types.Map    `tfsdk:"details"`
	PreparesVM  types.Bool   `tfsdk:"orchestrator_requires_prepare_vm"`
	Enabled     types.Bool   `tfsdk:"enabled"`
}

// extensionsSince is the first release that has extensions, and orchestrator is their one type.
const extensionsSince, orchestrator = "4.21", "Orchestrator"

var extension = &lifecycle.Definition[extensionModel, settings.Extension]{
	Name:   "extension",
	Since:  extensionsSince,
	Schema: extensionSchema,
	Arguments: args.Table{
		"name":        {Edit: args.Replaces},
		"type":        {Edit: args.Replaces, Default: types.StringValue(orchestrator)},
		"path":        {Edit: args.Replaces, Omitted: args.ServerChooses},
		"description": {Edit: args.InPlace},
		"details":     {Edit: args.InPlace},
		"enabled":     enabledFacts,

		"orchestrator_requires_prepare_vm": {Edit: args.InPlace, Default: types.BoolValue(false)},
	},
	Commands: kit.Commands{
		Create: []string{"createExtension", "listExtensions"}, Delete: []string{"deleteExtension"},
		Edit: map[string][]string{"updateExtension": {"description", "details", "enabled", "orchestrator_requires_prepare_vm"}},
	},
	Create: createExtension,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *extensionModel, made *settings.Extension) error {
		plan.Enabled = types.BoolValue(isOn(plan.Enabled))
		err := updateExtension(ctx, o, m, plan)
		if err == nil {
			made.State = settings.StateOf(plan.Enabled.ValueBool())
		}
		return err
	},
	Find: func(ctx context.Context, o *kit.Operation, m *extensionModel) (*settings.Extension, error) {
		return o.Client.Settings.Extension(ctx, m.ID.ValueString())
	},
	FromAPI: (*extensionModel).fromAPI,
	Update:  updateExtension,
	Delete: func(ctx context.Context, o *kit.Operation, m *extensionModel) error {
		return o.Client.Settings.DeleteExtension(ctx, m.ID.ValueString())
	},
	Plan: func(ctx context.Context, p *planning.Planner[extensionModel]) {
		if p.Creating && isOn(p.Plan.Enabled) && !p.Config.Enabled.IsUnknown() && !p.Diagnostics.HasError() {
			p.RequireCommand(ctx, p.Diagnostics, path.Root("enabled"), "updateExtension")
		}
	},
	Users: &lifecycle.Users[extensionModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *extensionModel) []string {
			return o.Client.Settings.ExtensionUsers(ctx, m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*settings.Extension, error) {
		return o.Client.Settings.SearchExtensions(ctx, s)
	},
}

var programPath = validate.String("must be a file within the extension's directory", func(written string) error {
	steps := strings.Split(written, "/")
	if len(steps) > 2 || strings.Contains(written, `\`) || slices.ContainsFunc(steps, func(step string) bool { return strings.Trim(step, ".") == "" }) {
		return errors.New("it must be a file in the extension's own directory or in one directory within it, such as run.sh or bin/run.sh")
	}
	return nil
})

// detailsAttribute is a map that the server hands to an extension's program. Its keys become part of a parameter's name.
func detailsAttribute(description string) schema.MapAttribute {
	return attrs.OptionalMap(description,
		mapvalidator.KeysAre(stringvalidator.RegexMatches(regexp.MustCompile(`^[^\[\]]+$`), "must not be empty or hold [ or ]"), validate.FitsParameter),
		mapvalidator.ValueStringsAre(validate.String("must fit the server's table", func(value string) error {
			// The Framework's own validator would quote the value, which may be a secret.
			if utf8.RuneCountInString(value) > longestDetail {
				return fmt.Errorf("the value has more than %d characters", longestDetail)
			}
			return nil
		})))
}

const longestDetail = 255

func extensionSchema() schema.Schema {
	details := detailsAttribute("Values that CloudStack hands to the program on every call, such as an address or a token. They are kept in state.")
	details.Sensitive = true
	return schema.Schema{
		MarkdownDescription: "An extension: a program on the management servers through which CloudStack runs instances on a hypervisor that it" +
			" does not know. Put it in charge of a cluster with `cloudstack_extension_registration`." +
			" This resource does not install the program, and a destroy leaves its files in place." +
			" The server deletes only an extension without registrations, custom actions and templates.",
		Attributes: map[string]schema.Attribute{
			"name":        attrs.Required("Name of the extension, unique in the cloud. The server names the extension's directory after it.", validate.NotEmpty),
			"description": attrs.Optional("Description of the extension.", validate.FitsParameter),
			"type":        attrs.OptionalWord("The type of the extension. CloudStack has only `Orchestrator`.", orchestrator),
			"path": attrs.OptionalComputed("The program's file within the extension's own directory, such as `run.py` or `bin/run.sh`."+
				" Defaults to the directory's name with `.sh`. Where a file that ends in `.sh` is missing, enabling the extension writes a sample script.",
				programPath, validate.FitsParameter),
			"full_path": attrs.Computed("Where the program must be on each management server."),
			"details":   details,
			"enabled":   attrs.OptionalComputedBool("Whether CloudStack uses the extension."),

			"orchestrator_requires_prepare_vm": attrs.OptionalComputedBool("Whether CloudStack calls the program's `prepare` before an instance's first start."),
		},
	}
}

func (m *extensionModel) fromAPI(e *settings.Extension) {
	m.ID, m.Name, m.FullPath = types.StringValue(e.ID), types.StringValue(e.Name), types.StringValue(e.FullPath)
	m.Description, m.Type = values.String(m.Description, e.Description), values.StringIgnoreCase(m.Type, e.Type)
	m.Details, m.PreparesVM, m.Enabled = values.Map(m.Details, e.Details), types.BoolValue(e.PreparesVM), types.BoolValue(e.State == settings.Enabled)
	if !values.IsSet(m.Path) || !strings.HasSuffix(e.FullPath, "/"+m.Path.ValueString()) {
		m.Path = types.StringValue(e.Path())
	}
}

func createExtension(ctx context.Context, o *kit.Operation, m *extensionModel) (*api.Creation[settings.Extension], error) {
	p := &cloudstack.CreateExtensionParams{}
	p.SetName(m.Name.ValueString())
	p.SetType(orchestrator)
	p.SetOrchestratorrequirespreparevm(m.PreparesVM.ValueBool())
	p.SetDetails(values.ToMap(m.Details))
	values.SetString(m.Description, p.SetDescription)
	creation, err := o.Client.Settings.CreateExtension(ctx, p, m.Path.ValueString())
	return creation, lifecycle.AdviseImport("name", err)
}

func updateExtension(ctx context.Context, o *kit.Operation, m, plan *extensionModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateExtensionParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.Bool(m.PreparesVM, plan.PreparesVM, p.SetOrchestratorrequirespreparevm)
	edits.Bool(m.Enabled, plan.Enabled, func(on bool) { p.SetState(settings.StateOf(on)) })
	if details := values.ToMap(plan.Details); values.HasChange(m.Details, plan.Details) {
		edits.Any = true
		p.SetDetails(details)
		p.SetCleanupdetails(len(details) == 0)
	}
	if !edits.Any {
		return nil
	}
	err := o.Client.Settings.UpdateExtension(ctx, p)
	if api.IsRefusal(err, "path is not ready") {
		return errs.OnAttribute("enabled", fmt.Errorf("%w. Each management server must be able to write %s, or have that file", err, m.FullPath.ValueString()))
	}
	return err
}
