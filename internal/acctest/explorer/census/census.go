// Package census records all that a cloud holds, through list commands alone, and compares such records.
package census

import (
	"encoding/json"
	"maps"
	"slices"

	"terraform-provider-cloudstack/internal/acctest"
)

// Object is one row of a list.
type Object struct {
	*Kind
	ID, Label string
	// ParentID is set for an object that is listed by or within another.
	ParentID string
	// Gone marks an object that the server still lists after its deletion.
	Gone bool

	key      string
	row      json.RawMessage
	position int
}

// Field returns a field of the row as text.
func (o Object) Field(name string) string {
	return acctest.Object{Attributes: acctest.Members(o.row)}.Text(name)
}

// Census holds objects by a key that stays the same for as long as they exist.
type Census map[string]Object

// Without returns the objects that exist here, and not in the other census.
func (c Census) Without(other Census) Census {
	rest := Census{}
	for key, object := range c {
		if there, listed := other[key]; !object.Gone && (!listed || there.Gone) {
			rest[key] = object
		}
	}
	return rest
}

// Erased is Without, except for an object that only lost a copy or a place in a list, and is still there under another key.
func (c Census) Erased(later Census) Census {
	erased := c.Without(later)
	if len(erased) > 0 {
		for _, object := range later {
			maps.DeleteFunc(erased, func(_ string, was Object) bool {
				return was.ID != "" && was.ID == object.ID && was.Name == object.Name && !object.Gone
			})
		}
	}
	return erased
}

// Has reports whether an object of any census exists in this one.
func (c Census) Has(object Object) bool {
	here, listed := c[object.key]
	return listed && !here.Gone
}

// Knows reports whether a text is the name or the ID of an object.
func (c Census) Knows(text string) bool {
	for _, object := range c {
		if text != "" && (object.ID == text || object.Label == text) {
			return true
		}
	}
	return false
}

// Sorted returns the objects in the order of their keys.
func (c Census) Sorted() (objects []Object) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		objects = append(objects, c[key])
	}
	return objects
}
