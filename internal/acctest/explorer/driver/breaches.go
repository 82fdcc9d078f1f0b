package driver

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// misplanned names the attributes whose planned value is neither the configured nor the prior one, nor the provider's to choose.
func (s Schema) misplanned(prior, config, planned cty.Value) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		before := cty.NullVal(s[name].Type)
		if !prior.IsNull() {
			before = prior.GetAttr(name)
		}
		if !s[name].mayPlan(before, config.GetAttr(name), planned.GetAttr(name)) {
			names = append(names, name)
		}
	}
	return names
}

func (a Attribute) mayPlan(prior, config, planned cty.Value) bool {
	switch {
	case a.WriteOnly:
		return planned.IsNull()
	case planned.RawEquals(config), a.Computed && config.IsNull():
		return true
	case !a.Block && !config.IsNull() && !prior.IsNull() && planned.RawEquals(prior):
		return true
	case a.Nested == nil || !present(planned) || config.IsNull():
		return false
	case a.Block && a.Type.IsSetType():
		// The CLI cannot pair the blocks of a set, so it takes them on trust.
		return true
	}
	priors, configured, plans := objects(prior), objects(config), objects(planned)
	if len(plans) != len(configured) {
		return false
	}
	for i := 0; i < len(plans) && !a.Type.IsSetType(); i++ {
		before := cty.NullVal(plans[i].Type())
		if i < len(priors) {
			before = priors[i]
		}
		if !present(plans[i]) || len(a.Nested.misplanned(before, configured[i], plans[i])) > 0 {
			return false
		}
	}
	return true
}

// unkept names the attributes of a later object that lack a value which the plan knew.
func unkept(planned, later cty.Value) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(planned.Type().AttributeTypes())), func(name string) bool {
		return keeps(planned.GetAttr(name), later.GetAttr(name))
	})
}

func keeps(planned, later cty.Value) bool {
	switch {
	case !planned.IsKnown():
		return true
	case planned.IsWhollyKnown():
		return planned.RawEquals(later)
	case !present(later):
		return false
	case planned.Type().IsObjectType():
		return len(unkept(planned, later)) == 0
	case planned.Type().IsMapType():
		return maps.EqualFunc(planned.AsValueMap(), later.AsValueMap(), keeps)
	case planned.Type().IsSetType():
		return keepsSet(planned.AsValueSlice(), later.AsValueSlice())
	}
	return slices.EqualFunc(planned.AsValueSlice(), later.AsValueSlice(), keeps)
}

// keepsSet lets a set shrink, since two elements that were unknown may turn out to be one.
func keepsSet(planned, later []cty.Value) bool {
	met := make([]bool, len(later))
	for _, element := range planned {
		found := false
		for i := range later {
			if keeps(element, later[i]) {
				met[i], found = true, true
			}
		}
		if !found {
			return false
		}
	}
	return len(later) <= len(planned) && !slices.Contains(met, false)
}
