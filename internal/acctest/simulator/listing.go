package simulator

import (
	"slices"
	"strconv"
	"strings"
)

// fields maps the parameters of a list command to the values that they must equal.
type fields[T any] map[string]func(T) string

// listing is a list command. It handles scope, id, ids, name, keyword, zoneid, tags and paging.
type listing[T object, R any] struct {
	key   string
	rows  []T
	reply func(T) R

	scope    scoping
	fields   fields[T] // may override the meaning of name and zoneid
	keep     func(T) bool
	keywords func(T) []string // what keyword searches besides name and display text
}

func (l listing[T, R]) answer(r *request) (body, error) {
	rows, err := l.matches(r)
	if err != nil {
		return nil, err
	}
	return page(r, l.key, rows, l.reply)
}

func (l listing[T, R]) matches(r *request) ([]T, error) {
	inScope, err := r.scope(l.scope)
	if err != nil {
		return nil, err
	}
	rows := l.rows
	switch {
	case r.has("id") && r.text("ids") != "":
		return nil, invalid("Specify either id or ids but not both parameters")
	case r.has("id"):
		rows = args[T](r, "id")
	case r.text("ids") != "":
		rows = args[T](r, "ids")
		slices.SortFunc(rows, func(a, b T) int { return a.row().number - b.row().number })
		rows = slices.CompactFunc(rows, func(a, b T) bool { return a.row() == b.row() })
	}
	tests := l.tests(r)
	return where(rows, func(o T) bool {
		return !o.row().removed && inScope(o.row()) &&
			!slices.ContainsFunc(tests, func(passes func(T) bool) bool { return !passes(o) })
	}), nil
}

// tests returns only the filters that the request uses, which keeps the cost per row low.
func (l listing[T, R]) tests(r *request) []func(T) bool {
	var tests []func(T) bool
	if l.keep != nil {
		tests = append(tests, l.keep)
	}
	for name, wanted := range r.values {
		field := l.fields[name]
		switch {
		case field != nil:
			tests = append(tests, func(o T) bool { return strings.EqualFold(field(o), wanted) })
		case name == "name":
			tests = append(tests, func(o T) bool { return strings.EqualFold(o.row().name, wanted) })
		case name == "zoneid":
			tests = append(tests, func(o T) bool { return o.row().offeredIn(wanted) })
		case name == "keyword":
			tests = append(tests, func(o T) bool { return l.mentions(o, wanted) })
		}
	}
	if wanted := r.tagList(); len(wanted) > 0 {
		tests = append(tests, func(o T) bool { return slices.ContainsFunc(wanted, o.row().hasTag) })
	}
	return tests
}

func (l listing[T, R]) mentions(o T, keyword string) bool {
	texts := []string{o.row().name, o.row().displayText}
	if l.keywords != nil {
		texts = append(texts, l.keywords(o)...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return containsFold(text, keyword) })
}

// offeredIn reports whether an object is in a zone, or is tied to none.
func (r *record) offeredIn(zoneID string) bool { return r.zone == nil || r.zone.id == zoneID }

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// page answers with the requested page of the rows.
func page[T, R any](r *request, key string, rows []T, reply func(T) R) (body, error) {
	limit := r.settingNumber(settingPageSize)
	size, number := r.integerOr("pagesize", limit), r.integerOr("page", 1)
	switch {
	case size == -1 && r.has("page"):
		return nil, apiError(codeInvalid, "Can't specify \"page\" parameter when \"pagesize\" is -1")
	case size == -1:
		size = len(rows)
	case r.has("pagesize") && !r.has("page"):
		return nil, apiError(codeInvalid, "\"page\" parameter is required when \"pagesize\" is specified")
	case r.has("page") && !r.has("pagesize"):
		return nil, apiError(codeInvalid, "\"pagesize\" parameter is required when \"page\" is specified")
	case size > limit:
		return nil, invalid("Page size can't exceed max allowed page size value: %d", limit)
	case size < 0 || number < 1:
		return nil, invalid("Invalid page %d of size %d", number, size)
	}
	if len(rows) == 0 {
		return body(`{}`), nil
	}
	count := `{"count":` + strconv.Itoa(len(rows))
	start := min(number-1, len(rows)) * size
	if start >= len(rows) || size == 0 || r.flag("retrieveonlyresourcecount") {
		return body(count + `}`), nil
	}
	rows = rows[start:min(start+size, len(rows))]
	r.listedRows = len(rows)
	return slices.Concat(body(count+`,"`+key+`":`), encode(each(rows, reply)), body(`}`)), nil
}

// itself is the reply function for rows that are replies already.
func itself[T any](reply T) T { return reply }
