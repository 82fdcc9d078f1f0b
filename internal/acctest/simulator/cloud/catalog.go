package cloud

import (
	"reflect"
	"slices"
	"strings"
)

// Part is what one object, or one group of commands, adds to the server.
type Part struct {
	Kinds    []*Kind
	Commands []Command
	Replies  Replies
	Settings map[string]string // global settings with their stock values; name@release is one that came or changed then
	Stock    func(*Cloud)      // adds its initial inventory
	Hooks    []Hook

	Extensions []Extension
}

// Replies maps commands to their reply types, which a test holds against the server's description.
type Replies map[string]reflect.Type

// Catalog is the sum of all parts. Clouds share one, and never change it.
type Catalog struct {
	Commands map[string]*Command
	Replies  Replies

	kinds    map[string]*Kind
	settings map[string]string
	stock    []func(*Cloud)
	hooks    []Hook
	filters  map[string]map[string]Filter // by command and parameter
}

// NewCatalog joins the core's own parts and those of the domains. It panics on a bad declaration.
func NewCatalog(domains ...[]Part) *Catalog {
	parts := append([]Part{accountPart(), discoveryPart(), jobPart(), settingPart(), tagPart()}, slices.Concat(domains...)...)
	c := &Catalog{Commands: map[string]*Command{}, Replies: Replies{}, kinds: map[string]*Kind{}, settings: map[string]string{}}
	for _, part := range parts {
		for _, k := range part.Kinds {
			declare(c.kinds, k.Name, k)
		}
		for name, reply := range part.Replies {
			declare(c.Replies, name, reply)
		}
		for name, value := range part.Settings {
			declare(c.settings, name, value)
		}
		if part.Stock != nil {
			c.stock = append(c.stock, part.Stock)
		}
		c.hooks = append(c.hooks, part.Hooks...)
	}
	// Commands come last, since a parameter may name a kind of any domain.
	for _, part := range parts {
		for _, cmd := range part.Commands {
			cmd.Declared = map[string]Param{}
			for declaration := range strings.FieldsSeq(cmd.Params) {
				p := parseParam(declaration, c.kinds)
				cmd.Declared[p.Name] = p
			}
			declare(c.Commands, cmd.Name, &cmd)
		}
	}
	c.filters = map[string]map[string]Filter{}
	for _, part := range parts {
		for _, e := range part.Extensions {
			c.extend(e)
		}
	}
	return c
}

func declare[T any](byName map[string]T, name string, value T) {
	if _, taken := byName[name]; taken {
		panic("simulator: " + name + " is declared twice")
	}
	byName[name] = value
}
