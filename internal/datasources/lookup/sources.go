package lookup

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/kit"
)

// Sources holds constructors of data sources, by their names without the provider's prefix.
type Sources map[string]func() datasource.DataSource

// Sources returns the data sources for one and for many.
func (k *Kind[T]) Sources() Sources {
	return sourcesOf(k.Name, func() *Kind[T] { return k })
}

func sourcesOf[T any](name string, kind func() *Kind[T]) Sources {
	many := Plural(name)
	return Sources{
		name: func() datasource.DataSource { return &single[T]{kit.DataSource{Name: name}, kind} },
		many: func() datasource.DataSource { return &plural[T]{kit.DataSource{Name: many}, kind} },
	}
}

// Plural returns the name of a type's data source for many.
func Plural(name string) string {
	switch {
	case strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "x"):
		return name + "es"
	case strings.HasSuffix(name, "s") || strings.HasSuffix(name, "data") || strings.HasSuffix(name, "ed") || strings.HasSuffix(name, "_ha"):
		return name + "_list"
	case strings.HasSuffix(name, "cy") || strings.HasSuffix(name, "ry"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}
