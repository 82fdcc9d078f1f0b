package contract

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/legacy"
)

var legacySchemas = sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
	server, err := legacy.Unmodified(context.Background())
	if err != nil {
		return nil, err
	}
	return server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
})

// legacySchema is nil for a type that 0.6.0 lacks.
func legacySchema(t *testing.T, resourceType string) *tfprotov6.Schema {
	schemas, err := legacySchemas()
	if err != nil || len(schemas.ResourceSchemas) == 0 {
		t.Fatalf("0.6.0 gave no schemas: %v", err)
	}
	return schemas.ResourceSchemas[resourceType]
}

var setsProject = regexp.MustCompile(`(?m)^\s*project\s*=`)

// takeOver has 0.6.0 make the object, which must then plan empty and be destroyed.
func (r *trial[T]) takeOver(old *tfprotov6.Schema) {
	if r.terms.legacyNeedsRoot && !r.site.RootAdmin() {
		r.t.Skip("0.6.0 needs a root administrator for it")
	}
	defer r.tidy()
	stage := r.spec.Create
	if r.spec.Legacy.Facts != nil {
		stage = r.spec.Legacy
	}
	// In 0.6.0, nothing takes its parent's project.
	takesProject := slices.ContainsFunc(old.Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == "project" })
	if takesProject && !setsProject.MatchString(r.block("it", stage.Config)) {
		stage.Config += "\n" + r.site.InProject()
	}
	r.w.Configure(r.block("it", stage.Config))
	r.w.Legacy().Applies(Create.summary())
	r.holds("create by 0.6.0", stage)
	r.w.PlansEmpty()
	r.destroy()
}
