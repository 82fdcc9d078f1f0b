package census

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
)

// Values holds the sorted values of fields. A field's name leaves out positions in lists, whose order the server does not keep.
type Values map[string][]string

// Footprint is how a cloud differs from its origin, in a form that two creates of the same thing share.
type Footprint struct {
	// Fields names the fields of new objects by their kind, and the changed ones of the origin's objects by their key.
	Fields Values
	// made holds the fields of each new object by itself.
	made []Values
}

// Trace describes the objects that are new since start, and the changes to the objects of the origin, which is
// the cloud before the provider touched it. It leaves out what earlier trials left between the two.
func Trace(origin, start, now Census) Footprint {
	made := now.Without(start)
	fresh := map[string]bool{}
	for _, object := range made {
		fresh[object.ID] = true
	}
	for _, object := range origin {
		delete(fresh, object.ID)
	}
	footprint := Footprint{Fields: Values{}}
	for key, object := range made {
		if _, old := origin[key]; !old {
			fields := object.values(object.Name, fresh)
			footprint.made = append(footprint.made, fields)
			for field, values := range fields {
				footprint.Fields[field] = append(footprint.Fields[field], values...)
			}
		}
	}
	for key, old := range origin {
		if object, listed := now[key]; !listed {
			footprint.Fields[key] = []string{"erased"}
		} else if !bytes.Equal(old.row, object.row) || old.position != object.position {
			was, is := old.values(key, fresh), object.values(key, fresh)
			for _, field := range Differing(was, is) {
				footprint.Fields[field] = append([]string{"changed to"}, is[field]...)
			}
		}
	}
	for _, values := range footprint.Fields {
		slices.Sort(values)
	}
	return footprint
}

// meansNothing holds the values that stand for none in a field which the server cannot clear.
var meansNothing = map[string]string{
	"userdata": "Cg==", "userdatadetails": "{terraform-no-variables=true}", "policy": "private",
	// The switch of a zone or a cluster is on while its detail is absent, and no command removes the detail.
	"resourcedetails.resourceHAEnabled": "true", "resourcedetails.outOfBandManagementEnabled": "true",
}

func (o Object) values(prefix string, fresh map[string]bool) Values {
	all := Values{}
	for name, member := range acctest.Members(o.row) {
		switch {
		case slices.Contains(o.ignored, name):
		case name == "tags" && member[0] == '[':
			for _, tag := range acctest.Members(member) {
				fields := acctest.Object{Attributes: acctest.Members(tag)}
				all[prefix+".tags"] = append(all[prefix+".tags"], fields.Text("key")+"="+fields.Text("value"))
			}
		default:
			all.add(prefix+"."+name, member, fresh)
		}
	}
	for field, nothing := range meansNothing {
		if slices.Equal(all[prefix+"."+field], []string{nothing}) {
			delete(all, prefix+"."+field)
			// Where only a reset could clear it, the ID of registered user data outlasts the content.
			if field == "userdata" {
				delete(all, prefix+".userdataid")
				delete(all, prefix+".userdataname")
			}
		}
	}
	for _, nested := range o.ignored {
		delete(all, prefix+"."+nested)
	}
	if o.position > 0 {
		all[prefix+".position"] = []string{strconv.Itoa(o.position)}
	}
	for _, values := range all {
		slices.Sort(values)
	}
	return all
}

// add skips an empty value, since the server reports a field that was cleared as empty, and one that was never set not at all.
func (v Values) add(field string, value json.RawMessage, fresh map[string]bool) {
	if value[0] != '{' && value[0] != '[' {
		text := string(value)
		if value[0] == '"' && json.Unmarshal(value, &text) == nil {
			text = timeless(text, fresh)
		}
		if text != "" && text != "null" {
			v[field] = append(v[field], text)
		}
		return
	}
	for name, member := range acctest.Members(value) {
		if value[0] == '[' {
			v.add(field, member, fresh)
		} else {
			v.add(field+"."+name, member, fresh)
		}
	}
}

// timeless hides the IDs of new objects, and the time of day. Two creates within a second would not show that the latter varies.
func timeless(text string, fresh map[string]bool) string {
	if fresh[text] {
		return "(new)"
	}
	if at, err := time.Parse("2006-01-02T15:04:05-0700", text); err == nil && time.Since(at).Abs() < 24*time.Hour {
		return "(today)"
	}
	return stamp.ReplaceAllString(text, "(now)")
}

// stamp is the time in a name that the server makes up.
var stamp = regexp.MustCompile(`\B20\d{12}$`)

// Differing returns the sorted names of the fields whose values differ.
func Differing(a, b Values) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Equal(a[name], b[name]) })
}

// Rows describes each new object without some fields. Fields alone would not show that two rules have swapped their ports.
func (f Footprint) Rows(without func(field string) bool) (rows []string) {
	for _, fields := range f.made {
		var row strings.Builder
		for _, field := range slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), without) {
			fmt.Fprintf(&row, "%s=%v ", field, fields[field])
		}
		rows = append(rows, row.String())
	}
	slices.Sort(rows)
	return rows
}

// Spoken shortens the name of a field for a person.
func Spoken(field string) string {
	kind, rest, keyed := strings.Cut(field, "/")
	if _, inner, found := strings.Cut(rest[strings.LastIndex(rest, "/")+1:], "."); keyed && found {
		return "an earlier " + kind + "'s " + inner
	}
	return field
}
