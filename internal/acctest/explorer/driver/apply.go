package driver

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// Apply carries out a plan that did not fail. Once the context has ended it begins nothing more, like the CLI after Ctrl-C.
func (r *Resource) Apply(ctx context.Context, plan Plan) Outcome {
	if r.state = plan.refreshed; plan.Action == Nothing {
		return Outcome{}
	}
	return r.run(ctx, func(s *session) {
		if plan.Action == Delete || plan.Action == Replace {
			// The CLI hands a replacement's delete the private state that was planned for the new object.
			s.change(s.upgrade(r.state), r.valueOf(nil), object{value: r.valueOf(nil), private: plan.private})
		}
		if plan.Action != Delete && s.proceeds() {
			s.write(plan)
		}
	})
}

func (s *session) proceeds() bool {
	if !s.Failed() && s.ctx.Err() != nil {
		s.Errors = append(s.Errors, "execution halted")
	}
	return !s.Failed()
}

// write plans a create or an update once more, and carries out that second plan.
func (s *session) write(plan Plan) {
	prior := s.upgrade(s.state)
	if s.validate(plan.config); s.Failed() {
		return
	}
	action, final := s.decide(prior, plan.config, false)
	if !s.proceeds() {
		return
	}
	if names := unkept(plan.After, final.value); len(names) > 0 {
		s.breach("the final plan differs from the first in %v", names)
	}
	if action == Replace {
		s.breach("the final plan turns an update into a replacement")
	}
	if action != Nothing {
		s.change(prior, plan.config, final.object)
	}
}

// change saves what the provider returns even after an error. A create that fails leaves its object tainted.
func (s *session) change(prior *object, config cty.Value, planned object) {
	if s.Failed() {
		return
	}
	resp, err := s.Server.ApplyResourceChange(s.ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: s.Type, Config: s.encode(config), PriorState: s.encode(s.valueOf(prior)), PlannedState: s.encode(planned.value),
		PlannedPrivate: planned.private, PlannedIdentity: planned.identity,
	})
	if s.broke(err) {
		return
	}
	failed := s.refused(resp.Diagnostics)
	result := &object{value: s.decode(resp.NewState), private: resp.Private, identity: resp.NewIdentity}
	switch {
	case !failed && result.value.IsNull() != config.IsNull():
		s.breach("the result and the plan disagree on whether there is an object")
	case result.value.IsNull() && !failed:
		s.state = nil
	case !result.value.IsNull():
		//nolint:staticcheck // The CLI honours this flag, so the driver must.
		if !failed && !resp.UnsafeToUseLegacyTypeSystem && !keeps(planned.value, result.value) {
			s.breach("the result differs from the plan in %v", unkept(planned.value, result.value))
		}
		s.store(result)
		result.value, result.tainted = cty.UnknownAsNull(result.value), prior == nil && s.Failed() || prior != nil && prior.tainted
		s.state = result
	}
}
