package provider_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

// recordedCall is a call that succeeded while the stored state was made.
type recordedCall struct {
	Command string            `json:"command"`
	Params  map[string]string `json:"params,omitempty"`
	// Chosen holds the values that were first seen in this reply, by their path in it.
	Chosen map[string]string `json:"chosen,omitempty"`
}

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

// chosenValue matches what a server picks by itself: IDs, dates, IP and MAC addresses, and internal names.
var chosenValue = regexp.MustCompile(uuidPattern + `|\d{4}-\d\d-\d\dT[\d:]{8}|\b\d+(?:\.\d+){3}\b|\b[0-9a-f]{2}(?::[0-9a-f]{2}){5}\b|\bi-\d+-\d+-\w+`)

// leaves returns the strings in a reply by path. A list's elements go by
// name where they can, so that a path survives additions to the inventory.
func leaves(value json.RawMessage, path string, into map[string]string) map[string]string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		// State may spell the time zone another way.
		into[path] = strings.TrimSuffix(text, "+0000")
	}
	members, names := acctest.Members(value), map[string]int{}
	nameOf := func(member json.RawMessage) string {
		return acctest.Object{Attributes: acctest.Members(member)}.Text("name")
	}
	for _, member := range members {
		names[nameOf(member)]++
	}
	for key, member := range members {
		if name := nameOf(member); value[0] == '[' && len(members) > 1 && name != "" && names[name] == 1 {
			key = name
		}
		leaves(member, path+"/"+key, into)
	}
	return into
}

// counterparts holds what the new server chose, by what the old one did.
type counterparts map[string]string

func (c counterparts) swap(text string) string {
	return chosenValue.ReplaceAllStringFunc(text, func(old string) string {
		if now, known := c[old]; known {
			return now
		}
		return old
	})
}

// replay brings a new simulator to hold the recorded objects.
func replay(t *testing.T, cloud *acctest.Cloud, calls []recordedCall) counterparts {
	t.Helper()
	found := counterparts{}
	for _, call := range calls {
		var params []string
		for _, name := range slices.Sorted(maps.Keys(call.Params)) {
			params = append(params, name, found.swap(call.Params[name]))
		}
		reply := leaves(cloud.Do(call.Command, params...), "", map[string]string{})
		for path, old := range call.Chosen {
			if found[old] = reply[path]; reply[path] == "" {
				t.Fatalf("the reply to %s lacks %s", call.Command, path)
			}
		}
	}
	return found
}
