package kit

import "github.com/hashicorp/terraform-plugin-framework/resource"

// ResourceWithListsServedAsSets has sets that can be long. The Framework names a set's
// element by its value, which it copies and compares at each step of each walk, so
// its cost grows with the cube of a nested set's size. Lists and sets are the same on
// the wire: such a resource declares lists, and the CLI is told that they are sets.
// Their order then means nothing, and may differ between configuration, plan and state.
type ResourceWithListsServedAsSets interface {
	resource.Resource
	ListsServedAsSets() []SetPath
}

// SetPath names a top-level block, or one of its attributes.
type SetPath struct {
	Block, Attribute string
}
