package api

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Search selects objects that meet all of its conditions. The zero value selects
// the caller's own objects outside projects. Callers set only what a kind has.
type Search struct {
	ID string
	// Name is matched whole. Another letter case counts only if nothing has this one.
	Name string
	// ProjectID may be AnyProject.
	ProjectID string
	// Account and DomainID name another owner than the caller, outside projects.
	Account, DomainID string
	ZoneID            string
	Tags              map[string]string
	// AllAccounts adds the objects of other accounts that an administrator can see.
	AllAccounts bool
	// Deleted adds the objects that are deleted, though still listed.
	Deleted bool
}

// Searcher says how one kind is listed.
type Searcher[T any] struct {
	List Request
	// NameParam and nameField are the parameter and the reply field, if not "name".
	NameParam, NameField string
	// Lacks names the parameters, among name and zoneid, that the command does not have. The rows are then sifted here.
	Lacks []string
	Gone  func(*T) bool
}

func (k Searcher[T]) Search(ctx context.Context, c *Client, s Search) ([]*T, error) {
	rows, err := sharedRows[T](ctx, c, k.request(s))
	if neverExisted(err, "id") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// The server's own matching is looser: substrings, any case, any of the tags.
	var exact, otherCase []*T
	for _, listed := range rows {
		row, object := listed.raw, listed.copy()
		if s.ID != "" && textField(row, "id") != s.ID || !hasTags(row, s.Tags) || !s.Deleted && k.Gone != nil && k.Gone(object) {
			continue
		}
		if slices.Contains(k.Lacks, "zoneid") && s.ZoneID != "" && textField(row, "zoneid") != s.ZoneID {
			continue
		}
		name := ""
		if s.Name != "" {
			name = textField(row, cmp.Or(k.NameField, "name"))
		}
		if name == s.Name {
			exact = append(exact, object)
		} else if strings.EqualFold(name, s.Name) {
			otherCase = append(otherCase, object)
		}
	}
	if len(exact) == 0 {
		return otherCase, nil
	}
	return exact, nil
}

func (k Searcher[T]) request(s Search) Request {
	req := k.List.WithOptional("id", s.ID).WithOptional(cmp.Or(k.NameParam, "name"), s.Name).
		OwnedBy(Owner{s.ProjectID, s.Account, s.DomainID}).WithOptional("zoneid", s.ZoneID)
	if s.AllAccounts || s.ProjectID != "" {
		req = req.With("listall", "true")
	}
	// The server takes several tags to mean any of them, so one narrows the most.
	if len(s.Tags) > 0 {
		key := slices.Min(slices.Collect(maps.Keys(s.Tags)))
		req = req.WithMap("tags", map[string]string{"key": key, "value": s.Tags[key]})
	}
	for _, name := range k.Lacks {
		req = req.without(name)
	}
	return req
}

func hasTags(row json.RawMessage, wanted map[string]string) bool {
	if len(wanted) == 0 {
		return true
	}
	var object struct{ Tags []cloudstack.Tags }
	return json.Unmarshal(row, &object) == nil && Carries(object.Tags, wanted)
}

// TagMap returns tags by key.
func TagMap(tags []cloudstack.Tags) map[string]string {
	byKey := make(map[string]string, len(tags))
	for _, tag := range tags {
		byKey[tag.Key] = tag.Value
	}
	return byKey
}

// Carries reports whether the tags have all the wanted values, where empty stands for absent.
func Carries(tags []cloudstack.Tags, wanted map[string]string) bool {
	have := TagMap(tags)
	for key, value := range wanted {
		if have[key] != value {
			return false
		}
	}
	return true
}
