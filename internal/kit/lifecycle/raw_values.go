package lifecycle

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/raw"
)

// fillUnknowns completes a plan from the result. Terraform holds an apply to
// every value that the plan knew, so one that has moved meanwhile is left for
// the next refresh to report.
func fillUnknowns(planned, actual tftypes.Value) tftypes.Value {
	if planned.IsFullyKnown() {
		return planned
	}
	return raw.Pairwise(planned, actual, actual, fillUnknowns)
}

// AsPlanned returns an update's configuration with the plan's values for all
// that it sets. The CLI applies ignore_changes only when planning, so the
// configuration that arrives at apply may ask for what must not be done.
// Write-only values become null.
func AsPlanned(req resource.UpdateRequest) tfsdk.Config {
	return tfsdk.Config{Schema: req.Config.Schema, Raw: asPlanned(req.Config.Raw, req.Plan.Raw)}
}

func asPlanned(configured, planned tftypes.Value) tftypes.Value {
	if configured.IsNull() || !planned.IsKnown() {
		return configured
	}
	return raw.Pairwise(configured, planned, planned, asPlanned)
}
