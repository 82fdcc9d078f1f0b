package explorer

import (
	"math"
	"strings"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// mistaken returns the second configuration with each of the argument's plain values passed through slip, or nil if none changed.
func (r *trial) mistaken(slip func(cty.Value) cty.Value) driver.Config {
	right := r.b.At(r.argument)
	wrong, err := cty.Transform(right, func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if value.IsNull() || !value.Type().IsPrimitiveType() {
			return value, nil
		}
		return slip(value), nil
	})
	if r.must(err); wrong.RawEquals(right) {
		return nil
	}
	return r.b.Setting(r.argument, wrong)
}

// mistype gives the argument a name or an ID that nothing has. A plan can find that out, so nothing may be lost for it.
func (r *trial) mistype() {
	wrong := r.mistaken(func(value cty.Value) cty.Value {
		switch text := driver.Text(value); {
		case !r.origin.Knows(text):
			return value
		case uuid.Validate(text) == nil:
			return cty.StringVal("00000000-0000-4000-8000-000000000000")
		default:
			return cty.StringVal(text + "x")
		}
	})
	if wrong == nil || !r.begin(r.a) {
		return
	}
	s := r.apply(wrong)
	if s.failed() {
		r.checkLost(s, r.a, true)
		return
	}
	r.checkSettled(wrong)
	if len(r.staying(s, edit{from: r.a, to: wrong}, false)) == 0 && r.clear() && !r.canCreate(wrong) {
		r.find(Differs, "a plan to %s passed and was applied, though a fresh create refuses the name", s.plan.Action)
	}
}

// spoil gives the argument a value that the server is likely to refuse. The old configuration must then still apply, and give what it gave.
func (r *trial) spoil() {
	wrong := r.mistaken(func(value cty.Value) cty.Value {
		switch {
		case value.Type() == cty.Number:
			return cty.NumberIntVal(math.MaxInt32)
		// A URL keeps its host, since the server would call on another.
		case value.Type() == cty.String && !strings.Contains(value.AsString(), "://"):
			return cty.StringVal(value.AsString() + strings.Repeat("?", 300))
		}
		return value
	})
	if wrong == nil || !r.begin(r.a) {
		return
	}
	s := r.apply(wrong)
	if !s.outcome.Failed() {
		return
	}
	r.log("the apply fails: %s", s.problem())
	r.checkLost(s, r.a, false)
	if back := r.apply(r.a); back.failed() {
		r.find(Failed, "the way back: %s", back.problem())
		return
	}
	r.checkSettled(r.a)
	if difference, _ := r.compare(result{Footprint: r.footprint()}, r.a); difference != "" {
		r.find(Differs, "after the way back, %s", difference)
	}
}
