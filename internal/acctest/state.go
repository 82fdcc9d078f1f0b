package acctest

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// StateFile is where a Workspace keeps its state. It is read directly: `show -json`,
// which terraform-json decodes, would cost a CLI run and leaves out private state.
const StateFile = "terraform.tfstate"

// Object is one resource instance in state.
type Object struct {
	Status     string                     `json:"status"`
	Attributes map[string]json.RawMessage `json:"attributes"`
	Identity   json.RawMessage            `json:"identity"`
	Private    []byte                     `json:"private"`
}

// Text returns a string attribute, or the JSON of any other. A path such as nics.0.id leads into one.
func (o Object) Text(path string) string {
	steps := strings.Split(path, ".")
	value := o.Attributes[steps[0]]
	for _, step := range steps[1:] {
		value = Members(value)[step]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Members returns the fields of a JSON object, or the elements of an array by index. It is nil for other values.
func Members(value json.RawMessage) (members map[string]json.RawMessage) {
	var elements []json.RawMessage
	if json.Unmarshal(value, &members) == nil || json.Unmarshal(value, &elements) != nil {
		return members
	}
	members = map[string]json.RawMessage{}
	for i, element := range elements {
		members[strconv.Itoa(i)] = element
	}
	return members
}

// State returns the instances in state by address without index, such as cloudstack_instance.web.
func (w *Workspace) State() map[string][]Object {
	w.t.Helper()
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []Object
		}
	}
	content, err := os.ReadFile(filepath.Join(w.Dir, StateFile))
	if len(content) == 0 {
		return nil
	}
	w.check(errors.Join(err, json.Unmarshal(content, &state)))
	byAddress := map[string][]Object{}
	for _, resource := range state.Resources {
		byAddress[strings.TrimPrefix(resource.Mode+"."+resource.Type+"."+resource.Name, "managed.")] = resource.Instances
	}
	return byAddress
}

// Objects returns the instances in state of an address without index.
func (w *Workspace) Objects(address string) []Object {
	w.t.Helper()
	return w.State()[address]
}

// Object returns the one instance in state of an address.
func (w *Workspace) Object(address string) Object {
	w.t.Helper()
	found := w.Objects(address)
	if len(found) != 1 {
		w.t.Fatalf("state holds %d of %s, want 1", len(found), address)
	}
	return found[0]
}
