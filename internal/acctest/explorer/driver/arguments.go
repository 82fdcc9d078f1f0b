package driver

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// At returns an argument, or for `block.argument` that of the first such block. It is null if it is not written.
func (c Config) At(name string) cty.Value {
	if block, inner, nested := strings.Cut(name, "."); nested && c.Has(block) {
		return Config(c[block].AsValueSlice()[0].AsValueMap()).At(inner)
	}
	if !c.Has(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return c[name]
}

// Setting returns a copy in which At gives the value. A null removes the argument.
func (c Config) Setting(name string, value cty.Value) Config {
	copied := c.With()
	switch block, inner, nested := strings.Cut(name, "."); {
	case nested && c.Has(block):
		blocks := c[block].AsValueSlice()
		blocks[0] = cty.ObjectVal(Config(blocks[0].AsValueMap()).Setting(inner, value))
		copied[block] = cty.TupleVal(blocks)
	case value.IsNull():
		delete(copied, name)
	default:
		copied[name] = value
	}
	return copied
}

// Edited names the arguments in which two configurations differ, as At takes them.
func (s Schema) Edited(from, to Config) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch before, after := from.At(name), to.At(name); {
		case before.RawEquals(after):
		case s[name].Block && onlyFirstDiffers(objects(before), objects(after)):
			for _, inner := range s[name].Nested.Edited(objects(before)[0].AsValueMap(), objects(after)[0].AsValueMap()) {
				names = append(names, name+"."+inner)
			}
		default:
			names = append(names, name)
		}
	}
	return names
}

func onlyFirstDiffers(before, after []cty.Value) bool {
	return len(before) > 0 && len(after) > 0 && slices.EqualFunc(before[1:], after[1:], cty.Value.RawEquals)
}

// Text returns a string, a number or a bool as text, and nothing for any other value.
func Text(value cty.Value) string {
	if text, err := convert.Convert(value, cty.String); err == nil && present(text) {
		return text.AsString()
	}
	return ""
}

// Written is a string somewhere in an object.
type Written struct {
	// Attribute is the outermost one that holds it.
	Attribute, Value     string
	Sensitive, WriteOnly bool
}

// Secret reports whether the schema marks it in either way.
func (w Written) Secret() bool { return w.Sensitive || w.WriteOnly }

// Texts returns the known strings in an object.
func (s Schema) Texts(object cty.Value) (texts []Written) {
	if !present(object) {
		return nil
	}
	for path, value := range cty.DeepValues(object) {
		if value.Type() != cty.String || !present(value) {
			continue
		}
		text, within := Written{Value: value.AsString()}, s
		for _, step := range path {
			if field, named := step.(cty.GetAttrStep); named {
				attribute := within[field.Name]
				within, text.Attribute = attribute.Nested, cmp.Or(text.Attribute, field.Name)
				text.Sensitive, text.WriteOnly = text.Sensitive || attribute.Sensitive, text.WriteOnly || attribute.WriteOnly
			}
		}
		texts = append(texts, text)
	}
	return texts
}
