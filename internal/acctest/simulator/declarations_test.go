package simulator

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// described is a command, a parameter or a reply field as a real 4.21 server describes it.
type described struct {
	Name, Type, Since string
	IsAsync, Required bool
	Length            int
	Params, Response  []described
}

var serverDescription = sync.OnceValues(func() ([]described, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/apache/cloudstack-go/v2").Output()
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "generate", "listApis.json"))
	if err != nil {
		return nil, err
	}
	var file struct{ API []described }
	err = json.Unmarshal(text, &file)
	return file.API, err
})

func named(all []described, name string) described {
	return cloud.First(all, func(d described) bool { return d.Name == name })
}

func describe(t *testing.T, command string) described {
	t.Helper()
	all, err := serverDescription()
	if err != nil {
		t.Fatal(err)
	}
	return named(all, command)
}

func TestCommandsMatchTheServersDescription(t *testing.T) {
	typeNames := map[string]string{"string": "", "uuid": "id", "boolean": "bool", "integer": "int", "long": "int", "list": "list", "map": "map", "date": "date"}
	for name, cmd := range catalog().Commands {
		want := describe(t, name)
		if want.Name == "" || want.IsAsync != cmd.Async() || want.Since != cmd.Since {
			t.Errorf("%s: async %t, since %q; the server has %q, async %t, since %q", name, cmd.Async(), cmd.Since, want.Name, want.IsAsync, want.Since)
		}
		for _, p := range cmd.Declared {
			w := named(want.Params, p.Name)
			if p.Name == "jobid" {
				w.Type = "string" // Jobs are not objects, so their command checks the ID itself.
			}
			if w.Name == "" || typeNames[w.Type] != p.Type || w.Required != p.Required || w.Since != p.Since || w.Length != p.Length {
				t.Errorf("%s: declared %+v; the server has %+v", name, p, w)
			}
		}
		for _, w := range want.Params {
			if w.Required && !cmd.Declared[w.Name].Required {
				t.Errorf("%s: the server requires %s", name, w.Name)
			}
		}
		for _, reference := range []string{cmd.Subject, cmd.Queue} {
			if reference != "" && cmd.Declared[reference].Kind == nil {
				t.Errorf("%s: its job refers to %s, which is not an ID", name, reference)
			}
		}
	}
}

func TestRepliesMatchTheServersDescription(t *testing.T) {
	for command, reply := range catalog().Replies {
		checkFields(t, command, reply, describe(t, command).Response)
	}
}

func checkFields(t *testing.T, path string, reply reflect.Type, want []described) {
	t.Helper()
	scalars := map[reflect.Kind][]string{
		reflect.Bool: {"boolean"}, reflect.Int: {"integer", "long", "int", "short"},
		reflect.String: {"string", "date", "state", "status", "type", "imageformat", "action"},
	}
	for _, field := range reflect.VisibleFields(reply) {
		if field.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		w, typ := named(want, name), field.Type
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if allowed, scalar := scalars[typ.Kind()]; w.Name == "" || scalar && !slices.Contains(allowed, w.Type) {
			t.Errorf("%s.%s is a %s; the server has %q", path, name, typ, w.Type)
		}
		if typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.Struct && len(w.Response) > 0 {
			checkFields(t, path+"."+name, typ.Elem(), w.Response)
		}
	}
}
