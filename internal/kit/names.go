package kit

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-cloudstack/internal/service/api"
)

// announcementWait is how long a plan waits to hear of a name that the server does not know. Resources
// that share a variable, and do not refer to each other, are planned at the same time and in any order.
const announcementWait = 3 * time.Second

// The kinds of announcement that take an ID in place of a name, and say what a plan or an apply does with that object.
const (
	// DoomedNetwork is deleted for a replacement.
	DoomedNetwork = "doomed network"
	// ReleasedVolume is being detached from its instance.
	ReleasedVolume = "released volume"
	// RestoredSnapshot is what a new volume is made from.
	RestoredSnapshot = "restored snapshot"
)

// plannedName is a name, in lower case, among those of one kind.
type plannedName struct{ kind, name string }

func nameOfKind(kind, name string) plannedName {
	return plannedName{strings.ToLower(kind), strings.ToLower(name)}
}

// PlannedNames holds the names that this plan gives to objects, and that the server does not know yet.
type PlannedNames struct {
	mu      sync.Mutex
	entries map[plannedName]*announcement
}

type announcement struct {
	made chan struct{}
	// renamed holds the IDs of the objects that get the name. It is empty if only new ones do.
	renamed []string
	heard   bool
}

// entry needs the lock.
func (n *PlannedNames) entry(name plannedName) *announcement {
	if n.entries == nil {
		n.entries = map[plannedName]*announcement{}
	}
	if n.entries[name] == nil {
		n.entries[name] = &announcement{made: make(chan struct{})}
	}
	return n.entries[name]
}

// Announce takes the ID of the object that is renamed, or none for a new one.
func (n *PlannedNames) Announce(kind, name, id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	entry := n.entry(nameOfKind(kind, name))
	if id != "" {
		entry.renamed = append(entry.renamed, id)
	}
	if !entry.heard {
		entry.heard = true
		close(entry.made)
	}
}

// Await reports whether the plan gives the name to any object.
func (n *PlannedNames) Await(ctx context.Context, kind, name string) bool {
	n.mu.Lock()
	made := n.entry(nameOfKind(kind, name)).made
	n.mu.Unlock()
	select {
	case <-made:
		return true
	case <-ctx.Done():
	case <-time.After(announcementWait):
	}
	return false
}

// Announced is Await without the wait, for what a resource has said that the CLI plans earlier.
func (n *PlannedNames) Announced(kind, name string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	entry := n.entries[nameOfKind(kind, name)]
	return entry != nil && entry.heard
}

// Renames reports whether the plan gives the name to the object that has the ID.
func (n *PlannedNames) Renames(id, name string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for planned, entry := range n.entries {
		if slices.Contains(entry.renamed, id) && strings.EqualFold(planned.name, name) {
			return true
		}
	}
	return false
}

// Means reports whether a name or ID is that of an object, now or once this plan has renamed it.
func (p *Provider) Means(reference string, object api.Named) bool {
	return object.Is(reference) || p.Names.Renames(object.ID, reference)
}
