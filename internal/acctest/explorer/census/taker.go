package census

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Taker takes the censuses of one cloud.
type Taker struct {
	Cloud *acctest.Cloud
	// Marks, if there are any, limit the census to the rows that hold one, or the ID of such a row.
	Marks []string

	// parsed holds the objects of the replies seen so far. Most lists never change, and decoding is most of the cost.
	parsed map[string]Census
	// lacking holds the commands that the server does not have.
	lacking map[string]bool
}

// Take lists everything as a root administrator.
func (t *Taker) Take() (Census, error) {
	if t.parsed == nil {
		t.parsed, t.lacking = map[string]Census{}, map[string]bool{}
	}
	all, byKind, marks := Census{}, map[string][]Object{}, slices.Clone(t.Marks)
	for i := range kinds {
		kind := &kinds[i]
		for _, scope := range kind.scopes(byKind[kind.parent]) {
			found, err := t.list(kind, scope)
			if err != nil {
				return nil, err
			}
			if marks != nil && scope.parentID == "" {
				marks = found.keepMarked(marks)
			}
			maps.Copy(all, found)
			byKind[kind.Name] = slices.AppendSeq(byKind[kind.Name], maps.Values(found))
		}
	}
	return all, nil
}

// keepMarked drops the rows of strangers, and adds the IDs of the others to the marks.
func (c Census) keepMarked(marks []string) []string {
	maps.DeleteFunc(c, func(_ string, object Object) bool {
		return !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(object.row, []byte(mark)) })
	})
	for _, object := range c {
		if object.ID != "" {
			marks = append(marks, object.ID)
		}
	}
	return marks
}

// lacks asks about a command whose list failed, so that no other failure passes for an empty list.
func (t *Taker) lacks(command string) bool {
	reply, err := t.Cloud.TryAs(simulator.Admin, "listApis", "name", command)
	t.lacking[command] = err != nil || len(acctest.Rows[json.RawMessage](reply)) == 0
	return t.lacking[command]
}

// Purge deletes what a destroy keeps by design, such as a recoverable instance, and reports whether there was any.
// A refusal is no error, since the next census shows what is left.
func (t *Taker) Purge(now, origin Census) (purged bool) {
	for _, object := range now.Sorted() {
		if _, old := origin[object.key]; !old && object.purge != "" {
			_, _ = t.Cloud.TryAs(simulator.Admin, object.purge, "id", object.ID)
			purged = true
		}
	}
	return purged
}

// scope is one request for a list.
type scope struct {
	parentID string
	params   []string
}

func (k *Kind) scopes(parents []Object) (scopes []scope) {
	switch {
	case k.owned:
		return []scope{{}, {params: []string{"projectid", "-1"}}}
	case k.parent == "":
		return []scope{{}}
	}
	for _, parent := range parents {
		switch {
		// The stock roles have hundreds of rules, which cannot be edited.
		case parent.Gone, k.parent == "role" && parent.Field("isdefault") == "true":
		case k.parentParam == "account":
			scopes = append(scopes, scope{parent.ID, []string{"account", parent.Label, "domainid", parent.Field("domainid")}})
		default:
			scopes = append(scopes, scope{parent.ID, []string{k.parentParam, parent.ID}})
		}
	}
	return scopes
}

// pageSize is the most that a stock server puts on one page.
const pageSize = 500

func (t *Taker) list(kind *Kind, in scope) (Census, error) {
	if t.lacking[kind.command] {
		return nil, nil
	}
	params, all := slices.Concat(kind.params, in.params), Census{}
	for page := 1; ; page++ {
		var paging []string
		if page > 1 {
			paging = []string{"page", strconv.Itoa(page), "pagesize", strconv.Itoa(pageSize)}
		}
		reply, err := t.Cloud.TryAs(simulator.Admin, kind.command, slices.Concat(params, paging)...)
		if err != nil && t.lacks(kind.command) {
			return nil, nil
		}
		if err != nil {
			return nil, kind.failure(err)
		}
		seen := kind.Name + in.parentID + string(reply)
		if t.parsed[seen] == nil {
			t.parsed[seen] = kind.parse(in.parentID, reply)
		}
		before := len(all)
		if maps.Copy(all, t.parsed[seen]); len(all)-before < pageSize {
			return all, nil
		}
	}
}

// failure is nil for the error with which older servers say that an instance has no backup schedule.
func (k *Kind) failure(err error) error {
	if strings.Contains(err.Error(), "No backup schedule") {
		return nil
	}
	return fmt.Errorf("the census cannot list each %s: %w", k.Name, err)
}

func (k *Kind) parse(parentID string, reply json.RawMessage) Census {
	found := Census{}
	for i, row := range acctest.Rows[json.RawMessage](reply) {
		fields := acctest.Object{Attributes: acctest.Members(row)}
		object := Object{Kind: k, ParentID: parentID, ID: fields.Text("id"), Label: fields.Text("name"), row: row}
		object.Gone = !k.neverGone && gone(fields.Text("state"))
		if k.ordered {
			object.position = i + 1
		}
		key := []string{k.Name, parentID}
		for _, field := range k.key {
			key = append(key, fields.Text(field))
		}
		if k.key == nil {
			key = append(key, object.ID)
		}
		object.key = strings.Join(key, "/")
		found[object.key] = object
		for _, field := range k.parts {
			part := &Kind{Name: k.Name + " " + field}
			for _, row := range acctest.Members(fields.Attributes[field]) {
				id := acctest.Object{Attributes: acctest.Members(row)}.Text("ruleid")
				found[part.Name+"/"+id] = Object{Kind: part, ParentID: object.ID, ID: id, key: part.Name + "/" + id, row: row}
			}
		}
	}
	return found
}

// gone knows the states of deleted volumes too, which are spelt differently from those of instances.
func gone(state string) bool { return acctest.Gone(state) || state == "Destroy" || state == "Expunged" }
