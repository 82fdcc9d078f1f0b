package kit

import "github.com/hashicorp/terraform-plugin-framework/types"

// Edits fills an update request with the arguments that changed.
type Edits struct {
	// Any is set once a setter has been called.
	Any bool
}

// String calls the setter for an edit. A removed argument is sent as "".
func (e *Edits) String(prior, planned types.String, set func(string)) {
	if !planned.IsUnknown() && Changed(prior, planned) {
		e.Any = true
		set(planned.ValueString())
	}
}

// Bool calls the setter for an edit.
func (e *Edits) Bool(prior, planned types.Bool, set func(bool)) {
	if Known(planned) && prior.ValueBool() != planned.ValueBool() {
		e.Any = true
		set(planned.ValueBool())
	}
}
