package driver

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// propose returns what the CLI suggests as the plan: the configuration, with the prior values of the computed attributes that it omits.
func (s Schema) propose(prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() {
		return config
	}
	fields := config.AsValueMap()
	for name, attribute := range s {
		switch {
		case attribute.Computed && fields[name].IsNull():
			fields[name] = prior.GetAttr(name)
		case attribute.Nested != nil && !fields[name].IsNull() && !attribute.Type.IsMapType():
			fields[name] = attribute.proposeEach(objects(prior.GetAttr(name)), objects(fields[name]))
		}
	}
	return cty.ObjectVal(fields)
}

// proposeEach pairs the objects of a list by position, and those of a set by what is configured.
func (a Attribute) proposeEach(priors, configured []cty.Value) cty.Value {
	for i, config := range configured {
		if !a.Type.IsSetType() {
			if i < len(priors) {
				configured[i] = a.Nested.propose(priors[i], config)
			}
		} else if at := slices.IndexFunc(priors, func(prior cty.Value) bool { return a.Nested.propose(prior, config).RawEquals(prior) }); at >= 0 {
			configured[i] = priors[at]
			priors = slices.Delete(priors, at, at+1)
		}
	}
	return a.holding(configured)
}
