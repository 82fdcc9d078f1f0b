package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/apache/cloudstack-go/v2/cloudstack"
)

const maxSuggestions = 5

// Named is an object that arguments refer to by name or by ID.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Is reports whether a name or ID means this object. The server ignores case in names.
func (n Named) Is(reference string) bool {
	return strings.EqualFold(reference, n.ID) || strings.EqualFold(reference, n.Name)
}

// IsID tells an ID from a name.
func IsID(reference string) bool {
	return cloudstack.IsID(reference)
}

// UnknownNameError is a name that matches nothing.
type UnknownNameError struct {
	Kind, Name string
	Near       []string
}

func (e *UnknownNameError) Error() string {
	text := fmt.Sprintf("no %s is named %q", e.Kind, e.Name)
	if len(e.Near) > 0 {
		text += fmt.Sprintf(`; the nearest names are "%s"`, strings.Join(e.Near, `", "`))
	}
	return text
}

// Catalog is where one kind's names are looked up.
type Catalog struct {
	Kind string
	// Lists are tried in order, until one has the name.
	Lists []Request
	// NameField is both the parameter and the reply field, if not "name".
	NameField string
	// Unfiltered is set if the command has no such parameter.
	Unfiltered bool
}

// Resolve returns the ID for a name or ID. An empty reference gives an empty ID. Each name is asked for once.
func (c *Client) Resolve(ctx context.Context, in Catalog, reference string) (string, error) {
	if reference == "" || IsID(reference) {
		return reference, nil
	}
	field := cmp.Or(in.NameField, "name")
	found, err := c.names.Get(ctx, in.Lists[0].With(field, reference).key(), func() (Named, error) {
		for _, req := range in.Lists {
			if !in.Unfiltered {
				req = req.With(field, reference)
			}
			rows, err := c.namedRows(ctx, req, field)
			if err != nil {
				return Named{}, err
			}
			if matches := bestMatches(rows, reference); len(matches) > 0 {
				return matches[0], ambiguity(in.Kind, reference, matches)
			}
		}
		return Named{}, &UnknownNameError{Kind: in.Kind, Name: reference, Near: c.nearNames(ctx, in, field, reference)}
	})
	return found.ID, err
}

// invalidate forgets what was learnt of the kind that a command changes.
func (c *Client) invalidate(command string) {
	// An OS type is listed under another noun than it is changed by.
	changed := strings.Replace(command, "GuestOs", "OsType", 1)
	affected := func(key string) bool {
		listCommand, _, _ := strings.Cut(key, "?")
		noun := strings.TrimSuffix(strings.TrimPrefix(listCommand, "list"), "s")
		if stem, plural := strings.CutSuffix(noun, "ie"); plural {
			noun = stem + "y"
		}
		return strings.HasSuffix(command, noun) || strings.HasSuffix(changed, noun)
	}
	c.names.entries.forget(affected)
	c.cache.entries.forget(affected)
}

func (c *Client) namedRows(ctx context.Context, req Request, field string) ([]Named, error) {
	rows, err := c.listRows(ctx, req)
	var named []Named
	for _, row := range rows {
		if entry := (Named{ID: textField(row, "id"), Name: textField(row, field)}); !slices.Contains(named, entry) {
			named = append(named, entry)
		}
	}
	return named, err
}

// bestMatches prefers the exact spelling to one in another case.
func bestMatches(rows []Named, name string) []Named {
	if exact := slices.DeleteFunc(slices.Clone(rows), func(n Named) bool { return n.Name != name }); len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(rows, func(n Named) bool { return !n.Is(name) })
}

func ambiguity(kind, name string, matches []Named) error {
	if len(matches) == 1 {
		return nil
	}
	ids := make([]string, len(matches))
	for i, match := range matches {
		ids[i] = match.ID
	}
	return fmt.Errorf("the %s name %q is ambiguous; use one of these IDs instead: %s", kind, name, strings.Join(ids, ", "))
}

func (c *Client) nearNames(ctx context.Context, in Catalog, field, name string) []string {
	var names []string
	for _, req := range in.Lists {
		// Suggestions are a courtesy, so their failure must not hide the real error.
		rows, _ := c.namedRows(ctx, req, field)
		for _, row := range rows {
			names = append(names, row.Name)
		}
	}
	return Nearest(name, names)
}

// Nearest returns the few candidates that are most like a name, best first.
func Nearest(name string, candidates []string) []string {
	likeness := func(candidate string) float64 {
		a, b := strings.ToLower(name), strings.ToLower(candidate)
		if strings.Contains(b, a) {
			return 1
		}
		return levenshtein.Match(a, b, nil)
	}
	candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	return candidates[:min(len(candidates), maxSuggestions)]
}

// ProjectID resolves a project's name or ID.
func (c *Client) ProjectID(ctx context.Context, reference string) (string, error) {
	return c.Resolve(ctx, Catalog{Kind: "project", Lists: []Request{projectNames}}, reference)
}

var projectNames = Read(SDK.Project.ListProjects, &cloudstack.ListProjectsParams{}).With("listall", "true").With("details", "min")
