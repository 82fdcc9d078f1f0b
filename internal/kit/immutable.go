package kit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/raw"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// Immutable is RequiresReplace for a type whose 0.6.0 state may hold edits that the server never got.
// No such argument can drift, so where a refresh contradicts state, the value was never applied. That is
// a warning for as long as the configuration keeps it, and only a later edit replaces the object.
type Immutable struct {
	// Arguments names them, a nested one as parent.child.
	Arguments []string
	// Defaults holds the server's default for the strings of which that means the same as none.
	Defaults map[string]string
}

// unappliedKey holds, in private state, the values that were never applied, by argument.
const unappliedKey = "unapplied"

// Describe says so in the arguments' descriptions.
func (im Immutable) Describe(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	for _, argument := range im.Arguments {
		in, name := attributes, argument
		if parent, child, nested := strings.Cut(argument, "."); nested {
			object, _ := attributes[parent].(schema.SingleNestedAttribute)
			in, name = object.Attributes, child
		}
		in[name] = withNote(in[name], " Changing it forces a replacement.")
	}
	return attributes
}

func withNote(attribute schema.Attribute, note string) schema.Attribute {
	switch a := attribute.(type) {
	case schema.StringAttribute:
		a.MarkdownDescription += note
		return a
	case schema.BoolAttribute:
		a.MarkdownDescription += note
		return a
	case schema.Int64Attribute:
		a.MarkdownDescription += note
		return a
	case schema.SetAttribute:
		a.MarkdownDescription += note
		return a
	case schema.MapAttribute:
		a.MarkdownDescription += note
		return a
	}
	panic(fmt.Sprintf("%T cannot be immutable", attribute))
}

// Refreshed notes the values that the refresh has contradicted. Call it after RunRead.
func (im Immutable) Refreshed(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if resp.Diagnostics.HasError() || resp.State.Raw.IsNull() {
		return
	}
	unapplied := map[string]string{}
	if earlier := GetPrivate[map[string]string](ctx, req.Private, unappliedKey, &resp.Diagnostics); earlier != nil {
		unapplied = *earlier
	}
	for _, argument := range im.Arguments {
		before, held := valueAt(req.State.Raw, argument), valueAt(resp.State.Raw, argument)
		if before.IsNull() || im.same(argument, before, held) {
			continue
		}
		unapplied[argument] = before.String()
		// A plan may keep a prior value against the configuration only if it is not null.
		if held.IsNull() {
			var err error
			resp.State.Raw, err = withValueAt(resp.State.Raw, argument, zeroOf(before.Type()))
			errs.Add(&resp.Diagnostics, "Cannot save "+argument, err)
		}
	}
	if len(unapplied) > 0 {
		SetPrivate(ctx, resp.Private, unappliedKey, &unapplied, &resp.Diagnostics)
	}
}

// Plan replaces the object for an edit. Call it once the rest of the plan is saved.
func (im Immutable) Plan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	unapplied := GetPrivate[map[string]string](ctx, req.Private, unappliedKey, &resp.Diagnostics)
	for _, argument := range im.Arguments {
		prior, planned := valueAt(req.State.Raw, argument), valueAt(resp.Plan.Raw, argument)
		parent, _, _ := strings.Cut(argument, ".")
		switch {
		case im.same(argument, prior, planned):
		case unapplied != nil && !planned.IsNull() && (*unapplied)[argument] == planned.String():
			var err error
			resp.Plan.Raw, err = withValueAt(resp.Plan.Raw, argument, prior)
			errs.Add(&resp.Diagnostics, "Cannot plan "+argument, err)
			resp.Diagnostics.AddAttributeWarning(path.Root(parent), fmt.Sprintf("`%s` was never applied", argument),
				"The server holds another value, which state now shows, and cannot change it. Set that one, or get this one with -replace.")
		default:
			resp.RequiresReplace.Append(path.Root(parent))
		}
	}
}

func (im Immutable) same(argument string, a, b tftypes.Value) bool {
	unset := func(v tftypes.Value) bool {
		return v.IsNull() || v.IsKnown() && (v.Equal(zeroOf(v.Type())) || v.Equal(tftypes.NewValue(tftypes.String, im.Defaults[argument])))
	}
	return unset(a) && unset(b) || !a.IsNull() && !b.IsNull() && a.Equal(b)
}

// valueAt is null within a parent that is, and unknown likewise.
func valueAt(object tftypes.Value, argument string) tftypes.Value {
	for name := range strings.SplitSeq(argument, ".") {
		if object.IsNull() || !object.IsKnown() {
			break
		}
		object = raw.Entries(object)[name]
	}
	return object
}

func withValueAt(object tftypes.Value, argument string, value tftypes.Value) (tftypes.Value, error) {
	at := tftypes.NewAttributePath()
	for name := range strings.SplitSeq(argument, ".") {
		at = at.WithAttributeName(name)
	}
	return tftypes.Transform(object, func(here *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if here.Equal(at) {
			return value, nil
		}
		return v, nil
	})
}

func zeroOf(kind tftypes.Type) tftypes.Value {
	switch {
	case kind.Is(tftypes.Bool):
		return tftypes.NewValue(kind, false)
	case kind.Is(tftypes.Number):
		return tftypes.NewValue(kind, 0)
	case kind.Is(tftypes.String):
		return tftypes.NewValue(kind, "")
	case kind.Is(tftypes.Map{}):
		return tftypes.NewValue(kind, map[string]tftypes.Value{})
	}
	return tftypes.NewValue(kind, []tftypes.Value{})
}

// With adds arguments.
func (im Immutable) With(arguments ...string) Immutable {
	return Immutable{slices.Concat(im.Arguments, arguments), im.Defaults}
}
