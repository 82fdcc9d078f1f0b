package cloud

import (
	"maps"
	"strings"
)

// Extension is what a part adds to the command of another, as the server's commands for administrators add to those for users.
type Extension struct {
	Command, Params string
	// Filters say which rows of a list pass a parameter.
	Filters map[string]Filter
	// Around runs in place of the command's own handler, which it may call.
	Around func(r *Request, run Handler) (Body, error)
}

// Filter reports whether a row passes a parameter that the request has.
type Filter func(*Request, Object) bool

func (c *Catalog) extend(e Extension) {
	cmd := c.Commands[e.Command]
	for declaration := range strings.FieldsSeq(e.Params) {
		p := parseParam(declaration, c.kinds)
		cmd.Declared[p.Name] = p
	}
	if c.filters[e.Command] == nil {
		c.filters[e.Command] = map[string]Filter{}
	}
	maps.Copy(c.filters[e.Command], e.Filters)
	if run := cmd.Run; e.Around != nil {
		cmd.Run = func(r *Request) (Body, error) { return e.Around(r, run) }
	}
}

// NoneHidden is the filter of a flag that selects hidden rows when false, for a kind of which the simulator hides none.
func NoneHidden(param string) Filter {
	return func(r *Request, _ Object) bool { return r.Flag(param) }
}
