package kit

import (
	"cmp"
	"context"

	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
)

// Narrowing is a set of the arguments that a search takes.
type Narrowing int

// The arguments. WithinAccount is `account` and `domain_id`, and WithinDomain is the latter alone.
const (
	WithinProject Narrowing = 1 << iota
	WithinAccount
	WithinDomain
	WithinZone
	WithTags
)

func (d *Definition[M, T]) narrowing() Narrowing {
	narrows := d.Narrows
	if d.Owner != nil {
		narrows |= WithinProject | WithinAccount
	}
	if d.Zone != nil {
		narrows |= WithinZone
	}
	if d.Tags != nil {
		narrows |= WithTags
	}
	return narrows
}

// NewList returns the list resource, if the type has a Search.
func (d *Definition[M, T]) NewList() list.ListResource {
	if d.Search == nil {
		return nil
	}
	return &definedList[M, T]{defined[M, T]{Resource: Resource{Name: d.Name}, Definition: d}}
}

type definedList[M, T any] struct{ defined[M, T] }

func (r *definedList[M, T]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = r.Definition.narrowing().ListSchema("Lists the objects that `" + r.typeName() + "` can import.")
}

func (r *definedList[M, T]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	r.Definition.listing(r.Provider).Stream(ctx, &r.Resource, req, stream)
}

func (r *definedList[M, T]) States(ctx context.Context, provider *Provider, search api.Search, of resourceschema.Schema) ([]tftypes.Value, error) {
	return r.Definition.listing(provider).States(ctx, search, of)
}

func (d *Definition[M, T]) listing(provider *Provider) Listing[T, M] {
	var warnings diag.Diagnostics
	o := &Operation{Provider: provider, Diagnostics: &warnings, Private: private.Scratch{}, Importing: true}
	mapped := func(object *T) *M {
		var m M
		d.FromAPI(&m, object)
		return &m
	}
	listing := Listing[T, M]{
		Search: func(ctx context.Context, s api.Search) ([]*T, error) { return d.Search(ctx, o, s) },
		Identify: func(object *T) api.Named {
			id := mustHave[identified](mapped(object)).id().ValueString()
			return api.Named{ID: id, Name: cmp.Or(d.label(object), id)}
		},
		FromAPI: func(ctx context.Context, m *M, object *T) error { return d.load(ctx, o, m, object, nil) },
	}
	if d.Identity != nil {
		listing.CompleteIdentity = func(ctx context.Context, identity *tfsdk.ResourceIdentity, object *T) diag.Diagnostics {
			m := mapped(object)
			d.fromAPI(ctx, o, m, object)
			return d.Identity.Set(ctx, identity, m, object)
		}
	}
	return listing
}

// ListSchema is the schema of a list resource that takes these arguments.
func (n Narrowing) ListSchema(description string) schema.Schema {
	attributes := map[string]schema.Attribute{}
	text := func(wanted Narrowing, name, description string, validators ...validator.String) {
		if n&wanted != 0 {
			attributes[name] = schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
		}
	}
	text(WithinProject, "project", ScopeProject)
	text(WithinAccount, "account", ScopeAccount, stringvalidator.AlsoRequires(path.MatchRoot("domain_id")))
	text(WithinAccount|WithinDomain, "domain_id", ScopeDomain, validate.ID)
	text(WithinZone, "zone", ScopeZone)
	if n&WithTags != 0 {
		ByTags(attributes)
	}
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

func (d *Definition[M, T]) label(object *T) string {
	if d.Label != nil {
		return d.Label(object)
	}
	return api.NameOf(object)
}
