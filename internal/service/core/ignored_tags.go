package core

import (
	"maps"
	"slices"
	"strings"
)

// IgnoredTags are the tags that something else manages. They are neither reported nor deleted.
type IgnoredTags struct{ Keys, Prefixes []string }

// Has reports whether a key is ignored.
func (i IgnoredTags) Has(key string) bool {
	return slices.Contains(i.Keys, key) || slices.ContainsFunc(i.Prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Without returns the tags that are not ignored.
func (i IgnoredTags) Without(tags map[string]string) map[string]string {
	kept := maps.Clone(tags)
	maps.DeleteFunc(kept, func(key, _ string) bool { return i.Has(key) })
	return kept
}
