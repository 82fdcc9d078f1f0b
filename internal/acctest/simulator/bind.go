package simulator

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

// everything stands for all projects or all zones in place of an ID.
const everything = "-1"

var (
	protocolParams = map[string]bool{
		"command": true, "response": true, "apikey": true, "signature": true, "signatureversion": true, "expires": true,
	}
	uuidSyntax   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	mapKeySyntax = regexp.MustCompile(`^([^\[\]]+)\[(\d+)\]\.(.+)$`)
)

// bind checks a call against its command's declaration, as the server does before any command runs.
func (c *cloud) bind(caller *account, name, method string, params url.Values) (*request, error) {
	cmd := catalog()[name]
	if cmd == nil || !c.knows(cmd.since) {
		return nil, errUnverified()
	}
	if cmd.admin && !caller.admin {
		return nil, apiError(codeUnavailable, "The API [%s] does not exist or is not available for the account %s.", name, caller.name)
	}
	r := &request{
		cloud: c, command: cmd, caller: caller, method: method,
		values: map[string]string{}, indexed: map[string]map[int]map[string]string{},
	}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if err := r.accept(key, params.Get(key)); err != nil {
			return nil, err
		}
	}
	for _, p := range cmd.declared {
		if p.required && !r.has(p.name) {
			return nil, apiError(codeInvalid, "Unable to execute API command %s due to missing parameter %s", strings.ToLower(name), p.name)
		}
	}
	if cmd.lists() {
		return r, nil
	}
	return r, r.checkAccess()
}

func (r *request) accept(key, value string) error {
	name, entry := key, mapKeySyntax.FindStringSubmatch(key)
	if entry != nil {
		name = entry[1]
	} else if strings.ContainsAny(key, "[]") {
		return apiError(codeMalformed, "Unable to decode parameter %s; if specifying an object array, please use parameter[index].field=XXX, e.g. userGroupList[0].group=httpGroup", key)
	}
	name = strings.ToLower(name)
	if protocolParams[name] {
		return nil
	}
	p, known := r.command.declared[name]
	switch {
	case !known || !r.knows(p.since):
		return apiError(codeInvalid, "Unknown parameters : %s (the simulator refuses in %s what a real server would ignore)", name, r.command.name)
	case p.admin && !r.caller.admin:
		return nil
	case (p.typ == "map") != (entry != nil):
		return r.badValue("Parameter " + key + " has the wrong form")
	case entry != nil:
		r.addEntry(name, entry[2], entry[3], value)
		return nil
	case p.kind != "":
		return r.acceptIDs(p, value)
	}
	r.values[name] = value
	return r.checkValue(p, value)
}

func (r *request) addEntry(name, position, field, value string) {
	index, _ := strconv.Atoi(position)
	if r.indexed[name] == nil {
		r.indexed[name] = map[int]map[string]string{}
	}
	if r.indexed[name][index] == nil {
		r.indexed[name][index] = map[string]string{}
	}
	r.indexed[name][index][field] = value
}

func (r *request) checkValue(p param, value string) error {
	switch p.typ {
	case "":
		if utf8.RuneCountInString(value) > p.length {
			return r.badValue("Value greater than max allowed length " + strconv.Itoa(p.length) + " for param: " + p.name)
		}
	case "int":
		if _, err := strconv.Atoi(value); err != nil {
			return apiError(codeInvalid, "Unable to execute API command %s due to invalid value %s for parameter %s", strings.ToLower(r.command.name), value, p.name)
		}
	case "date":
		if _, ok := parseTime(value, time.UTC, dateLayouts...); !ok {
			return apiError(codeInvalid, "Unable to parse date %s for command %s, please pass dates in the format mentioned in the api documentation", value, strings.ToLower(r.command.name))
		}
	}
	return nil
}

func (r *request) acceptIDs(p param, value string) error {
	given := splitList(value)
	if p.typ == "id" && value != "" {
		given = []string{value}
	}
	var ids []string
	for _, id := range given {
		found, exists := r.objects[id]
		switch {
		case exists && found.row().kind == p.kind:
			ids, r.named = append(ids, id), append(r.named, found.row())
		case id == everything && r.takesEverything():
			ids = append(ids, id)
		case p.since == "" || uuidSyntax.MatchString(id):
			return r.errNoEntity(p.name, id)
		}
	}
	if len(ids) > 0 || p.typ == "list" {
		r.values[p.name] = strings.Join(ids, ",")
	}
	return nil
}

func (r *request) takesEverything() bool {
	return r.command.lists() || r.command.name == "registerTemplate"
}

func (r *request) errNoEntity(name, id string) error {
	return r.badValue("Invalid parameter " + name + " value=" + id + " due to incorrect long value format, " +
		"or entity does not exist or due to incorrect parameter annotation for the field in api cmd class.")
}

func (r *request) badValue(reason string) error {
	return apiError(codeInvalid, "Unable to execute API command %s due to invalid value. %s", strings.ToLower(r.command.name), reason)
}

func (r *request) checkAccess() error {
	for _, row := range r.named {
		if !r.caller.mayUse(row) {
			return r.caller.errDenied(row)
		}
	}
	return nil
}

// checkPresent refuses an object that has been removed. Its row may remain, so that its ID passed
// bind. For some kinds only the job notices.
func (r *request) checkPresent(submitting bool) error {
	for _, row := range r.named {
		facts := kinds[row.kind]
		if row.removed && (!submitting || !facts.missedByJob) {
			return invalid("unable to find %s with id %d", facts.noun, row.number)
		}
	}
	return nil
}
