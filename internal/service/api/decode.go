package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Decode reads one object, which the server may have wrapped in a field named after its type.
func Decode[T any](raw json.RawMessage) (*T, error) {
	if _, inner := soleField(raw); inner != nil {
		raw = inner
	}
	return decodeRow[T](raw)
}

func decodeRow[T any](raw json.RawMessage) (*T, error) {
	object := new(T)
	// The decoder goes on after a mismatch, but reports only the first.
	err := json.Unmarshal(raw, object)
	for skipped := []string{}; err != nil; err = json.Unmarshal(raw, new(T)) {
		field := mistypedField(err)
		if field == "" || slices.Contains(readFields, field) || slices.Contains(skipped, field) {
			return nil, fmt.Errorf("the server's reply has an unexpected form: %w", err)
		}
		raw, skipped = withoutField(raw, field), append(skipped, field)
	}
	return object, nil
}

func mistypedField(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
	}
	return ""
}

// withoutField removes a field at every depth.
func withoutField(raw json.RawMessage, name string) json.RawMessage {
	var fields map[string]json.RawMessage
	var elements []json.RawMessage
	if json.Unmarshal(raw, &fields) == nil {
		maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return strings.EqualFold(key, name) })
		for key, value := range fields {
			fields[key] = withoutField(value, name)
		}
		raw, _ = json.Marshal(fields)
	} else if json.Unmarshal(raw, &elements) == nil {
		for i, element := range elements {
			elements[i] = withoutField(element, name)
		}
		raw, _ = json.Marshal(elements)
	}
	return raw
}

func decodeRows[T any](rows []json.RawMessage) ([]*T, error) {
	objects := make([]*T, len(rows))
	for i, row := range rows {
		var err error
		if objects[i], err = decodeRow[T](row); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// textField returns a row's field, or nothing if it is absent or not a string.
func textField(row json.RawMessage, name string) string {
	// Listings are indexed by this field, and a struct skips the others without copying them.
	var identified struct{ ID string }
	if name == "id" && json.Unmarshal(row, &identified) == nil {
		return identified.ID
	}
	var fields map[string]json.RawMessage
	var text string
	if json.Unmarshal(row, &fields) != nil || json.Unmarshal(fields[name], &text) != nil {
		return ""
	}
	return text
}

// ParseTime reads a reply's date.
func ParseTime(reported string) (time.Time, error) {
	return time.Parse("2006-01-02T15:04:05Z0700", reported)
}

// stateOf returns the state of an object of any kind, if it has one.
func stateOf[T any](object *T) string {
	row, _ := json.Marshal(object)
	return textField(row, "state")
}

// NameOf returns the name of an object of any kind, if it has one.
func NameOf[T any](object *T) string {
	row, _ := json.Marshal(object)
	return textField(row, "name")
}
