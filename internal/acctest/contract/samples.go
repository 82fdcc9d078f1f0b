package contract

import (
	"fmt"
	"strings"
)

// Samples gives the explorer two valid values for each argument of a type. It sets each on top of
// Config and Create.Config, changes it from A to B, and removes it.
//
// A key is the name of an argument, of a block, or `block.argument`. A block's sample stands for each
// of its arguments that A and B write differently; the others need keys of their own. Such an argument
// is set in the first block of its kind, which comes from With, else from the configuration, else from
// the block's sample A.
//
// The explorer has its own samples for these, which a key of the same name overrides:
//   - `timeouts`, `zone`, `force_destroy`, each `…_wo_version`, and `tags` where that is a map;
//   - `project` and `project_id`, where they are optional;
//   - `account` or `account_name`, and `domain_id`, where both are optional and so name the owner.
//
// Beside an `x_wo`, it removes `x` and sets `x_wo_version` by itself. The samples of sensitive and
// write-only arguments are searched for in all output, so give them eight characters or more.
type Samples map[string]Sample

// Sample is two values of an argument. A fresh create must succeed with either. Take names from
// Site.Name. Spec.Find need not find an object that a sample gives another parent or owner.
type Sample struct {
	// A and B are HCL expressions without references. For a block, each is the HCL of one block's body.
	A, B string
	// With holds the arguments and blocks that must stand beside this one. They are added to the
	// configuration or override it, and `x = null` removes an argument or all blocks of a kind.
	With string
	// Untried says why no second valid value exists, or why none can be tried. It should be rare.
	Untried string

	lazy func() Sample
}

// Values is a sample of two HCL expressions, or of two bodies of a block.
func Values(a, b string) Sample { return Sample{A: a, B: b} }

// Texts is a sample of two strings. They are converted to numbers where those are due.
func Texts(a, b string) Sample { return Values(quoted(a), quoted(b)) }

// Lists is a sample of two lists or sets of one string each.
func Lists(a, b string) Sample { return Values("["+quoted(a)+"]", "["+quoted(b)+"]") }

// Flag is the sample of a bool.
func Flag() Sample { return Values("true", "false") }

// Untried stands for the sample of an argument that cannot have one.
func Untried(reason string) Sample { return Sample{Untried: reason} }

// Lazy is for a sample that needs objects on the site, such as a second network. build runs
// only when its argument is explored, and at most once on a site.
func Lazy(build func() Sample) Sample { return Sample{lazy: build} }

// Beside adds to With.
func (s Sample) Beside(hcl string) Sample {
	s.With += "\n" + hcl
	return s
}

var templateMarks = strings.NewReplacer("${", "$${", "%{", "%%{")

func quoted(text string) string { return templateMarks.Replace(fmt.Sprintf("%q", text)) }

// Another is the sample of an argument that names an object: the first one, and one that is made when needed.
func Another(first string, second func() string) Sample {
	return Lazy(func() Sample { return Texts(first, second()) })
}

// Two is Another where both objects are made when needed.
func Two(object func() string) Sample {
	return Lazy(func() Sample { return Texts(object(), object()) })
}
