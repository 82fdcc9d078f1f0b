package cloud

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Everything stands for all projects or all zones in place of an ID.
const Everything = "-1"

var (
	protocolParams = map[string]bool{
		"command": true, "response": true, "apikey": true, "signature": true, "signatureversion": true, "expires": true,
	}
	uuidSyntax   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	mapKeySyntax = regexp.MustCompile(`^([^\[\]]+)\[(\d+)\]\.(.+)$`)
)

// IsProtocolParam reports whether a lower-case name belongs to the protocol and to no command.
func IsProtocolParam(name string) bool { return protocolParams[name] }

func (c *Cloud) serves(cmd *Command) bool {
	return cmd != nil && c.Knows(cmd.Since) && (cmd.Needs == "" || c.SettingOn(cmd.Needs))
}

// Bind checks a call against its command's declaration, as the server does before any command runs.
func (c *Cloud) Bind(caller *Account, name, method string, params url.Values) (*Request, error) {
	cmd := c.catalog.Commands[name]
	if !c.serves(cmd) {
		return nil, ErrUnverified()
	}
	if !caller.mayCall(cmd) {
		return nil, APIError(CodeUnavailable, "The API [%s] does not exist or is not available for the account %s.", name, caller.Name)
	}
	r := &Request{
		Cloud: c, command: cmd, Caller: caller, Method: method,
		values: map[string]string{}, indexed: map[string]map[int]map[string]string{},
	}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if err := r.accept(key, params.Get(key)); err != nil {
			return nil, err
		}
	}
	for _, p := range cmd.Declared {
		if c.Requires(p) && !r.Has(p.Name) {
			return nil, APIError(CodeInvalid, "Unable to execute API command %s due to missing parameter %s", strings.ToLower(name), p.Name)
		}
	}
	if cmd.lists() {
		return r, nil
	}
	return r, r.CheckAccess()
}

func (r *Request) accept(key, value string) error {
	name, entry := key, mapKeySyntax.FindStringSubmatch(key)
	if entry != nil {
		name = entry[1]
	} else if strings.ContainsAny(key, "[]") {
		return APIError(CodeMalformed, "Unable to decode parameter %s; if specifying an object array,"+
			" please use parameter[index].field=XXX, e.g. userGroupList[0].group=httpGroup", key)
	}
	name = strings.ToLower(name)
	if IsProtocolParam(name) {
		return nil
	}
	p, known := r.command.Declared[name]
	switch {
	case !known || !r.Knows(p.Since):
		return APIError(CodeInvalid, "Unknown parameters : %s (the simulator refuses in %s what a real server would ignore)", name, r.command.Name)
	case p.admin && !r.Caller.Admin:
		return nil
	case (p.Type == "map") != (entry != nil):
		return r.badValue("Parameter " + key + " has the wrong form")
	case entry != nil:
		r.addEntry(name, entry[2], entry[3], value)
		return nil
	case p.Kind != nil:
		return r.acceptIDs(p, value)
	}
	r.values[name] = value
	return r.checkValue(p, value)
}

func (r *Request) addEntry(name, position, field, value string) {
	index, _ := strconv.Atoi(position)
	if r.indexed[name] == nil {
		r.indexed[name] = map[int]map[string]string{}
	}
	if r.indexed[name][index] == nil {
		r.indexed[name][index] = map[string]string{}
	}
	r.indexed[name][index][field] = value
}

func (r *Request) checkValue(p Param, value string) error {
	switch p.Type {
	case "":
		if utf8.RuneCountInString(value) > p.Length {
			return r.badValue("Value greater than max allowed length " + strconv.Itoa(p.Length) + " for param: " + p.Name)
		}
	case "int":
		if _, err := strconv.Atoi(value); err != nil {
			return APIError(CodeInvalid, "Unable to execute API command %s due to invalid value %s for parameter %s", strings.ToLower(r.command.Name), value, p.Name)
		}
	case "date":
		if _, ok := ParseDate(value, time.UTC); !ok {
			return APIError(CodeInvalid, "Unable to parse date %s for command %s, please pass dates in the format mentioned in the api documentation",
				value, strings.ToLower(r.command.Name))
		}
	}
	return nil
}

func (r *Request) acceptIDs(p Param, value string) error {
	given := SplitList(value)
	if p.Type == "id" && value != "" {
		given = []string{value}
	}
	var ids []string
	for _, id := range given {
		found, exists := r.objects[id]
		if !exists && p.Since == "" {
			found, exists = r.byKey[databaseKey{p.Kind, id}]
		}
		switch {
		case exists && found.Row().Kind == p.Kind:
			ids, r.named = append(ids, found.Row().ID), append(r.named, found.Row())
		case id == Everything && r.takesEverything():
			ids = append(ids, id)
		case p.Since == "" || uuidSyntax.MatchString(id):
			return r.ErrNoEntity(p.Name, id)
		}
	}
	if len(ids) > 0 || p.Type == "list" {
		r.values[p.Name] = strings.Join(ids, ",")
	}
	return nil
}

func (r *Request) takesEverything() bool {
	return r.command.lists() || r.command.AllZones
}

// ErrNoEntity refuses an ID that names nothing.
func (r *Request) ErrNoEntity(name, id string) error {
	return r.badValue("Invalid parameter " + name + " value=" + id + " due to incorrect long value format, " +
		"or entity does not exist or due to incorrect parameter annotation for the field in api cmd class.")
}

func (r *Request) badValue(reason string) error {
	return APIError(CodeInvalid, "Unable to execute API command %s due to invalid value. %s", strings.ToLower(r.command.Name), reason)
}

// CheckAccess refuses objects that the caller may not use. Bind does it for all but lists.
func (r *Request) CheckAccess() error {
	for _, row := range r.named {
		if !r.Caller.MayUse(row) {
			return r.Caller.ErrDenied(row)
		}
	}
	return nil
}

// checkPresent refuses an object that has been removed. Its row may remain, so that its ID passed
// Bind. For some kinds only the job notices.
func (r *Request) checkPresent(submitting bool) error {
	for _, row := range r.named {
		if row.Removed && !r.command.TakesRemoved && (!submitting || !row.Kind.MissedByJob) {
			return Invalid("unable to find %s with id %d", row.Kind.Noun, row.Number)
		}
	}
	return nil
}
