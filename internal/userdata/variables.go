package userdata

import (
	"slices"
	"strings"
)

// ParseVariables reads the server's form, {a=1, b=2}. It reports as garbled what 0.6.0
// delivered, which is one variable called "key" and one called "value".
func ParseVariables(printed string) (variables map[string]string, garbled bool) {
	variables = map[string]string{}
	for pair := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(printed, "{"), "}"), ", ") {
		if name, value, found := strings.Cut(pair, "="); found && name != WriteOnlyMark {
			variables[name] = value
		}
	}
	return variables, strings.HasPrefix(variables["key"], "userdatadetails[")
}

// WriteOnlyMark is a variable that goes with write-only content. The server gives content to
// whoever may list it, and this mark is how an import and a data source know to leave it out.
const WriteOnlyMark = "terraform-write-only"

// Unmarked returns the names of variables without the WriteOnlyMark, and whether that was among them.
func Unmarked(names []string) (others []string, writeOnly bool) {
	others = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == WriteOnlyMark })
	return others, len(others) < len(names)
}

// IsWriteOnly finds the WriteOnlyMark in the server's form of variables with values.
func IsWriteOnly(printed string) bool { return strings.Contains(printed, WriteOnlyMark+"=") }
