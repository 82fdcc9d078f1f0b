// Package raw reads and edits the protocol's values, for the steps that know no model.
package raw

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Entries returns the attributes of an object or the entries of a map, and none for what is null or unknown.
func Entries(v tftypes.Value) (entries map[string]tftypes.Value) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&entries)
	}
	return entries
}

// Elements is Entries for a list or a set.
func Elements(v tftypes.Value) (elements []tftypes.Value) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&elements)
	}
	return elements
}

// Text returns a string, and nothing for any other value.
func Text(v tftypes.Value) (text string) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&text)
	}
	return text
}

// IsEmpty is values.IsEmpty for a raw value. A map's null entries count as absent, as they did for SDKv2.
func IsEmpty(v tftypes.Value) bool {
	if !v.IsKnown() || v.IsNull() {
		return v.IsNull()
	}
	switch v.Type().(type) {
	case tftypes.List, tftypes.Set:
		return len(Elements(v)) == 0
	case tftypes.Map:
		return !slices.ContainsFunc(slices.Collect(maps.Values(Entries(v))), func(entry tftypes.Value) bool { return !entry.IsNull() })
	}
	return v.Equal(tftypes.NewValue(tftypes.String, ""))
}

// IsUnset reports a value that is empty or false.
func IsUnset(v tftypes.Value) bool {
	return IsEmpty(v) || v.Equal(tftypes.NewValue(tftypes.Bool, false))
}

// Zero returns "", 0, false or an empty collection.
func Zero(kind tftypes.Type) tftypes.Value {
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

// At returns an argument, a nested one being parent.child. It is null within a parent that is, and unknown likewise.
func At(object tftypes.Value, argument string) tftypes.Value {
	for name := range strings.SplitSeq(argument, ".") {
		if object.IsNull() || !object.IsKnown() {
			break
		}
		object = Entries(object)[name]
	}
	return object
}

// With returns the object with another value for an argument, unless its parent is null or unknown.
func With(object tftypes.Value, argument string, value tftypes.Value) tftypes.Value {
	fields := maps.Clone(Entries(object))
	if fields == nil {
		return object
	}
	name, rest, nested := strings.Cut(argument, ".")
	if nested {
		value = With(fields[name], rest, value)
	}
	fields[name] = value
	return tftypes.NewValue(object.Type(), fields)
}

// Pairwise combines the fields of two objects, or the items of two lists of one length. For other values it returns the fallback.
func Pairwise(a, b, fallback tftypes.Value, combine func(a, b tftypes.Value) tftypes.Value) tftypes.Value {
	if a.IsNull() || b.IsNull() || !a.IsKnown() || !b.IsKnown() {
		return fallback
	}
	switch a.Type().(type) {
	case tftypes.Object:
		fields, second := maps.Clone(Entries(a)), Entries(b)
		for name, field := range fields {
			fields[name] = combine(field, second[name])
		}
		return tftypes.NewValue(a.Type(), fields)
	case tftypes.List:
		if items, second := slices.Clone(Elements(a)), Elements(b); len(items) == len(second) && len(items) > 0 {
			for i := range items {
				items[i] = combine(items[i], second[i])
			}
			return tftypes.NewValue(a.Type(), items)
		}
	}
	return fallback
}

// WithNullEntriesOf returns a map with the null entries of the prior one in place of its own. Any other value stays as it is.
func WithNullEntriesOf(prior, planned tftypes.Value) tftypes.Value {
	entries := maps.Clone(Entries(planned))
	if _, isMap := planned.Type().(tftypes.Map); !isMap || entries == nil {
		return planned
	}
	maps.DeleteFunc(entries, func(_ string, entry tftypes.Value) bool { return entry.IsNull() })
	for key, entry := range Entries(prior) {
		if _, set := entries[key]; entry.IsNull() && !set {
			entries[key] = entry
		}
	}
	return tftypes.NewValue(planned.Type(), entries)
}
