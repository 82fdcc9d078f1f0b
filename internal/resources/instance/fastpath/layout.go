package fastpath

import (
	"bytes"
	"context"
	"reflect"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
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
	wireKind  tftypes.Type
	null      attr.Value
	// last saves most decoding, since a fleet's objects have most values in common.
	last *atomic.Pointer[decoded]
}

type decoded struct {
	raw   []byte
	value attr.Value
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
		f.wireKind, f.last = f.kind.TerraformType(ctx), new(atomic.Pointer[decoded])
		// Every type has a null value.
		f.null, _ = f.kind.ValueFromTerraform(ctx, tftypes.NewValue(f.wireKind, nil))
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

// wire is an object's attributes in MessagePack.
type wire map[string]msgpack.RawMessage

// decode returns nil for a value that is null or that it cannot read.
func (l layout[M]) decode(ctx context.Context, encoded *tfprotov6.DynamicValue) (*M, wire) {
	var values wire
	if encoded == nil || msgpack.Unmarshal(encoded.MsgPack, &values) != nil || len(values) != len(l.fields) {
		return nil, nil
	}
	m := new(M)
	for _, f := range l.fields {
		value, err := f.decode(ctx, values[f.name])
		if err != nil {
			return nil, nil
		}
		f.set(m, value)
	}
	return m, values
}

func (f field[M]) decode(ctx context.Context, raw []byte) (attr.Value, error) {
	// The library leaves the message of a null empty.
	if len(raw) == 0 || raw[0] == msgpcode.Nil {
		return f.null, nil
	}
	if last := f.last.Load(); last != nil && bytes.Equal(last.raw, raw) {
		return last.value, nil
	}
	plain, err := tfprotov6.DynamicValue{MsgPack: raw}.Unmarshal(f.wireKind)
	if err != nil {
		return nil, err
	}
	value, err := f.kind.ValueFromTerraform(ctx, plain)
	if err == nil {
		f.last.Store(&decoded{raw, value})
	}
	return value, err
}

// encode returns after, given what before was decoded from. It is nil if they are equal.
func (l layout[M]) encode(ctx context.Context, values wire, before, after *M) (*tfprotov6.DynamicValue, error) {
	changed := false
	for _, f := range l.fields {
		if len(values[f.name]) == 0 {
			values[f.name] = null
		}
		if f.get(after).Equal(f.get(before)) {
			continue
		}
		plain, err := f.get(after).ToTerraformValue(ctx)
		if err != nil {
			return nil, err
		}
		encoded, err := tfprotov6.NewDynamicValue(f.wireKind, plain)
		if err != nil {
			return nil, err
		}
		values[f.name], changed = encoded.MsgPack, true
	}
	if !changed {
		return nil, nil
	}
	object, err := msgpack.Marshal(values)
	return &tfprotov6.DynamicValue{MsgPack: object}, err
}

var null = []byte{msgpcode.Nil}

func sameBytes(a, b *tfprotov6.DynamicValue) bool {
	return b != nil && len(a.MsgPack) > 0 && bytes.Equal(a.MsgPack, b.MsgPack)
}
