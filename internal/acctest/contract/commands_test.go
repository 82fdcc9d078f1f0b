package contract

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/provider"
)

const internal = "../.."

var sdkMethod = regexp.MustCompile(`^api\.SDK\.\w+\.([A-Z]\w+)$`)

// commandIn returns the command of an SDK method, or of a request that is written out because the SDK lacks it.
func commandIn(node ast.Node) string {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if method := sdkMethod.FindStringSubmatch(types.ExprString(node)); method != nil && !strings.HasPrefix(method[1], "New") {
			return method[1]
		}
	case *ast.KeyValueExpr:
		if name, written := node.Value.(*ast.BasicLit); written && types.ExprString(node.Key) == "Command" {
			return strings.Trim(name.Value, `"`)
		}
	}
	return ""
}

// unreleased is a command of CloudStack 4.23, which no recorded server has.
const unreleased = "deleteUserKeys"

// sentCommands returns, in lower case, the commands that the service layer sends.
func sentCommands(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob(internal + "/service/*/*.go")
	sent := map[string]bool{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || filepath.Base(filepath.Dir(name)) == "api" {
			continue
		}
		var file *ast.File
		if file, err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution); err != nil {
			break
		}
		for node := range ast.Preorder(file) {
			if command := commandIn(node); command != "" && command != unreleased {
				sent[strings.ToLower(command)] = true
			}
		}
	}
	if err != nil || !sent["deployvirtualmachine"] {
		t.Fatalf("the service layer's commands were not found: %v", err)
	}
	return slices.Sorted(maps.Keys(sent))
}

func TestEveryCommandIsComparedWithARealServer(t *testing.T) {
	newest, compared := recordedReleases[len(recordedReleases)-1], map[string]bool{}
	err := fs.WalkDir(os.DirFS(internal), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Base(filepath.Dir(name)) != newest {
			return err
		}
		recorded, err := readRecord(filepath.Join(internal, name))
		for _, f := range slices.Concat(slices.Collect(maps.Values(recorded))...) {
			compared[strings.ToLower(f.label)] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range sentCommands(t) {
		if !compared[command] {
			t.Errorf("no script sends %s to %s; add it to the compare_test.go of its domain, and record that", command, newest)
		}
	}
}

func TestDeclaredCommandsAreOnesThatTheProviderSends(t *testing.T) {
	sent := sentCommands(t)
	for _, domain := range provider.Domains {
		for _, kind := range domain.Types {
			for _, command := range kind.Facts().Commands.All() {
				if !slices.Contains(sent, strings.ToLower(command)) {
					t.Errorf("%s declares %s, which the provider never sends", kind.Facts().Name, command)
				}
			}
		}
	}
}

var verb = regexp.MustCompile(`^(list|create|delete|update)?`)

// The record holds the commands that each stock role lacks. They are grouped by verb, to keep a difference readable.
func TestTheStockRolesHaveTheRightsOfTheServers(t *testing.T) {
	sent := sentCommands(t)
	Compare(t, "rights", func(s *Script) {
		offered, lacking := map[string]bool{}, map[string][]string{}
		for _, command := range acctest.Rows[struct{ Name string }](s.Do("listApis")) {
			offered[strings.ToLower(command.Name)] = true
		}
		for _, command := range sent {
			if !offered[command] {
				lacking[verb.FindString(command)] = append(lacking[verb.FindString(command)], command)
			}
		}
		for _, group := range []string{"list", "create", "update", "delete", ""} {
			s.Note("lacks "+group+"*", lacking[group])
		}
	})
}

func TestAComparisonFindsEachKindOfDifference(t *testing.T) {
	server := []fact{
		{label: "createThing", outcome: "ok", kind: "thing", fields: []string{"id", "name", "unmodelled"}},
		{label: "listThings", outcome: "ok, 1 rows", kind: "thing", fields: []string{"id", "name", "size"}},
	}
	file := filepath.Join(t.TempDir(), "things.txt")
	if err := (record{simulator.User: server}).write(file); err != nil {
		t.Fatal(err)
	}
	recorded, err := readRecord(file)
	if err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func([]fact) []fact{
		"":                    func(run []fact) []fact { return run },
		"the server gave ok":  func(run []fact) []fact { run[0].outcome = "error 431"; return run },
		"did not send [size]": func(run []fact) []fact { run[0].fields = []string{"id", "name", "size"}; return run },
		"also sent [name]":    func(run []fact) []fact { run[1].fields = []string{"id", "size"}; return run },
		"record it again":     func(run []fact) []fact { return run[1:] },
		"ended before list":   func(run []fact) []fact { return run[:1] },
	} {
		run := slices.Clone(server)
		run[0].fields = []string{"id", "name"}
		if got := strings.Join(differences(recorded[simulator.User], spoil(run)), "; "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}
