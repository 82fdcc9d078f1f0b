package functions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// fields reads an object of a dynamic argument, which is the only kind whose
// attributes may be omitted. finish reports the first thing that was wrong.
type fields struct {
	values map[string]attr.Value
	asked  []string
	err    error
}

func newFields(object attr.Value) (*fields, error) {
	values, ok := attributesOf(object)
	if !ok {
		return nil, errors.New("expected an object")
	}
	return &fields{values: values}, nil
}

func (f *fields) get(name string) (value attr.Value, given bool) {
	f.asked = append(f.asked, name)
	value = f.values[name]
	return value, value != nil && !value.IsNull()
}

func (f *fields) expect(met bool, name, expectation string) {
	if !met {
		f.err = cmp.Or(f.err, fmt.Errorf("%s must be %s", name, expectation))
	}
}

func (f *fields) text(name string) string {
	value, given := f.get(name)
	text, ok := textOf(value)
	f.expect(ok || !given, name, "a string or a number")
	return text
}

func (f *fields) texts(name string) []string {
	value, given := f.get(name)
	elements, ok := elementsOf(value)
	f.expect(ok || !given, name, "a list")
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i], ok = textOf(element)
		f.expect(ok, fmt.Sprintf("%s[%d]", name, i), "a string or a number")
	}
	return texts
}

func (f *fields) number(name string, omitted, lowest, highest int) int {
	text := f.text(name)
	if text == "" {
		return omitted
	}
	number, err := strconv.Atoi(text)
	f.expect(err == nil && lowest <= number && number <= highest, name, fmt.Sprintf("a whole number from %d to %d", lowest, highest))
	return number
}

// choice returns the first word if the attribute is omitted.
func (f *fields) choice(name string, words ...string) string {
	word := cmp.Or(strings.ToLower(f.text(name)), words[0])
	f.expect(slices.Contains(words, word), name, strings.Join(words, " or "))
	return word
}

func (f *fields) finish() error {
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		if !slices.Contains(f.asked, name) {
			return fmt.Errorf("%q is not one of %s", name, strings.Join(f.asked, ", "))
		}
	}
	return f.err
}

func textOf(value attr.Value) (string, bool) {
	switch typed := value.(type) {
	case types.String:
		return typed.ValueString(), !typed.IsNull()
	case types.Number:
		if !typed.IsNull() {
			return typed.ValueBigFloat().Text('f', -1), true
		}
	}
	return "", false
}

// elementsOf takes a list, a set or a tuple.
func elementsOf(value attr.Value) ([]attr.Value, bool) {
	if sequence, ok := value.(interface{ Elements() []attr.Value }); ok {
		return sequence.Elements(), true
	}
	return nil, false
}

// attributesOf takes an object or a map.
func attributesOf(value attr.Value) (map[string]attr.Value, bool) {
	switch typed := value.(type) {
	case types.Object:
		return typed.Attributes(), !typed.IsNull()
	case types.Map:
		return typed.Elements(), !typed.IsNull()
	}
	return nil, false
}
