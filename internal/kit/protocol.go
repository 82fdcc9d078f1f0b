package kit

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// PrivateState is a resource's private state.
type PrivateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// GetPrivate returns a key of private state, or nil.
func GetPrivate[V any](ctx context.Context, private PrivateState, key string, diags *diag.Diagnostics) (value *V) {
	data, problems := private.GetKey(ctx, key)
	if diags.Append(problems...); len(data) > 0 {
		errs.Add(diags, "Cannot read private state", json.Unmarshal(data, &value))
	}
	return value
}

// SetPrivate stores a key of private state, or removes it for nil.
func SetPrivate[V any](ctx context.Context, private PrivateState, key string, value *V, diags *diag.Diagnostics) {
	var data []byte
	if value != nil {
		var err error
		data, err = json.Marshal(value)
		errs.Add(diags, "Cannot save private state", err)
	}
	diags.Append(private.SetKey(ctx, key, data)...)
}
