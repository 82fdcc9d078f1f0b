package fastpath_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/resources/instance"
)

func TestTheInstanceNeedsNothingThatIsSkipped(t *testing.T) {
	for _, feature := range skipped(t.Context(), instance.New(), schemaOf(t.Context(), instance.New())) {
		t.Errorf("the fast path cannot run %s: say it in ValidateModel or PlanModel, or teach the fast path", feature)
	}
}

type withConfigValidators struct{ lifecycle.NativeResource }

func (withConfigValidators) ConfigValidators(context.Context) []resource.ConfigValidator { return nil }

func TestSkippedFeaturesAreFound(t *testing.T) {
	name := path.MatchRoot("name")
	validated := func(v validator.String) schema.Attribute {
		return schema.StringAttribute{Optional: true, Validators: []validator.String{v}}
	}
	modified := schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}}
	cases := map[string]schema.Schema{
		"a modifier in a block": {Blocks: map[string]schema.Block{"x": schema.ListNestedBlock{
			NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{"y": modified}},
		}}},
		"a required block": {Blocks: map[string]schema.Block{"x": schema.ListNestedBlock{Validators: []validator.List{listvalidator.IsRequired()}}}},
	}
	wrapped := setvalidator.ValueStringsAre(stringvalidator.AlsoRequires(name))
	for feature, attribute := range map[string]schema.Attribute{
		"ConflictsWith":          validated(stringvalidator.ConflictsWith(name)),
		"ExactlyOneOf":           validated(stringvalidator.ExactlyOneOf(name)),
		"a wrapped AlsoRequires": schema.SetAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.Set{wrapped}},
		"a default":              schema.StringAttribute{Computed: true, Default: stringdefault.StaticString("")},
		"a deprecation":          schema.StringAttribute{Optional: true, DeprecationMessage: "old"},
		"an unknown modifier":    schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"an unknown kind":        schema.Float64Attribute{Optional: true},
	} {
		cases[feature] = schema.Schema{Attributes: map[string]schema.Attribute{"x": attribute}}
	}
	for feature, s := range cases {
		if len(skipped(t.Context(), instance.New(), s)) == 0 {
			t.Errorf("%s went unnoticed", feature)
		}
	}
	native, _ := instance.New().(lifecycle.NativeResource)
	if len(skipped(t.Context(), withConfigValidators{native}, schema.Schema{})) == 0 {
		t.Error("ConfigValidators went unnoticed")
	}
}

func schemaOf(ctx context.Context, r resource.Resource) schema.Schema {
	var described resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &described)
	return described.Schema
}

// skipped lists what the Framework would run and the fast path would not. It goes by what
// is known to work, so a feature of a later Framework counts as skipped.
func skipped(ctx context.Context, r resource.Resource, s schema.Schema) (features []string) {
	if _, has := r.(resource.ResourceWithConfigValidators); has {
		features = append(features, "ConfigValidators")
	}
	var identity resource.IdentitySchemaResponse
	native, _ := r.(lifecycle.NativeResource)
	if native.IdentitySchema(ctx, resource.IdentitySchemaRequest{}, &identity); len(identity.IdentitySchema.Attributes) != 1 {
		features = append(features, "an identity of more than the id")
	}
	features = append(features, setFields("the schema", reflect.ValueOf(s), "Attributes", "Blocks", "Version")...)
	for name, attribute := range s.Attributes {
		features = append(features, skippedOfAttribute(ctx, name, attribute)...)
	}
	for name, block := range s.Blocks {
		features = append(features, setFields(name, reflect.ValueOf(block), "NestedObject", "Attributes", "CustomType")...)
		features = append(features, skippedInside(name, reflect.ValueOf(block.GetNestedObject()))...)
	}
	return features
}

// setFields lists the fields that are set, other than the allowed ones and those that only describe.
func setFields(name string, definition reflect.Value, allowed ...string) (features []string) {
	allowed = append(allowed, "Description", "MarkdownDescription", "Required", "Optional", "Computed", "Sensitive", "ElementType")
	for field, value := range definition.Fields() {
		if !value.IsZero() && !slices.Contains(allowed, field.Name) {
			features = append(features, field.Name+" of "+name)
		}
	}
	return features
}

// skippedInside allows validators, since the Framework validates a block that is present.
func skippedInside(name string, object reflect.Value) []string {
	features := setFields(name, object, "Attributes", "CustomType")
	for key, attribute := range object.FieldByName("Attributes").Seq2() {
		features = append(features, setFields(name+"."+key.String(), attribute.Elem(), "Validators")...)
	}
	return features
}

func skippedOfAttribute(ctx context.Context, name string, attribute schema.Attribute) []string {
	features := setFields(name, reflect.ValueOf(attribute), "Validators", "PlanModifiers", "WriteOnly")
	var runs bool
	one := []attr.Value{types.StringValue("a")}
	switch a := attribute.(type) {
	case schema.StringAttribute:
		runs = knownModifiers(a.PlanModifiers) && standAlone(ctx, a.Validators, validator.String.ValidateString,
			validator.StringRequest{}, validator.StringRequest{ConfigValue: types.StringValue("a")})
	case schema.Int64Attribute:
		runs = knownModifiers(a.PlanModifiers) && standAlone(ctx, a.Validators, validator.Int64.ValidateInt64,
			validator.Int64Request{}, validator.Int64Request{ConfigValue: types.Int64Value(1)})
	case schema.BoolAttribute:
		runs = knownModifiers(a.PlanModifiers) && len(a.Validators) == 0
	case schema.ListAttribute:
		runs = knownModifiers(a.PlanModifiers) && standAlone(ctx, a.Validators, validator.List.ValidateList,
			validator.ListRequest{}, validator.ListRequest{ConfigValue: types.ListValueMust(types.StringType, one)})
	case schema.SetAttribute:
		runs = knownModifiers(a.PlanModifiers) && standAlone(ctx, a.Validators, validator.Set.ValidateSet,
			validator.SetRequest{}, validator.SetRequest{ConfigValue: types.SetValueMust(types.StringType, one)})
	case schema.MapAttribute:
		runs = knownModifiers(a.PlanModifiers) && standAlone(ctx, a.Validators, validator.Map.ValidateMap,
			validator.MapRequest{}, validator.MapRequest{ConfigValue: values.StringMap(map[string]string{"a": "a"})})
	case schema.ListNestedAttribute:
		return append(setFields(name, reflect.ValueOf(a), "NestedObject"), skippedInside(name, reflect.ValueOf(a.NestedObject))...)
	}
	if !runs {
		features = append(features, "the kind, a validator or a plan modifier of "+name)
	}
	return features
}

// knownModifiers reports modifiers that read no more than their own attribute.
func knownModifiers[Modifier planmodifier.Describer](modifiers []Modifier) bool {
	return !slices.ContainsFunc(modifiers, func(m Modifier) bool {
		kind := reflect.TypeOf(m)
		return kind.PkgPath() != reflect.TypeOf(modify.IgnoreCase).PkgPath() && kind.Name() != "useStateForUnknownModifier"
	})
}

// standAlone reports validators that accept null, which the fast path does not show them,
// and that do without the rest of the configuration, which it does not have.
func standAlone[V, Request, Response any](ctx context.Context, all []V, run func(V, context.Context, Request, *Response), null, set Request) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	var onNull Response
	for _, each := range all {
		run(each, ctx, null, &onNull)
		run(each, ctx, set, new(Response))
	}
	return reflect.ValueOf(onNull).IsZero()
}
