package steady

import (
	"bytes"
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

// layout pairs a model's fields with its schema once, where the Framework does so on every Get and Set.
type layout[M any] struct {
	version int64
	kind    tftypes.Object
	fields  []field[M]
}

type field[M any] struct {
	name  string
	index []int
	kind  attr.Type
	// attribute is nil for a block.
	attribute schema.Attribute
}

func newLayout[M any](ctx context.Context, r resource.Resource) (l layout[M]) {
	var described resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &described)
	l.version = described.Schema.Version
	l.kind, _ = described.Schema.Type().TerraformType(ctx).(tftypes.Object)
	for _, member := range reflect.VisibleFields(reflect.TypeFor[M]()) {
		f := field[M]{name: member.Tag.Get("tfsdk"), index: member.Index}
		if f.name == "" {
			continue
		}
		if f.attribute = described.Schema.Attributes[f.name]; f.attribute != nil {
			f.kind = f.attribute.GetType()
		} else {
			f.kind = described.Schema.Blocks[f.name].Type()
		}
		l.fields = append(l.fields, f)
	}
	return l
}

func (f field[M]) get(m *M) attr.Value {
	value, _ := reflect.TypeAssert[attr.Value](reflect.ValueOf(m).Elem().FieldByIndex(f.index))
	return value
}

func (f field[M]) set(m *M, value attr.Value) {
	reflect.ValueOf(m).Elem().FieldByIndex(f.index).Set(reflect.ValueOf(value))
}

// decode returns nil for a value that is null or that it cannot read.
func (l layout[M]) decode(ctx context.Context, encoded *tfprotov6.DynamicValue) (*M, tftypes.Value) {
	if encoded == nil {
		return nil, tftypes.Value{}
	}
	raw, err := encoded.Unmarshal(l.kind)
	var values map[string]tftypes.Value
	if err != nil || raw.IsNull() || raw.As(&values) != nil {
		return nil, raw
	}
	m := new(M)
	for _, f := range l.fields {
		value, err := f.kind.ValueFromTerraform(ctx, values[f.name])
		if err != nil {
			return nil, raw
		}
		f.set(m, value)
	}
	return m, raw
}

// update writes into values the fields that differ, and reports whether any does.
func (l layout[M]) update(ctx context.Context, values map[string]tftypes.Value, before, after *M, diags *diag.Diagnostics) (changed bool) {
	for _, f := range l.fields {
		if value := f.get(after); !value.Equal(f.get(before)) {
			raw, err := value.ToTerraformValue(ctx)
			if !kit.Failed(diags, "Cannot save "+f.name, err) {
				values[f.name], changed = raw, true
			}
		}
	}
	return changed
}

// encode takes nil for an object that is gone.
func (l layout[M]) encode(values map[string]tftypes.Value) (*tfprotov6.DynamicValue, error) {
	object := tftypes.NewValue(l.kind, nil)
	if values != nil {
		object = tftypes.NewValue(l.kind, values)
	}
	encoded, err := tfprotov6.NewDynamicValue(l.kind, object)
	return &encoded, err
}

func sameBytes(a, b *tfprotov6.DynamicValue) bool {
	return b != nil && len(a.MsgPack) > 0 && bytes.Equal(a.MsgPack, b.MsgPack)
}
