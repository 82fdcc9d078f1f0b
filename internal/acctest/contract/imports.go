package contract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest"
)

// fork returns a copy of the workspace, whose state may hold the object more than once.
func (r *trial[T]) fork(stage Stage, more string) *acctest.Workspace {
	w := r.site.cloud.Workspace().Configure(r.block("it", stage.Config) + more)
	w.Write(acctest.StateFile, r.w.Read(acctest.StateFile))
	return w
}

func (r *trial[T]) importBlock(name, target string) string {
	return fmt.Sprintf("import {\nto = %s.%s\n%s\n}\n", r.resourceType, name, target)
}

// imports imports the object beside itself in each form. Nothing may change, and each copy must equal the original.
func (r *trial[T]) imports(stage Stage) {
	r.t.Log("import")
	original := r.w.Object(r.address())
	targets := map[string]string{"by_id": Args("id", original.Text("id"))}
	if prefix := cmp.Or(r.spec.ImportPrefix, r.site.Project); prefix != "" {
		targets["by_long_id"] = Args("id", prefix+"/"+original.Text("id"))
	}
	if !acctest.OpenTofu() {
		targets["by_identity"] = "identity = " + string(original.Identity)
	}
	var copies strings.Builder
	for name, target := range targets {
		copies.WriteString(r.importBlock(name, target))
		copies.WriteString(r.block(name, fmt.Sprintf("%s\nlifecycle { ignore_changes = [%s] }", stage.Config, strings.Join(r.spec.Unreported, ", "))))
	}
	w := r.fork(stage, copies.String()+r.lookups(original))
	w.Applies(fmt.Sprintf("%d imported, 0 added, 0 changed, 0 destroyed", len(targets)))
	r.lookedUp(w, original)
	for name := range targets {
		imported := w.Object(r.resourceType + "." + name)
		Equal(r.site, "the attributes imported "+name, r.reproducible(imported), r.reproducible(original))
		Equal(r.site, "the identity imported "+name, string(imported.Identity), string(original.Identity))
	}
}

// reproducible returns the attributes that an import must reproduce. An empty collection counts as none.
func (r *trial[T]) reproducible(object acctest.Object) map[string]string {
	attributes := map[string]string{}
	for name, value := range object.Attributes {
		var compact bytes.Buffer
		if err := json.Compact(&compact, value); err != nil {
			r.t.Fatal(err)
		}
		if !slices.Contains(r.spec.Unreported, name) && !slices.Contains(r.spec.Respelt, name) && !slices.Contains([]string{"null", "[]", "{}"}, compact.String()) {
			attributes[name] = compact.String()
		}
	}
	return attributes
}

// generatesConfig expects the configuration that the CLI writes for an import to plan no change.
func (r *trial[T]) generatesConfig(stage Stage) {
	r.t.Log("generated configuration")
	w := r.fork(stage, r.importBlock("generated", Args("id", r.w.Object(r.address()).Text("id"))))
	if plan := w.Run("plan", "-generate-config-out=generated.tf"); !strings.Contains(plan, "1 to import, 0 to add, 0 to change, 0 to destroy") {
		r.t.Errorf("the plan is more than an import:\n%s", plan)
	}
}
