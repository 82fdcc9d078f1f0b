// Package private reads and writes a resource's private state. Released state must
// open in every later release, so a key may be added, but never changes its meaning.
package private

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// State is the Framework's private state, whose own type is internal.
type State interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// Key names a value of type V, which is stored as JSON.
type Key[V any] string

// Get returns the value, which is zero if there is none.
func (k Key[V]) Get(ctx context.Context, state State, diags *diag.Diagnostics) (value V) {
	data, problems := state.GetKey(ctx, string(k))
	if diags.Append(problems...); len(data) > 0 {
		errs.Add(diags, "Cannot read private state", json.Unmarshal(data, &value))
	}
	return value
}

// Set stores a value.
func (k Key[V]) Set(ctx context.Context, state State, value V, diags *diag.Diagnostics) {
	data, err := json.Marshal(value)
	if !errs.Add(diags, "Cannot save private state", err) {
		diags.Append(state.SetKey(ctx, string(k), data)...)
	}
}

// Remove forgets the value.
func (k Key[V]) Remove(ctx context.Context, state State, diags *diag.Diagnostics) {
	diags.Append(state.SetKey(ctx, string(k), nil)...)
}

// Scratch is the private state of an object that is in no state, such as one that a list resource has found.
type Scratch map[string][]byte

// GetKey returns a value.
func (s Scratch) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) { return s[key], nil }

// SetKey stores a value.
func (s Scratch) SetKey(_ context.Context, key string, value []byte) diag.Diagnostics {
	s[key] = value
	return nil
}
