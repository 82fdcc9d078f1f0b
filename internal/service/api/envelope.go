package api

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// envelopeName picks the noun from a read command or its envelope's key. The verb and the
// plural are left out because some keys lack them: listCounters answers with counterresponse.
var envelopeName = regexp.MustCompile(`^(list|get|query|find)?(.*?)s?(response)?$`)

// answers reports whether an envelope can be the command's own.
func (r Request) answers(key string, body json.RawMessage) bool {
	command, envelope := envelopeName.FindStringSubmatch(strings.ToLower(r.Command)), envelopeName.FindStringSubmatch(strings.ToLower(key))
	switch {
	case envelope == nil || command == nil:
		return false
	case command[1] == "":
		// The keys of changes follow no rule, as restorevmresponse shows. But none is a listing's.
		return envelope[1] != "list"
	case command[1] == "list" && !isListing(body):
		return false
	case r.Command == "listCniConfiguration" && envelope[2] == "userdata":
		// Its class extends that of listUserData, and may inherit the key.
		return true
	case r.Command == "listIsoPermissions" && envelope[2] == "templatepermission":
		// It has the key of the class that it shares with listTemplatePermissions.
		return true
	}
	return command[2] == envelope[2]
}

// isListing refuses a body of scalars without a count, such as a message. One with rows has at least a bracket.
func isListing(body json.RawMessage) bool {
	if bytes.ContainsAny(body[1:], "[{") {
		return true
	}
	var fields map[string]json.RawMessage
	return json.Unmarshal(body, &fields) == nil && (len(fields) == 0 || fields["count"] != nil)
}
