package driver

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
)

// Plan is a saved plan.
type Plan struct {
	Outcome
	Action Action
	// Before is the refreshed object and After the planned one. Either may be null.
	Before, After cty.Value

	config    cty.Value
	refreshed *object
	private   []byte
}

// Keeps reports a plan that leaves an object in its place.
func (p Plan) Keeps() bool { return !p.Failed() && (p.Action == Nothing || p.Action == Update) }

// Changed names the attributes that the plan shows as changing.
func (p Plan) Changed() []string {
	if p.Before.IsNull() || p.After.IsNull() {
		return nil
	}
	return unkept(p.Before, p.After)
}

// answer is the provider's reply to one request for a plan.
type answer struct {
	object
	replaces bool
}

// Plan validates, refreshes and plans. A nil configuration plans a destroy, and force is the CLI's -replace.
func (r *Resource) Plan(ctx context.Context, config Config, force bool) Plan {
	none := r.valueOf(nil)
	plan := Plan{Action: Nothing, Before: none, After: none, config: none}
	if config != nil {
		plan.config = r.Schema.Value(config)
	}
	plan.Outcome = r.run(ctx, func(s *session) {
		if s.validate(plan.config); !s.Failed() {
			plan.refreshed = s.read(s.upgrade(r.state))
		}
		if plan.Before = r.valueOf(plan.refreshed); !s.Failed() && (config != nil || plan.refreshed != nil) {
			var planned answer
			plan.Action, planned = s.decide(plan.refreshed, plan.config, force)
			plan.After, plan.private = planned.value, planned.private
		}
	})
	return plan
}

func (s *session) validate(config cty.Value) {
	if config.IsNull() {
		return
	}
	if name := s.Schema.missing(config); name != "" {
		s.Errors = append(s.Errors, "Missing required argument: "+name)
		return
	}
	resp, err := s.Server.ValidateResourceConfig(s.ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: s.Type, Config: s.encode(config), ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	if !s.broke(err) {
		s.refused(resp.Diagnostics)
	}
}

// missing names a required argument that an object, or one inside it, lacks.
func (s Schema) missing(config cty.Value) string {
	for name, attribute := range s {
		if attribute.Required && config.GetAttr(name).IsNull() {
			return name
		}
		if attribute.Nested == nil {
			continue
		}
		for _, inner := range objects(config.GetAttr(name)) {
			if lacking := attribute.Nested.missing(inner); lacking != "" {
				return name + "." + lacking
			}
		}
	}
	return ""
}

// decide plans a tainted object as a new one. Any other replacement is planned a second time without its prior state.
func (s *session) decide(prior *object, config cty.Value, force bool) (Action, answer) {
	switch {
	case config.IsNull():
		return Delete, s.ask(prior, config)
	case prior == nil:
		return Create, s.ask(&object{value: s.valueOf(nil)}, config)
	case prior.tainted:
		return Replace, s.ask(&object{value: s.valueOf(nil)}, config)
	}
	first := s.ask(prior, config)
	switch {
	case s.Failed():
		return Nothing, first
	case force || first.replaces:
		return Replace, s.ask(&object{value: s.valueOf(nil), private: first.private, identity: first.identity}, config)
	case first.value.RawEquals(prior.value):
		return Nothing, first
	}
	return Update, first
}

func (s *session) ask(prior *object, config cty.Value) answer {
	resp, err := s.Server.PlanResourceChange(s.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: s.Type, Config: s.encode(config), PriorState: s.encode(prior.value), ProposedNewState: s.encode(s.Schema.propose(prior.value, config)),
		PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	if s.broke(err) || s.refused(resp.Diagnostics) {
		return answer{object: object{value: s.valueOf(nil)}}
	}
	planned := answer{object: object{value: s.decode(resp.PlannedState), private: resp.PlannedPrivate, identity: resp.PlannedIdentity}}
	if planned.value.IsNull() != config.IsNull() {
		s.breach("the plan and the configuration disagree on whether there is an object")
	}
	if config.IsNull() || s.Failed() {
		return planned
	}
	//nolint:staticcheck // The CLI honours this flag, so the driver must.
	if names := s.Schema.misplanned(prior.value, config, planned.value); len(names) > 0 && !resp.UnsafeToUseLegacyTypeSystem {
		s.breach("the plan of %v matches neither the configuration nor the prior state", names)
	}
	planned.replaces = slices.ContainsFunc(resp.RequiresReplace, func(path *tftypes.AttributePath) bool {
		return !at(prior.value, path).RawEquals(at(planned.value, path))
	})
	return planned
}

// at follows a path as far as it leads. It stops at a set, whose elements have no address.
func at(value cty.Value, path *tftypes.AttributePath) cty.Value {
	for _, step := range path.Steps() {
		var next cty.PathStep
		switch step := step.(type) {
		case tftypes.AttributeName:
			next = cty.GetAttrStep{Name: string(step)}
		case tftypes.ElementKeyString:
			next = cty.IndexStep{Key: cty.StringVal(string(step))}
		case tftypes.ElementKeyInt:
			next = cty.IndexStep{Key: cty.NumberIntVal(int64(step))}
		default:
			return value
		}
		inner, err := next.Apply(value)
		if err != nil {
			return value
		}
		value = inner
	}
	return value
}
