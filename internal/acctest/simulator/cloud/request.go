package cloud

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Request is a call whose parameters have passed the checks of Bind.
type Request struct {
	*Cloud
	command *Command
	Caller  *Account
	Method  string

	values  map[string]string
	indexed map[string]map[int]map[string]string // map parameters: name, index, field
	named   []*Record                            // the objects that its IDs stood for when it arrived

	ListedRows int // how many rows its reply holds
}

// Has reports whether a parameter was sent.
func (r *Request) Has(name string) bool {
	_, given := r.values[name]
	return given || r.indexed[name] != nil
}

func (r *Request) HasAny(names ...string) bool { return slices.ContainsFunc(names, r.Has) }

func (r *Request) Text(name string) string { return r.values[name] }

// Flag reads anything but "true" as false.
func (r *Request) Flag(name string) bool { return strings.EqualFold(r.values[name], "true") }

func (r *Request) FlagOr(name string, absent bool) bool {
	if !r.Has(name) {
		return absent
	}
	return r.Flag(name)
}

func (r *Request) Integer(name string) int { return Atoi(r.values[name]) }

func (r *Request) IntegerOr(name string, absent int) int {
	if !r.Has(name) {
		return absent
	}
	return r.Integer(name)
}

// Optional is an integer parameter whose absence matters.
func (r *Request) Optional(name string) *int {
	if !r.Has(name) {
		return nil
	}
	return new(r.Integer(name))
}

func (r *Request) List(name string) []string { return SplitList(r.values[name]) }

// SetText overwrites a field if its parameter was sent.
func (r *Request) SetText(name string, field *string) {
	if r.Has(name) {
		*field = r.Text(name)
	}
}

// SetFlag overwrites a field if its parameter was sent.
func (r *Request) SetFlag(name string, field *bool) { *field = r.FlagOr(name, *field) }

// Entries returns a map parameter's entries by ascending index.
func (r *Request) Entries(name string) []map[string]string {
	var entries []map[string]string
	for _, index := range slices.Sorted(maps.Keys(r.indexed[name])) {
		entries = append(entries, r.indexed[name][index])
	}
	return entries
}

// Merged joins all the entries of a map parameter.
func (r *Request) Merged(name string) map[string]string {
	merged := map[string]string{}
	for _, entry := range r.Entries(name) {
		maps.Copy(merged, entry)
	}
	return merged
}

// FirstEntry is what commands that read a single index see of a map parameter.
func (r *Request) FirstEntry(name string) map[string]string {
	if entries := r.Entries(name); len(entries) > 0 {
		return maps.Clone(entries[0])
	}
	return map[string]string{}
}

// Arg returns the object that a parameter names, or nil.
func Arg[T Object](r *Request, name string) T {
	found, _ := r.objects[r.values[name]].(T)
	return found
}

// Args returns the objects that a list parameter names.
func Args[T Object](r *Request, name string) []T {
	var all []T
	for _, id := range r.List(name) {
		if found, ok := r.objects[id].(T); ok {
			all = append(all, found)
		}
	}
	return all
}

// SplitList splits on commas without trimming.
func SplitList(value string) []string {
	return strings.FieldsFunc(value, func(c rune) bool { return c == ',' })
}

// Atoi reads what is not a number as 0.
func Atoi(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}

// Alias makes a parameter, if it was sent, count as another too.
func (r *Request) Alias(name, as string) {
	if value, given := r.values[name]; given {
		r.values[as] = value
	}
}
