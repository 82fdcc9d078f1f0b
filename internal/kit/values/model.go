package values

import (
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// Unedited reports that a model is still the same as a copy of it, which saves the Framework's costly encoding.
// It is false for a model with a slice, a map or a pointer, whose edits the copy would share.
func Unedited[M any](m, earlier *M) bool {
	return holdsOnlyValues(reflect.TypeFor[M]()) && reflect.DeepEqual(m, earlier)
}

func holdsOnlyValues(model reflect.Type) bool {
	return model.Kind() == reflect.Struct && (model.Implements(reflect.TypeFor[attr.Value]()) ||
		!slices.ContainsFunc(slices.Collect(model.Fields()), func(field reflect.StructField) bool { return !holdsOnlyValues(field.Type) }))
}
