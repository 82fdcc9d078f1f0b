package instance

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit"
)

const notesKey = "instance"

// notes live in private state. They hold what neither the server nor the
// attributes can tell, above all whether a difference is the owner's edit or
// drift. Any field may be absent, as all are in state from 0.6.0 and when a
// tainted machine is replaced.
type notes struct {
	// Imported is set until the first update, which may claim what the import could not know to be declared.
	Imported bool `json:"imported,omitempty"`
	// OwedStart is set if an update stopped the machine and could not start it again.
	OwedStart bool `json:"owed_start,omitempty"`
	// HeldUserData is never kept for write-only content.
	HeldUserData *baseline `json:"held_user_data,omitempty"`
	// DeclaredUserData is the fingerprint of the user data in state before it drifted.
	DeclaredUserData string `json:"declared_user_data,omitempty"`
	// DefaultNetwork, IP6Addresses and RootSize are the values last applied.
	IP6Addresses   []string `json:"ip6_addresses,omitempty"`
	DefaultNetwork string   `json:"default_network,omitempty"`
	RootSize       int64    `json:"root_size,omitempty"`
	LeaseExpiry    string   `json:"lease_expiry,omitempty"`
	// AddressAllocated tells our public address from a later owner's, as its ID stays the same.
	AddressAllocated string `json:"address_allocated,omitempty"`
	// Disks says by volume ID how each data_disk block identified its disk.
	Disks map[string]diskKeys `json:"disks,omitempty"`
}

func loadNotes(ctx context.Context, private kit.Private, diags *diag.Diagnostics) *notes {
	n := &notes{}
	data, problems := private.GetKey(ctx, notesKey)
	if diags.Append(problems...); len(data) > 0 {
		kit.Failed(diags, "Cannot read the instance's private state", json.Unmarshal(data, n))
	}
	return n
}

func (n *notes) save(ctx context.Context, private kit.Private, diags *diag.Diagnostics) {
	data, err := json.Marshal(n)
	if !kit.Failed(diags, "Cannot save the instance's private state", err) {
		diags.Append(private.SetKey(ctx, notesKey, data)...)
	}
}
