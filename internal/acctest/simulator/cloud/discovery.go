package cloud

import (
	"maps"
	"reflect"
	"slices"
)

func discoveryPart() Part {
	return Part{
		Commands: []Command{{Name: "listApis", Since: "4.1.0", Params: "name", Run: listAPIs}},
		Replies:  Replies{"listApis": reflect.TypeFor[apiReply]()},
	}
}

type apiReply struct {
	Name  string `json:"name"`
	Async bool   `json:"isasync"`
}

type apisReply struct {
	Count int        `json:"count"`
	APIs  []apiReply `json:"api"`
}

// listAPIs does not page, and gives one error for a command that is denied and one that the server lacks.
func listAPIs(r *Request) (Body, error) {
	var found []apiReply
	for _, name := range slices.Sorted(maps.Keys(r.catalog.Commands)) {
		if cmd := r.catalog.Commands[name]; r.serves(cmd) && r.Caller.mayCall(cmd) && (!r.Has("name") || r.Text("name") == name) {
			found = append(found, apiReply{name, cmd.Async()})
		}
	}
	if len(found) == 0 {
		return nil, APIError(CodeInternal, "Api Discovery plugin was unable to find an api by that name or process any apis")
	}
	return Encode(apisReply{len(found), found}), nil
}
