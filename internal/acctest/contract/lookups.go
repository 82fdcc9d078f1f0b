package contract

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/datasources/lookup"
)

// lookups returns the data blocks that find the object by its ID and among many, if the type has such data sources.
func (r *trial[T]) lookups(original acctest.Object) string {
	all, err := acctest.Schemas()
	if err != nil {
		r.t.Fatal(err)
	}
	var blocks strings.Builder
	if one := all.DataSourceSchemas[r.resourceType]; one != nil && slices.ContainsFunc(one.Block.BlockTypes, isFilter) {
		fmt.Fprintf(&blocks, "data %q \"one\" {\n%s%s}\n", r.resourceType, Args("id", original.Text("id")), r.searched(one.Block, original))
	}
	if many := all.DataSourceSchemas[lookup.Plural(r.resourceType)]; many != nil {
		fmt.Fprintf(&blocks, "data %q \"many\" {\n%s}\n", lookup.Plural(r.resourceType), r.searched(many.Block, original))
	}
	return blocks.String()
}

func isFilter(block *tfprotov6.SchemaNestedBlock) bool { return block.TypeName == "filter" }

// searched returns the arguments that say where the object is. What a domain administrator manages is in its tenants' accounts.
func (r *trial[T]) searched(block *tfprotov6.SchemaBlock, original acctest.Object) (where string) {
	takes := arguments(block)
	if takes["project"] != nil {
		where = Args("project", r.site.Project)
	}
	if takes["domain_id"] == nil || r.terms.has(OrdinaryUser) || !r.terms.has(DomainAdmin) {
		return where
	}
	if account := original.Text("account"); takes["account"] != nil && account != "" {
		where += Args("account", account)
	}
	return where + Args("domain_id", r.site.Account().Domainid)
}

// lookedUp expects each of those blocks to have found the object.
func (r *trial[T]) lookedUp(w *acctest.Workspace, original acctest.Object) {
	id := original.Text("id")
	for _, one := range w.Objects("data." + r.resourceType + ".one") {
		if _, named := one.Attributes["name"]; named && original.Text("name") != "" {
			Equal(r.site, "the name that the data source reports", one.Text("name"), original.Text("name"))
		}
	}
	for _, many := range w.Objects("data." + lookup.Plural(r.resourceType) + ".many") {
		var ids []string
		if err := json.Unmarshal(many.Attributes["ids"], &ids); err != nil || !slices.Contains(ids, id) {
			r.t.Errorf("the data source for many lists %v, without %s (%v)", ids, id, err)
		}
	}
}
