package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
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

// decodeRow leaves out a field that has another type than the SDK's, unless the provider reads it.
// It starts again after each, since the decoder stops inside a type that has its own UnmarshalJSON.
func decodeRow[T any](raw json.RawMessage) (*T, error) {
	var skipped, unquoted []string
	for {
		object := new(T)
		err := json.Unmarshal(raw, object)
		if err == nil {
			return object, nil
		}
		mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
		var keys []string
		// Some releases and proxies put numbers in quotes.
		if mistyped && mismatch.Value == "string" && !slices.Contains(unquoted, mismatch.Field) {
			raw, unquoted = editField(raw, fieldKeys(mismatch.Field), withoutQuotes), append(unquoted, mismatch.Field)
			continue
		}
		if mistyped && !slices.Contains(skipped, mismatch.Field) {
			keys = unreadField(reflect.TypeFor[T](), strings.Split(mismatch.Field, "."))
		}
		if keys == nil {
			return nil, fmt.Errorf("the server's reply has an unexpected form: %w", err)
		}
		raw, skipped = editField(raw, keys, func(json.RawMessage) json.RawMessage { return nil }), append(skipped, mismatch.Field)
	}
}

// fieldKeys leaves out the names of embedded structs, which the decoder puts into a path, and which begin in upper case.
func fieldKeys(path string) []string {
	keys := strings.Split(path, ".")
	return append(slices.DeleteFunc(slices.Clone(keys[:len(keys)-1]), func(key string) bool { return key != strings.ToLower(key) }), keys[len(keys)-1])
}

// withoutQuotes leaves all but a quoted number as it is.
func withoutQuotes(value json.RawMessage) json.RawMessage {
	var number json.Number
	if json.Unmarshal(value, &number) != nil || number == "" {
		return value
	}
	return json.RawMessage(number)
}

// editField passes the field at a path through edit, in every element of the lists on the way. A result of nil removes it.
func editField(raw json.RawMessage, keys []string, edit func(json.RawMessage) json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	var elements []json.RawMessage
	if json.Unmarshal(raw, &fields) == nil {
		for key, value := range fields {
			switch {
			case !strings.EqualFold(key, keys[0]):
			case len(keys) == 1:
				if fields[key] = edit(value); fields[key] == nil {
					delete(fields, key)
				}
			default:
				fields[key] = editField(value, keys[1:], edit)
			}
		}
		raw, _ = json.Marshal(fields)
	} else if json.Unmarshal(raw, &elements) == nil {
		for i, element := range elements {
			elements[i] = editField(element, keys, edit)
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
