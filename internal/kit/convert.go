package kit

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Known reports a value that is neither null nor unknown.
func Known(v attr.Value) bool {
	return !v.IsNull() && !v.IsUnknown()
}

// Empty reports null, "" or a collection without elements. SDKv2 state mixes them freely.
func Empty(v attr.Value) bool {
	if !Known(v) {
		return v.IsNull()
	}
	switch typed := v.(type) {
	case types.String:
		return typed.ValueString() == ""
	case types.Map:
		return len(typed.Elements()) == 0
	case collection:
		return len(typed.Elements()) == 0
	}
	return false
}

// Given reports a value that is known and not empty.
func Given(v attr.Value) bool {
	return Known(v) && !Empty(v)
}

// Changed reports an edit, taking all the forms of empty alike. An unknown value may be one.
func Changed(prior, planned attr.Value) bool {
	if prior.Equal(planned) {
		return false
	}
	// A null element counts as absent, as it did for SDKv2.
	before, isMap := prior.(types.Map)
	if after, _ := planned.(types.Map); isMap && FullyKnown(before) && FullyKnown(after) {
		return !maps.Equal(StringMap(before), StringMap(after))
	}
	return !Empty(prior) || !Empty(planned)
}

// SetString calls an SDK setter for a known string that is not empty.
func SetString(v types.String, set func(string)) {
	if Given(v) {
		set(v.ValueString())
	}
}

// SetBool calls an SDK setter for a known value.
func SetBool(v types.Bool, set func(bool)) {
	if Known(v) {
		set(v.ValueBool())
	}
}

// SetInt calls an SDK setter for a known value.
func SetInt[N int | int64](v types.Int64, set func(N)) {
	if Known(v) {
		set(N(v.ValueInt64()))
	}
}

// SetID calls an SDK setter for a resolved ID that is not empty.
func SetID(id string, set func(string)) {
	SetString(types.StringValue(id), set)
}

// Text is what the server reported. If that is nothing, it is the prior form of nothing.
func Text(prior types.String, reported string) types.String {
	switch {
	case reported != "":
		return types.StringValue(reported)
	case Empty(prior):
		return prior
	}
	return types.StringNull()
}

// Spelling is Text for a value whose letter case the server rewrites.
func Spelling(prior types.String, reported string) types.String {
	if Given(prior) && strings.EqualFold(prior.ValueString(), reported) {
		return prior
	}
	return Text(prior, reported)
}

// Or returns the value if it is not null, else the fallback.
func Or[V attr.Value](v, fallback V) V {
	if v.IsNull() {
		return fallback
	}
	return v
}

type collection interface {
	Elements() []attr.Value
}

// Strings returns the known elements of a set or list of strings.
func Strings(c collection) []string {
	var values []string
	for _, element := range c.Elements() {
		if text, ok := element.(types.String); ok && Known(text) {
			values = append(values, text.ValueString())
		}
	}
	return values
}

// StringMap returns the known elements of a map of strings.
func StringMap(m types.Map) map[string]string {
	values := map[string]string{}
	for key, element := range m.Elements() {
		if text, ok := element.(types.String); ok && Known(text) {
			values[key] = text.ValueString()
		}
	}
	return values
}

func elements(values []string) []attr.Value {
	converted := make([]attr.Value, len(values))
	for i, value := range values {
		converted[i] = types.StringValue(value)
	}
	return converted
}

// SetOf is Text for a set of strings.
func SetOf(prior types.Set, reported []string) types.Set {
	if len(reported) == 0 && (!Known(prior) || Given(prior)) {
		return types.SetNull(types.StringType)
	}
	return types.SetValueMust(types.StringType, elements(slices.Compact(slices.Sorted(slices.Values(reported)))))
}

// ListOf is Text for a list of strings whose order means nothing to the server.
func ListOf(prior types.List, reported []string) types.List {
	if Known(prior) && SameElements(Strings(prior), reported) {
		return prior
	}
	if len(reported) == 0 {
		return types.ListNull(types.StringType)
	}
	return types.ListValueMust(types.StringType, elements(reported))
}

// SameElements compares lists as sets.
func SameElements(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

// MapOf returns a known map of strings, which may be empty.
func MapOf(values map[string]string) types.Map {
	converted := make(map[string]attr.Value, len(values))
	for key, value := range values {
		converted[key] = types.StringValue(value)
	}
	return types.MapValueMust(types.StringType, converted)
}

// FullyKnown reports a map that is null, or known along with all its elements.
func FullyKnown(m types.Map) bool {
	for _, element := range m.Elements() {
		if element.IsUnknown() {
			return false
		}
	}
	return !m.IsUnknown()
}

// SplitList splits the server's comma-joined lists.
func SplitList(joined string) []string {
	var items []string
	for item := range strings.SplitSeq(joined, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
