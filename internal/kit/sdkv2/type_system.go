package sdkv2

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/raw"
)

// Strict marks an object of a type that 0.6.0 lacks, whose state has never held null for an empty value.
// State from 1.0.0 may, for any type, and has no such mark.
const Strict private.Key[bool] = "strict"

// IsStrict finds that mark in private state as the protocol carries it.
func IsStrict(encoded []byte) bool {
	var keys map[private.Key[bool]]json.RawMessage
	return json.Unmarshal(encoded, &keys) == nil && keys[Strict] != nil
}

// UseLegacyTypeSystem makes the CLI accept a plan that keeps null where "", [] or {}
// is configured. Only the flag that SDKv2 itself used does that, so it is set
// on such plans, and on no others.
func UseLegacyTypeSystem(resp *tfprotov6.PlanResourceChangeResponse) {
	resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // There is no other way.
}

// KeepPriorEmptiness returns the plan with the prior value wherever it only turns null into
// "", [] or {}, or back. SDKv2 stored null for `security_group_ids = []`, and the Framework
// may not plan null for a value that is configured; see UseLegacyTypeSystem.
//
// The rest of the plan has no say in this. It is made again at apply, where an unknown
// value may turn out to be unchanged, and both plans must agree.
func KeepPriorEmptiness(prior, planned tftypes.Value) tftypes.Value {
	if raw.IsEmpty(prior) && raw.IsEmpty(planned) {
		return prior
	}
	if !planned.IsKnown() || planned.IsNull() {
		return planned
	}
	if _, isMap := planned.Type().(tftypes.Map); !isMap {
		return raw.Pairwise(prior, planned, planned, KeepPriorEmptiness)
	}
	return raw.WithNullEntriesOf(prior, planned)
}
