package simulator

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// request is a call whose parameters have passed the checks of bind.
type request struct {
	*cloud
	command *command
	caller  *account
	method  string

	values  map[string]string
	indexed map[string]map[int]map[string]string // map parameters: name, index, field
	named   []*record                            // the objects that its IDs stood for when it arrived

	listedRows int
}

func (r *request) has(name string) bool {
	_, given := r.values[name]
	return given || r.indexed[name] != nil
}

func (r *request) hasAny(names ...string) bool { return slices.ContainsFunc(names, r.has) }

func (r *request) text(name string) string { return r.values[name] }

func (r *request) flag(name string) bool { return strings.EqualFold(r.values[name], "true") }

func (r *request) flagOr(name string, absent bool) bool {
	if !r.has(name) {
		return absent
	}
	return r.flag(name)
}

func (r *request) integer(name string) int { return atoi(r.values[name]) }

func (r *request) integerOr(name string, absent int) int {
	if !r.has(name) {
		return absent
	}
	return r.integer(name)
}

// optional is an integer parameter whose absence matters.
func (r *request) optional(name string) *int {
	if !r.has(name) {
		return nil
	}
	return new(r.integer(name))
}

func (r *request) list(name string) []string { return splitList(r.values[name]) }

// setText overwrites a field if its parameter was sent.
func (r *request) setText(name string, field *string) {
	if r.has(name) {
		*field = r.text(name)
	}
}

// setFlag overwrites a field if its parameter was sent.
func (r *request) setFlag(name string, field *bool) { *field = r.flagOr(name, *field) }

// entries returns a map parameter's entries by ascending index.
func (r *request) entries(name string) []map[string]string {
	var entries []map[string]string
	for _, index := range slices.Sorted(maps.Keys(r.indexed[name])) {
		entries = append(entries, r.indexed[name][index])
	}
	return entries
}

// merged joins all the entries of a map parameter.
func (r *request) merged(name string) map[string]string {
	merged := map[string]string{}
	for _, entry := range r.entries(name) {
		maps.Copy(merged, entry)
	}
	return merged
}

// firstEntry is what commands that read a single index see of a map parameter.
func (r *request) firstEntry(name string) map[string]string {
	if entries := r.entries(name); len(entries) > 0 {
		return maps.Clone(entries[0])
	}
	return map[string]string{}
}

// arg returns the object that a parameter names, or nil.
func arg[T object](r *request, name string) T {
	found, _ := r.objects[r.values[name]].(T)
	return found
}

// args returns the objects that a list parameter names.
func args[T object](r *request, name string) []T {
	var all []T
	for _, id := range r.list(name) {
		if found, ok := r.objects[id].(T); ok {
			all = append(all, found)
		}
	}
	return all
}

// splitList splits on commas without trimming.
func splitList(value string) []string {
	return strings.FieldsFunc(value, func(c rune) bool { return c == ',' })
}

// atoi reads what is not a number as 0.
func atoi(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}
