package contract

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/provider"
)

// The contracts are in other packages' tests, which cannot be imported, so this reads their source.
func TestEveryTypeHasAContract(t *testing.T) {
	// A restore leaves no object to hold to a contract. The storage domain tests it by itself.
	held := []string{"cloudstack_restore"}
	domains, _ := filepath.Glob(filepath.Join("..", "..", "resources", "*", "domain.go"))
	for _, file := range domains {
		held = append(held, contractsIn(t, filepath.Dir(file))...)
	}
	for _, domain := range provider.Domains {
		for _, kind := range domain.Types {
			if name := kit.ProviderName + "_" + kind.Facts().Name; !slices.Contains(held, name) {
				t.Errorf("%s has no contract: no Test…Contract of a domain calls contract.Run(t, %[1]q, …)", name)
			}
		}
	}
}

func TestEveryDomainChecksItsDefinitions(t *testing.T) {
	domains, _ := filepath.Glob(filepath.Join("..", "..", "resources", "*", "domain.go"))
	for _, file := range domains {
		if source, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "definitions_test.go")); !bytes.Contains(source, []byte("definitions.Check(")) {
			t.Errorf("%s has no definitions_test.go that calls definitions.Check", filepath.Dir(file))
		}
	}
	if len(domains) != len(provider.Domains) {
		t.Errorf("%d folders have a domain.go, and the provider has %d domains", len(domains), len(provider.Domains))
	}
}

// The Makefile picks the tests for OpenTofu by this name.
var contractTest = regexp.MustCompile(`^Test[A-Z]\w*Contract$`)

// contractsIn returns the types that a package's tests hold to the contract.
func contractsIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	built, err := build.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range built.XTestGoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if test, ok := declaration.(*ast.FuncDecl); ok && contractTest.MatchString(test.Name.Name) {
				names = append(names, typesRunBy(test)...)
			}
		}
	}
	return names
}

func typesRunBy(test *ast.FuncDecl) (names []string) {
	for node := range ast.Preorder(test) {
		if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "contract.Run" {
			if name, err := strconv.Unquote(types.ExprString(call.Args[1])); err == nil {
				names = append(names, name)
			}
		}
	}
	return names
}

func TestNoStepIsLeftOutInSilence(t *testing.T) {
	spec := Spec[string]{
		Find: func() map[string]string { return nil }, Facts: strings.Fields,
		Create: Stage{Facts: []string{"a"}}, Edit: Stage{Config: "a = 2", Facts: []string{"a"}}, Delete: func(string) {},
	}
	gaps := strings.Join(spec.gaps(terms{without: map[Part]string{Deletion: "a reason"}}), "\n")
	for _, want := range []string{"drift must be", "deletion elsewhere must be", "changes none of the facts"} {
		if !strings.Contains(gaps, want) {
			t.Errorf("the gaps lack %q:\n%s", want, gaps)
		}
	}
}
