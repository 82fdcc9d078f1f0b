package lifecycle

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/sdkv2"
)

func text(s string) tftypes.Value { return tftypes.NewValue(tftypes.String, s) }

var (
	nullText    = tftypes.NewValue(tftypes.String, nil)
	unknownText = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	nullSet     = tftypes.NewValue(tftypes.Set{ElementType: tftypes.String}, nil)
)

type entries = map[string]tftypes.Value

func setOf(elements ...tftypes.Value) tftypes.Value {
	return tftypes.NewValue(nullSet.Type(), append([]tftypes.Value{}, elements...))
}

func listOf(elements ...tftypes.Value) tftypes.Value {
	return tftypes.NewValue(tftypes.List{ElementType: elements[0].Type()}, elements)
}

func mapOf(e entries) tftypes.Value {
	return tftypes.NewValue(tftypes.Map{ElementType: tftypes.String}, e)
}

func pair(a, b tftypes.Value) tftypes.Value {
	return tftypes.NewValue(tftypes.Object{AttributeTypes: map[string]tftypes.Type{"a": a.Type(), "b": b.Type()}}, entries{"a": a, "b": b})
}

func TestIgnored(t *testing.T) {
	a, b, c := text("a"), text("b"), text("c")
	number := func(n int) tftypes.Value { return tftypes.NewValue(tftypes.Number, n) }
	for name, each := range map[string]struct {
		prior, planned, held tftypes.Value
		want                 bool
	}{
		"an edit made":                 {a, b, b, false},
		"an edit not made":             {a, b, a, true},
		"a removal not made":           {a, nullText, a, true},
		"a removal read as empty":      {a, nullText, text(""), false},
		"drift in what was not edited": {a, a, c, false},
		"an unknown value":             {a, unknownText, c, false},
		"0 for omitted":                {tftypes.Value{}, number(0), number(8), false},
		"a number at creation":         {tftypes.Value{}, number(9), number(8), true},
		"a key added elsewhere":        {mapOf(entries{}), mapOf(entries{"k": a}), mapOf(entries{"k": a, "other": b}), false},
		"a key not removed":            {mapOf(entries{"k": a}), mapOf(entries{}), mapOf(entries{"k": a}), true},
		"a member added elsewhere":     {setOf(), setOf(a), setOf(a, b), false},
		"a member not added":           {setOf(a), setOf(a, b), setOf(a), true},
		"a member not removed":         {setOf(a), nullSet, setOf(a), true},
		"a block not added":            {listOf(pair(a, a)), listOf(pair(a, a), pair(b, b)), listOf(pair(a, a)), true},
		"a block's edit not made":      {listOf(pair(a, a)), listOf(pair(b, unknownText)), listOf(pair(a, c)), true},
	} {
		if got := ignored(each.prior, each.planned, each.held); got != each.want {
			t.Errorf("%s: ignored = %t", name, got)
		}
	}
}

func TestCombiningValues(t *testing.T) {
	a, b := text("a"), text("b")
	for name, each := range map[string]struct{ got, want tftypes.Value }{
		"a plan keeps what it knew":       {fillUnknowns(pair(a, unknownText), pair(b, b)), pair(a, b)},
		"also inside blocks":              {fillUnknowns(listOf(pair(a, unknownText)), listOf(pair(b, b))), listOf(pair(a, b))},
		"an ignored change is left out":   {asPlanned(pair(b, nullText), pair(a, a)), pair(a, nullText)},
		"null stays beside an unknown":    {sdkv2.KeepPriorEmptiness(pair(nullSet, a), pair(setOf(), unknownText)), pair(nullSet, unknownText)},
		"and beside an edit":              {sdkv2.KeepPriorEmptiness(pair(nullSet, a), pair(setOf(), b)), pair(nullSet, b)},
		"a removal is no emptiness":       {sdkv2.KeepPriorEmptiness(pair(setOf(a), a), pair(setOf(), nullText)), pair(setOf(), nullText)},
		"a null entry counts as absent":   {sdkv2.KeepPriorEmptiness(mapOf(entries{"k": a}), mapOf(entries{"k": b, "n": nullText})), mapOf(entries{"k": b})},
		"a new object is planned as such": {sdkv2.KeepPriorEmptiness(tftypes.NewValue(pair(a, a).Type(), nil), pair(text(""), a)), pair(text(""), a)},
	} {
		if !each.got.Equal(each.want) {
			t.Errorf("%s: got %v, want %v", name, each.got, each.want)
		}
	}
}
