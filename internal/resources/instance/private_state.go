package instance

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit/private"
)

const privateKey private.Key[privateState] = "instance"

// privateState holds what neither the server nor the
// attributes can tell, above all whether a difference is the owner's edit or
// drift. Any field may be absent, as all are in state from 0.6.0 and when a
// tainted instance is replaced.
type privateState struct {
	// Imported is set until the first update, which may claim what the import could not know to be declared.
	// It is stored as private.Imported. Only state from 1.0.0 has it here.
	Imported bool `json:"imported,omitempty"`
	// OwedStart is set if an update stopped the instance and could not start it again.
	OwedStart bool `json:"owed_start,omitempty"`
	// FormerOwnersKeys is set from a move until the keys of the new owner's pairs, which may have the same names, are installed.
	FormerOwnersKeys bool `json:"former_owners_keys,omitempty"`
	// UndeclaredUserData is set from an import until an update whose configuration has user data.
	UndeclaredUserData bool `json:"undeclared_user_data,omitempty"`
	// HeldUserData is never kept for write-only content.
	HeldUserData *baseline `json:"held_user_data,omitempty"`
	// DeclaredUserData is the fingerprint of the user data in state before it drifted.
	DeclaredUserData string `json:"declared_user_data,omitempty"`
	// DefaultNetwork, IP6Addresses and RootSize are the values last applied.
	IP6Addresses   []string `json:"ip6_addresses,omitempty"`
	DefaultNetwork string   `json:"default_network,omitempty"`
	RootSize       int64    `json:"root_size,omitempty"`
	LeaseExpiry    string   `json:"lease_expiry,omitempty"`
	// AddressAllocated tells our public IP address from a later owner's, as its ID stays the same.
	AddressAllocated string `json:"address_allocated,omitempty"`
	// AddressHome is its VPC or network, which does the same for an owner who got it within the same second.
	AddressHome string `json:"address_home,omitempty"`
	// MissingDetails holds the declared details that the server does not show. One that it then refuses is among the HiddenDetails.
	MissingDetails map[string]string `json:"missing_details,omitempty"`
	HiddenDetails  []string          `json:"hidden_details,omitempty"`
	// Disks says by volume ID how each data_disk block identified its disk.
	Disks map[string]diskKeys `json:"disks,omitempty"`

	// trusted is private.Trusted.
	trusted bool
}

func loadPrivateState(ctx context.Context, state private.State, diags *diag.Diagnostics) *privateState {
	n := privateKey.Get(ctx, state, diags)
	n.trusted = n.Imported || private.Trusted(ctx, state, diags)
	n.Imported = n.Imported || private.Imported.Get(ctx, state, diags)
	return &n
}

func (n *privateState) save(ctx context.Context, state private.State, diags *diag.Diagnostics) {
	stored := *n
	stored.Imported = false
	privateKey.Set(ctx, state, stored, diags)
	if n.Imported {
		private.Imported.Set(ctx, state, true, diags)
	} else {
		private.Imported.Remove(ctx, state, diags)
	}
}

// moveImportMark puts the mark of 1.0.0 where the planner looks for it. A refresh does so too, but a plan may go without one.
func moveImportMark(ctx context.Context, state private.State, diags *diag.Diagnostics) {
	if n := privateKey.Get(ctx, state, diags); n.Imported {
		n.save(ctx, state, diags)
	}
}
