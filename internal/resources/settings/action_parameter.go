package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/settings"
)

// parameterBlock is a value that a custom action asks for.
type parameterBlock struct {
	Name     types.String `tfsdk:"name"`
	Type     types.String `tfsdk:"type"`
	Format   types.String `tfsdk:"validation_format"`
	Options  types.List   `tfsdk:"value_options"`
	Required types.Bool   `tfsdk:"required"`
}

const textType, numberType, decimalFormat, noFormat = "STRING", "NUMBER", "DECIMAL", "NONE"

// typeOfFormat gives the one type of parameter that each format is for.
var typeOfFormat = map[string]string{"UUID": textType, "EMAIL": textType, "PASSWORD": textType, "URL": textType, decimalFormat: numberType}

func parameterBlocks() schema.ListNestedBlock {
	trimmed := validate.String("must not begin or end with a space", func(option string) error {
		if option != strings.TrimSpace(option) {
			return errors.New("the value begins or ends with a space, which the server would drop")
		}
		return nil
	})
	return schema.ListNestedBlock{
		MarkdownDescription: "A value that the action asks its caller for.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the parameter.", validate.NotEmpty),
			"type": attrs.Required("`STRING`, `NUMBER`, `BOOLEAN` or `DATE`.", stringvalidator.OneOfCaseInsensitive(textType, numberType, "BOOLEAN", "DATE")),
			"validation_format": attrs.Optional("For a string, `UUID`, `EMAIL`, `PASSWORD` or `URL`. For a number that need not be whole, `DECIMAL`.",
				validate.OneOfOrEmpty(slices.Sorted(maps.Keys(typeOfFormat))...)),
			"value_options": attrs.OptionalList("For a string or a number, the only values that are allowed.", validate.NotEmpty, validate.NoComma, trimmed),
			"required":      schema.BoolAttribute{MarkdownDescription: "Whether the caller must give it. Defaults to false.", Optional: true},
		}},
	}
}

func (b parameterBlock) wanted() settings.ActionParameter {
	wanted := settings.ActionParameter{
		Name: b.Name.ValueString(), Type: strings.ToUpper(b.Type.ValueString()), Format: strings.ToUpper(b.Format.ValueString()), Required: b.Required.ValueBool(),
	}
	for _, option := range values.ToSlice(b.Options) {
		wanted.Options = append(wanted.Options, settings.Option(option))
	}
	return wanted
}

func validateParameters(blocks []parameterBlock, diags *diag.Diagnostics) {
	for i, block := range blocks {
		argument, err := block.check()
		if values.IsKnown(block.Name) && slices.ContainsFunc(blocks[:i], func(earlier parameterBlock) bool { return earlier.Name.Equal(block.Name) }) {
			argument, err = "name", fmt.Errorf("the parameter %s is declared twice", block.Name)
		}
		errs.Add(diags, "Invalid parameter", errs.AtPath(path.Root("parameter").AtListIndex(i).AtName(argument), err))
	}
}

// check returns the argument that does not suit the parameter's type, if there is one.
func (b parameterBlock) check() (argument string, _ error) {
	wanted := b.wanted()
	switch needed := typeOfFormat[wanted.Format]; {
	case b.Type.IsUnknown() || b.Format.IsUnknown():
		return "", nil
	case needed != "" && needed != wanted.Type:
		return "validation_format", fmt.Errorf("the format %s is for the type %s", wanted.Format, needed)
	case len(wanted.Options) > 0 && wanted.Type != textType && wanted.Type != numberType:
		return "value_options", fmt.Errorf("only the types %s and %s can have options", textType, numberType)
	}
	for _, option := range wanted.Options {
		_, err := strconv.ParseInt(string(option), 10, 32)
		if wanted.Format == decimalFormat {
			_, err = strconv.ParseFloat(string(option), 32)
		}
		if wanted.Type == numberType && err != nil {
			return "value_options", fmt.Errorf("%q is not a number that fits 32 bits, and only the format %s allows a fraction", option, decimalFormat)
		}
	}
	return "", nil
}

func readParameters(prior []parameterBlock, held []settings.ActionParameter) types.List {
	var blocks []parameterBlock
	for _, parameter := range held {
		var block parameterBlock
		if at := slices.IndexFunc(prior, func(b parameterBlock) bool { return b.Name.ValueString() == parameter.Name }); at >= 0 {
			block = prior[at]
		}
		if parameter.Format == noFormat {
			parameter.Format = ""
		}
		blocks = append(blocks, parameterBlock{
			types.StringValue(parameter.Name), values.StringIgnoreCase(block.Type, parameter.Type), values.StringIgnoreCase(block.Format, parameter.Format),
			readOptions(block.Options, parameter), values.Bool(block.Required, parameter.Required),
		})
	}
	return values.BlockList(types.ListNull(parameterBlocks().NestedObject.Type()), blocks)
}

// readOptions keeps the user's spelling of numbers, which the server parses and prints again.
func readOptions(prior types.List, held settings.ActionParameter) types.List {
	same := func(written string, reported settings.Option) bool {
		a, err := strconv.ParseFloat(written, 32)
		b, _ := strconv.ParseFloat(string(reported), 32)
		return written == string(reported) || held.Type == numberType && err == nil && a == b
	}
	if values.IsKnown(prior) && slices.EqualFunc(values.ToSlice(prior), held.Options, same) {
		return prior
	}
	var options []string
	for _, option := range held.Options {
		options = append(options, string(option))
	}
	return values.StringList(types.ListNull(types.StringType), options)
}
