package api

import (
	_ "embed"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// readFieldsText has a line for each struct of the SDK, with the fields that the provider reads. Those must have
// the SDK's type. Any other may differ, as some do from release to release. A test keeps the file true.
//
//go:embed read_fields.txt
var readFieldsText string

var readFields = sync.OnceValue(func() map[string][]string {
	byStruct := map[string][]string{}
	for line := range strings.Lines(readFieldsText) {
		name, fields, _ := strings.Cut(line, ":")
		byStruct[name] = strings.Fields(fields)
	}
	return byStruct
})

var sdkPackage = reflect.TypeFor[cloudstack.Zone]().PkgPath()

// unreadField takes the decoder's path to a field, and returns the reply's keys for it, or nil if the provider reads it.
// The provider's own structs hold only what it reads.
func unreadField(holder reflect.Type, path []string) (keys []string) {
	for i, step := range path {
		for holder.Kind() == reflect.Pointer || holder.Kind() == reflect.Slice {
			holder = holder.Elem()
		}
		field, found := fieldAt(holder, step)
		if !found {
			return nil
		}
		if !field.Anonymous {
			keys = append(keys, step)
		}
		if i == len(path)-1 && (holder.PkgPath() != sdkPackage || slices.Contains(readFields()[holder.Name()], step)) {
			return nil
		}
		holder = field.Type
	}
	return keys
}

// fieldAt finds a field by its JSON name, or an embedded struct by its own.
func fieldAt(holder reflect.Type, step string) (reflect.StructField, bool) {
	if holder.Kind() != reflect.Struct {
		return reflect.StructField{}, false
	}
	for _, field := range reflect.VisibleFields(holder) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == step || name == "" && field.Name == step {
			return field, true
		}
	}
	return reflect.StructField{}, false
}
