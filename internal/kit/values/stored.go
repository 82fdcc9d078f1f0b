package values

import (
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// StoredSecret reads a secret that a flag can keep out of state. The flag defaults to true.
func StoredSecret(store *types.Bool, secret string) types.String {
	if *store = Coalesce(*store, types.BoolValue(true)); !store.ValueBool() {
		return types.StringNull()
	}
	return types.StringValue(secret)
}

// PlanStoredSecret plans such a secret.
func PlanStoredSecret(priorStore, store types.Bool, planned types.String) types.String {
	switch {
	case store.Equal(types.BoolValue(false)):
		return types.StringNull()
	case store.IsUnknown() || priorStore.Equal(types.BoolValue(false)):
		return types.StringUnknown()
	}
	return planned
}
