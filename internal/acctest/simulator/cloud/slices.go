package cloud

import (
	"slices"
	"strings"
)

// First returns the first match, or the zero value.
func First[T any](all []T, matches func(T) bool) T {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i]
	}
	var none T
	return none
}

// Where returns the matches in a new slice.
func Where[T any](all []T, matches func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns a copy, so that a loop over the original may go on.
func Without[T comparable](all []T, gone T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return item == gone })
}

// Each converts a slice. The result is never nil, so it is encoded as [].
func Each[T, R any](all []T, convert func(T) R) []R {
	converted := make([]R, len(all))
	for i, item := range all {
		converted[i] = convert(item)
	}
	return converted
}

// OneOf returns the server's spelling of a value that it accepts in any case, or "".
func OneOf(value string, choices ...string) string {
	return First(choices, func(choice string) bool { return strings.EqualFold(choice, value) })
}

// Always matches everything.
func Always[T any](T) bool { return true }

// NewestFirst returns a reversed copy.
func NewestFirst[T any](all []T) []T {
	reversed := slices.Clone(all)
	slices.Reverse(reversed)
	return reversed
}
