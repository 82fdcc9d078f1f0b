package cloud

import (
	"slices"
	"strconv"
	"strings"
)

// Fields maps the parameters of a list command to the values that they must equal.
type Fields[T any] map[string]func(T) string

// Listing is a list command. It handles scope, id, ids, name, keyword, zoneid, tags and paging.
type Listing[T Object, R any] struct {
	Key   string
	Rows  []T
	Reply func(T) R

	Scope    Scoping
	Fields   Fields[T] // may override the meaning of name and zoneid
	Keep     func(T) bool
	Keywords func(T) []string // what keyword searches besides name and display text
}

// Answer replies with the requested page of the matches.
func (l Listing[T, R]) Answer(r *Request) (Body, error) {
	rows, err := l.Matches(r)
	if err != nil {
		return nil, err
	}
	return Page(r, l.Key, rows, l.Reply)
}

// Matches returns the rows that pass the request's scope and filters.
func (l Listing[T, R]) Matches(r *Request) ([]T, error) {
	inScope, err := r.Scope(l.Scope)
	if err != nil {
		return nil, err
	}
	rows := l.Rows
	switch {
	case r.Has("id") && r.Text("ids") != "":
		return nil, Invalid("Specify either id or ids but not both parameters")
	case r.Has("id"):
		rows = Args[T](r, "id")
	case r.Text("ids") != "":
		rows = Args[T](r, "ids")
		slices.SortFunc(rows, func(a, b T) int { return a.Row().Number - b.Row().Number })
		rows = slices.CompactFunc(rows, func(a, b T) bool { return a.Row() == b.Row() })
	}
	tests := l.tests(r)
	return Where(rows, func(o T) bool {
		return !o.Row().Removed && inScope(o.Row()) &&
			!slices.ContainsFunc(tests, func(passes func(T) bool) bool { return !passes(o) })
	}), nil
}

// tests returns only the filters that the request uses, which keeps the cost per row low.
func (l Listing[T, R]) tests(r *Request) []func(T) bool {
	var tests []func(T) bool
	if l.Keep != nil {
		tests = append(tests, l.Keep)
	}
	for name, wanted := range r.values {
		field, filter := l.Fields[name], r.catalog.filters[r.command.Name][name]
		switch {
		case filter != nil:
			tests = append(tests, func(o T) bool { return filter(r, o) })
		case field != nil:
			tests = append(tests, func(o T) bool { return strings.EqualFold(field(o), wanted) })
		case name == "name":
			tests = append(tests, func(o T) bool { return strings.EqualFold(o.Row().Name, wanted) })
		case name == "zoneid":
			tests = append(tests, func(o T) bool { return o.Row().offeredIn(wanted) })
		case name == "keyword":
			tests = append(tests, func(o T) bool { return l.mentions(o, wanted) })
		}
	}
	if wanted := r.tagList(); len(wanted) > 0 {
		tests = append(tests, func(o T) bool { return slices.ContainsFunc(wanted, o.Row().hasTag) })
	}
	return tests
}

func (l Listing[T, R]) mentions(o T, keyword string) bool {
	texts := []string{o.Row().Name, o.Row().DisplayText}
	if l.Keywords != nil {
		texts = append(texts, l.Keywords(o)...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return ContainsFold(text, keyword) })
}

func ContainsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// Page answers with the requested page of the rows.
func Page[T, R any](r *Request, key string, rows []T, reply func(T) R) (Body, error) {
	limit := r.SettingNumber(SettingPageSize)
	size, number := r.IntegerOr("pagesize", limit), r.IntegerOr("page", 1)
	switch {
	case size == -1 && r.Has("page"):
		return nil, APIError(CodeInvalid, "Can't specify \"page\" parameter when \"pagesize\" is -1")
	case size == -1:
		size = len(rows)
	case r.Has("pagesize") && !r.Has("page"):
		return nil, APIError(CodeInvalid, "\"page\" parameter is required when \"pagesize\" is specified")
	case r.Has("page") && !r.Has("pagesize"):
		return nil, APIError(CodeInvalid, "\"pagesize\" parameter is required when \"page\" is specified")
	case size > limit:
		return nil, Invalid("Page size can't exceed max allowed page size value: %d", limit)
	case size < 0 || number < 1:
		return nil, Invalid("Invalid page %d of size %d", number, size)
	}
	if len(rows) == 0 {
		return Body(`{}`), nil
	}
	count := `{"count":` + strconv.Itoa(len(rows))
	start := min(number-1, len(rows)) * size
	if start >= len(rows) || size == 0 || r.Flag("retrieveonlyresourcecount") {
		return Body(count + `}`), nil
	}
	rows = rows[start:min(start+size, len(rows))]
	r.ListedRows = len(rows)
	return slices.Concat(Body(count+`,"`+key+`":`), Encode(Each(rows, reply)), Body(`}`)), nil
}

// itself is the reply function for rows that are replies already.
func itself[T any](reply T) T { return reply }

// With makes a reply function of one that needs the cloud or the request too.
func With[C Holder, T, R any](in C, reply func(C, T) R) func(T) R {
	return func(o T) R { return reply(in, o) }
}
