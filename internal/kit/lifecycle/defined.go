package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// defined is the resource that runs a Definition.
type defined[M, T any] struct {
	Resource
	Definition *Definition[M, T]
}

var (
	_ NativeResource                      = (*defined[struct{}, struct{}])(nil)
	_ resource.ResourceWithModifyPlan     = (*defined[struct{}, struct{}])(nil)
	_ resource.ResourceWithValidateConfig = (*defined[struct{}, struct{}])(nil)
	_ resource.ResourceWithMoveState      = (*defined[struct{}, struct{}])(nil)
)

// importingKey lasts from an import to the read that follows it.
const importingKey private.Key[bool] = "importing"

func (r *defined[M, T]) operation(diags *diag.Diagnostics, state private.State) *kit.Operation {
	return &kit.Operation{Provider: r.Provider, Diagnostics: diags, Private: state}
}

func (r *defined[M, T]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	d := r.Definition
	s := d.Schema()
	attributes := d.traitAttributes()
	attributes["id"] = attrs.ID()
	maps.Copy(attributes, s.Attributes)
	if name, isText := attributes["name"].(schema.StringAttribute); isText && (name.Required || name.Optional) {
		name.Validators = append(slices.Clone(name.Validators), validate.FitsParameter)
		attributes["name"] = name
	}
	d.Arguments.Complete(attributes)
	s.Attributes = attributes
	if _, waits := trait[traits.Timed](new(M)); waits {
		s.Blocks = maps.Collect(maps.All(s.Blocks))
		s.Blocks["timeouts"] = d.Timeouts.Block(ctx)
	}
	resp.Schema = s
}

func (d *Definition[M, T]) traitAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	if d.Owner != nil {
		maps.Copy(attributes, mustHave[traits.Owned](new(M)).OwnerArguments().Attributes())
	}
	if d.Zone != nil {
		attributes["zone"] = attrs.Zone()
	}
	if d.Tags != nil {
		attributes["tags"], attributes["tags_all"] = attrs.Tags(), attrs.TagsAll()
	}
	if d.TakesAlong != nil {
		attributes[forceArgument] = forceAttribute()
	}
	return attributes
}

// trait finds a part of a model by the method that an embedded struct gives it.
func trait[I, M any](m *M) (I, bool) {
	part, has := any(m).(I)
	return part, has
}

// mustHave is trait where the definition promises the part. No input can break that promise, and every test would show it.
func mustHave[I, M any](m *M) I {
	part, has := trait[I](m)
	if !has {
		panic(fmt.Sprintf("%T lacks the fields of a trait that its definition has", m))
	}
	return part
}

func (r *defined[M, T]) IdentitySchema(ctx context.Context, req resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	if r.Resource.IdentitySchema(ctx, req, resp); r.Definition.Identity != nil {
		resp.IdentitySchema.Attributes = r.Definition.Identity.Attributes
	}
}

func (r *defined[M, T]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if r.Definition.Import == nil {
		r.Resource.ImportState(ctx, req, resp)
	} else {
		o := r.operation(&resp.Diagnostics, resp.Private)
		o.Importing = true
		r.Definition.Import(ctx, o, req, resp)
	}
	MarkImport(ctx, resp)
}

func (r *defined[M, T]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config M
	if r.Definition.Validate != nil && !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		r.Definition.Validate(&config, &resp.Diagnostics)
	}
}

func (r *defined[M, T]) MoveState(ctx context.Context) []resource.StateMover {
	if r.Definition.Movers == nil {
		return nil
	}
	return r.Definition.Movers(ctx)
}
