package docs_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const requiredProviders = `
terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack" }
  }
}
`

var (
	codeBlock        = regexp.MustCompile("(?ms)^ *```(?:terraform|hcl)\\s*?\n(.*?)^ *```")
	listBlock        = regexp.MustCompile(`(?m)^\s*list "`)
	actionBlock      = regexp.MustCompile(`(?m)^\s*(action "|action_trigger )`)
	importBlock      = regexp.MustCompile(`(?m)^\s*import \{`)
	cliSettings      = regexp.MustCompile(`(?m)^\s*provider_installation \{`)
	importByIdentity = regexp.MustCompile(`(?m)^\s*identity\s*=`)
	variableBlock    = regexp.MustCompile(`(?m)^\s*variable "(\w+)"`)
	notIdentifier    = regexp.MustCompile(`\W+`)
)

// example is one module: the content of each file by its name.
type example map[string]string

func (e example) has(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(e)), pattern.MatchString)
}

func (e example) writeTo(t *testing.T, dir string) {
	t.Helper()
	check(t, os.MkdirAll(dir, 0o700))
	if !e.has(regexp.MustCompile(`required_providers`)) {
		check(t, os.WriteFile(filepath.Join(dir, "required_providers.tf"), []byte(requiredProviders), 0o600))
	}
	for name, content := range e {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

// examples returns each folder of examples/, and each code block of the README
// and the templates, by where it is.
func examples(t *testing.T) map[string]example {
	t.Helper()
	found, files := map[string]example{}, os.DirFS(repository)
	read := func(name string) string {
		content, err := fs.ReadFile(files, name)
		check(t, err)
		return string(content)
	}
	check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			if !slices.Contains([]string{".", "examples", "templates"}, top) || entry.Name() == ".terraform" {
				return fs.SkipDir
			}
		case top == "README.md" || top == "templates":
			maps.Copy(found, codeBlocks(name, read(name)))
		case strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfquery.hcl"):
			if found[path.Dir(name)] == nil {
				found[path.Dir(name)] = example{}
			}
			found[path.Dir(name)][entry.Name()] = read(name)
		}
		return nil
	}))
	return found
}

func codeBlocks(name, markdown string) map[string]example {
	found := map[string]example{}
	for _, at := range codeBlock.FindAllStringSubmatchIndex(markdown, -1) {
		place := fmt.Sprintf("%s:%d", name, 1+strings.Count(markdown[:at[0]], "\n"))
		// A template can write {{ only as an action.
		code := strings.NewReplacer(`{{ "{{" }}`, "{{", `{{"{{"}}`, "{{", "{{`", "", "`}}", "").Replace(markdown[at[2]:at[3]])
		switch {
		case cliSettings.MatchString(code):
		case listBlock.MatchString(code):
			found[place] = example{"main.tfquery.hcl": code}
		default:
			found[place] = example{"main.tf": code}
		}
	}
	return found
}

func TestEveryTypeHasAnExample(t *testing.T) {
	served, found := servedSchema(t), examples(t)
	folders := slices.Collect(maps.Keys(schemasByFolder(served)))
	for name := range served.Functions {
		folders = append(folders, "functions/"+name)
	}
	for _, folder := range folders {
		if found["examples/"+folder] == nil {
			t.Errorf("examples/%s has no example", folder)
		}
	}
}

// Most examples are validated in one run, as the child modules of one root.
// Imports and queries are allowed only in a root, so those get a run each.
func TestExamplesAreValid(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	shared := cloud.Workspace()
	var calls strings.Builder
	for place, e := range examples(t) {
		query := e.has(listBlock)
		if acctest.OpenTofu() && (query || e.has(actionBlock) || e.has(importByIdentity)) {
			continue
		}
		if !query && !e.has(importBlock) {
			name := notIdentifier.ReplaceAllString(place, "_")
			e.writeTo(t, filepath.Join(shared.Dir, name))
			fmt.Fprintf(&calls, "module %q {\n source = \"./%[1]s\"\n%s}\n", name, e.unknownInputs())
			continue
		}
		own := cloud.Workspace()
		e.writeTo(t, own.Dir)
		var options []string
		if query {
			options = []string{"-query"}
		}
		validate(t, own, place, options...)
	}
	shared.Configure("variable \"unknown\" {}\n" + calls.String()).Run("get")
	validate(t, shared, "the examples")
}

// unknownInputs leaves each variable unknown, as it is when a root module is validated.
func (e example) unknownInputs() (arguments string) {
	for _, content := range e {
		for _, match := range variableBlock.FindAllStringSubmatch(content, -1) {
			arguments += fmt.Sprintf(" %s = var.unknown\n", match[1])
		}
	}
	return arguments
}

func validate(t *testing.T, w *acctest.Workspace, place string, options ...string) {
	t.Helper()
	printed, valid := w.Try("validate", options...)
	// An import for -generate-config-out has no resource block, by design.
	awaited := strings.Count(printed, "Error: Configuration for import target does not exist")
	if !valid && (awaited == 0 || awaited < strings.Count(printed, "Error: ")) {
		t.Errorf("validate refused %s:\n%s", place, printed)
	}
}
