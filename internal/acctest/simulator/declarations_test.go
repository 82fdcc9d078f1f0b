package simulator

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/listapis"
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// described is a command, a parameter or a reply field as a real 4.21 server describes it.
type described struct {
	Name, Type, Since string
	IsAsync, Required bool
	Length            int
	Params, Response  []described
}

// The releases of cloudstack-go that hold the listApis.json of older servers.
var olderDescriptions = map[string]string{"4.18.0.0": "v2.15.0", "4.19.0.0": "v2.16.0", "4.20.0.0": "v2.17.0", "4.20.1.0": "v2.17.2"}

var serverDescription = sync.OnceValues(func() ([]described, error) { return listapis.Read[described]("") })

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
	oldest, current := start(t, Options{Version: "4.18.0.0"}).cloud, start(t, Options{}).cloud
	for name, cmd := range catalog().Commands {
		want := describe(t, name)
		if want.Name == "" && !current.Knows(cmd.Since) {
			continue
		}
		if want.Name == "" || want.IsAsync != cmd.Async() || want.Since != cmd.Since {
			t.Errorf("%s: async %t, since %q; the server has %q, async %t, since %q", name, cmd.Async(), cmd.Since, want.Name, want.IsAsync, want.Since)
		}
		checkParams(t, cmd, want, oldest, current)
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

func checkParams(t *testing.T, cmd *cloud.Command, want described, oldest, current *cloud.Cloud) {
	t.Helper()
	typeNames := map[string]string{
		"string": "", "uuid": "id", "boolean": "bool", "integer": "int", "long": "int", "list": "list", "map": "map", "date": "date", "double": "double",
	}
	for _, p := range cmd.Declared {
		w := named(want.Params, p.Name)
		if p.Name == "jobid" {
			w.Type = "string" // Jobs are not objects, so their command checks the ID itself.
		}
		if !current.Knows(p.Since) && w.Name == "" {
			continue
		}
		// The server's own "since" is missing or too early for some parameters.
		dated := w.Since == p.Since || p.Since > w.Since && !oldest.Knows(p.Since)
		if w.Name == "" || typeNames[w.Type] != p.Type || w.Required != current.Requires(p) || !dated || w.Length != p.Length {
			t.Errorf("%s: declared %+v; the server has %+v", cmd.Name, p, w)
		}
	}
}

func TestOlderReleasesMatchTheirDescriptions(t *testing.T) {
	if os.Getenv("TEST_MATRIX") == "" {
		t.Skip("downloads older modules, so it runs under `make matrix`")
	}
	for release, version := range olderDescriptions {
		all, err := listapis.Read[described]("@" + version)
		if err != nil {
			t.Fatal(err)
		}
		server := start(t, Options{Version: release}).cloud
		for name, cmd := range catalog().Commands {
			want := named(all, name)
			// The described servers had some services switched off.
			if server.Knows(cmd.Since) != (want.Name != "") && (cmd.Needs == "" || want.Name != "") {
				t.Errorf("%s: %s is declared since %q, and the server has %q", release, name, cmd.Since, want.Name)
			}
			for _, p := range cmd.Declared {
				if w := named(want.Params, p.Name); want.Name != "" && server.Knows(p.Since) && (w.Name == "" || w.Required != server.Requires(p)) {
					t.Errorf("%s: %s declares %+v; the server has %+v", release, name, p, w)
				}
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
		reflect.Float64: {"bigdecimal"},
		reflect.String:  {"string", "date", "state", "status", "type", "imageformat", "action", "intervaltype", "storagepoolstatus"},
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
