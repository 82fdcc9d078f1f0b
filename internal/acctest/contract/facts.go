package contract

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// fact is the outcome of one step of a script. kind and fields are those of the reply's first object.
type fact struct {
	label, outcome string
	kind           string
	fields         []string
	// cause is the text of a refusal, which is never recorded.
	cause string
}

// errorCode finds the code in the error of the simulator, of the SDK, and of a failed job.
var errorCode = regexp.MustCompile(`(?:error |"errorcode":)(\d{3})`)

// observe reduces a reply to facts, and returns its first object's ID too.
func observe(label string, body json.RawMessage, err error, counted bool) (noted fact, id string) {
	noted = fact{label: label, outcome: "ok"}
	if err != nil {
		noted.outcome, noted.cause = "no answer", err.Error()
		if code := errorCode.FindStringSubmatch(err.Error()); code != nil {
			noted.outcome = "error " + code[1]
		}
		return noted, ""
	}
	var wrapped map[string]json.RawMessage
	_ = json.Unmarshal(body, &wrapped)
	for _, kind := range slices.Sorted(maps.Keys(wrapped)) {
		rows := make([]map[string]json.RawMessage, 1)
		if json.Unmarshal(wrapped[kind], &rows[0]) != nil {
			if json.Unmarshal(wrapped[kind], &rows) != nil || len(rows) == 0 {
				continue
			}
			if counted {
				noted.outcome += fmt.Sprintf(", %d rows", len(rows))
			}
		}
		var head struct{ ID, State string }
		_ = json.Unmarshal(rows[0]["id"], &head.ID)
		if json.Unmarshal(rows[0]["state"], &head.State) == nil {
			noted.outcome += ", " + head.State
		}
		// An empty field says no more than an absent one.
		maps.DeleteFunc(rows[0], func(_ string, value json.RawMessage) bool {
			return slices.Contains([]string{`""`, "[]", "{}"}, string(value))
		})
		noted.kind, noted.fields = kind, slices.Sorted(maps.Keys(rows[0]))
		return noted, head.ID
	}
	return noted, ""
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}

// differences holds a run against the record. The simulator models only some of an object's fields,
// so a field is missed only if the run has it for that kind of object in another step.
func differences(recorded, got []fact) (found []string) {
	modelled := map[string][]string{}
	for _, f := range got {
		modelled[f.kind] = append(modelled[f.kind], f.fields...)
	}
	for i, f := range got {
		if i >= len(recorded) || recorded[i].label != f.label {
			return append(found, fmt.Sprintf("step %d is %s, which the record does not have there: record it again if the script has changed", i+1, f.label))
		}
		want, step := recorded[i], fmt.Sprintf("step %d, %s: ", i+1, f.label)
		if want.outcome != f.outcome || want.kind != f.kind {
			found = append(found, fmt.Sprintf("%sgot %s (%s); the server gave %s (%s)", step, f.outcome, f.kind+f.cause, want.outcome, want.kind))
			continue
		}
		if extra := without(f.fields, want.fields); len(extra) > 0 {
			found = append(found, fmt.Sprintf("%sthe server did not send %v", step, extra))
		}
		if missed := without(without(want.fields, f.fields), without(want.fields, modelled[f.kind])); len(missed) > 0 {
			found = append(found, fmt.Sprintf("%sthe server also sent %v", step, missed))
		}
	}
	if len(got) < len(recorded) {
		found = append(found, "the run ended before "+recorded[len(got)].label)
	}
	return found
}

// record is a script's facts by role. In its file, a role in brackets is followed by a line for each step:
//
//	label | outcome | kind | fields
//
// To keep it short, fields holds only what came (+) and went (-) since the file's last object of that kind.
type record map[simulator.Role][]fact

const separator = " | "

func (r record) write(file string) error {
	var text strings.Builder
	last := map[string][]string{}
	for _, role := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&text, "[%s]\n", role)
		for _, f := range r[role] {
			var changes []string
			for _, name := range without(f.fields, last[f.kind]) {
				changes = append(changes, "+"+name)
			}
			for _, name := range without(last[f.kind], f.fields) {
				changes = append(changes, "-"+name)
			}
			last[f.kind] = f.fields
			line := strings.Join([]string{f.label, f.outcome, f.kind, strings.Join(changes, " ")}, separator)
			fmt.Fprintln(&text, strings.TrimRight(line, "| "))
		}
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text.String()), 0o644))
}

func readRecord(file string) (record, error) {
	text, err := os.ReadFile(file)
	r, last := record{}, map[string][]string{}
	var role simulator.Role
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			role = simulator.Role(strings.Trim(line, "[]"))
			continue
		}
		parts := append(strings.Split(line, separator), "", "", "")
		f := fact{label: parts[0], outcome: parts[1], kind: parts[2], fields: slices.Clone(last[parts[2]])}
		for change := range strings.FieldsSeq(parts[3]) {
			if f.fields = without(f.fields, []string{change[1:]}); change[0] == '+' {
				f.fields = append(f.fields, change[1:])
			}
		}
		slices.Sort(f.fields)
		last[f.kind], r[role] = f.fields, append(r[role], f)
	}
	return r, err
}
