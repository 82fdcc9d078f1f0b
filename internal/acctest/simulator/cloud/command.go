package cloud

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Body is what a reply holds inside "<command>response".
type Body = json.RawMessage

// Handler runs a command.
type Handler func(*Request) (Body, error)

// Command declares one API command.
type Command struct {
	Name     string
	Since    string
	Admin    bool // only root admins may call it
	AnyAdmin bool // only root admins and domain admins may

	Needs    string // the global setting without which the server lacks it
	Envelope string // what its reply is named after, if not the command; its own name stands for a key that is just that

	AllZones     bool // it takes Everything for an ID, as lists do
	TakesRemoved bool // it runs on an object that was removed, if that kept its row

	// Params lists the parameters, each as name[:type][![<|>release]][^][@since][#length]. The type is bool,
	// int, double, list, map, date, the kind of object that an ID names, or []kind; without one it is a
	// string. "!" marks a required parameter, "!<" one that a release made optional, "!>" the
	// reverse, and "^" one that is ignored unless a root admin sends it.
	Params string

	// Class is the server's class for the command. Asynchronous commands have one.
	Class   string
	Subject string // the parameter that names the object of the job
	Queue   string // the parameter whose object makes jobs wait for each other
	Power   bool   // the job takes Options.VMJobTime

	// A command has Run, or Begin if its job does part of the work when it is submitted.
	Run   Handler
	Begin func(*Request) (Work, error)

	Declared map[string]Param // filled in by NewCatalog
}

// Param is a parsed parameter declaration.
type Param struct {
	Name, Since string
	Type        string
	Kind        *Kind // set for IDs and lists of IDs
	Required    bool
	releases    string // "<release" or ">release", if only some releases require it
	admin       bool
	Length      int
}

// Parameters that many commands share.
const (
	PageParams    = " keyword page:int pagesize:int "
	AccountParams = " account domainid:domain "
	OwnerParams   = AccountParams + "projectid:project "
	DomainParams  = PageParams + AccountParams + "isrecursive:bool listall:bool "
	ScopeParams   = DomainParams + "projectid:project "
	TaggedParams  = ScopeParams + "tags:map "
)

const defaultLength = 255

var paramSyntax = regexp.MustCompile(`^(\w+)(?::(\[\])?(\w+))?(!)?([<>][\d.]+)?(\^)?(?:@([\d.+]+))?(?:#(\d+))?$`)

func parseParam(declaration string, kinds map[string]*Kind) Param {
	parts := paramSyntax.FindStringSubmatch(declaration)
	if parts == nil {
		panic("simulator: bad parameter declaration " + declaration)
	}
	p := Param{Name: parts[1], Type: parts[3], Required: parts[4] != "", releases: parts[5], admin: parts[6] != "", Since: parts[7], Length: defaultLength}
	if length, err := strconv.Atoi(parts[8]); err == nil {
		p.Length = length
	}
	if p.Kind = kinds[p.Type]; p.Kind != nil {
		p.Type = "id"
		if parts[2] != "" {
			p.Type = "list"
		}
	} else if !slices.Contains([]string{"", "bool", "int", "list", "map", "date", "double"}, p.Type) {
		panic("simulator: no part declares the kind in " + declaration)
	}
	return p
}

func (c *Command) Async() bool { return c.Class != "" }

func (c *Command) lists() bool { return strings.HasPrefix(c.Name, "list") }

// Requires reports whether this release refuses a call without the parameter.
func (c *Cloud) Requires(p Param) bool {
	return p.Required && (p.releases == "" || c.Knows(p.releases[1:]) == (p.releases[0] == '>'))
}
