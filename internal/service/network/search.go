package network

import (
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// parentsOf is the search for the objects inside which those of another search are listed.
func parentsOf(s api.Search) api.Search {
	s.ID, s.Name, s.Tags = "", "", nil
	return s
}

// sift applies a search's ID and name as an api.Searcher does, to objects that no command selects by them.
func sift[T any](all []*T, s api.Search, identify func(*T) api.Named) []*T {
	all = slices.DeleteFunc(all, func(object *T) bool {
		named := identify(object)
		return s.ID != "" && named.ID != s.ID || s.Name != "" && !strings.EqualFold(named.Name, s.Name)
	})
	if exact := slices.DeleteFunc(slices.Clone(all), func(object *T) bool { return identify(object).Name != s.Name }); s.Name != "" && len(exact) > 0 {
		return exact
	}
	return all
}
