package lifecycle

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/service/api"
)

func (d *Definition[M, T]) narrowing() listing.Narrowing {
	narrows := d.Narrows
	if d.Owner != nil {
		narrows |= listing.WithinProject | listing.WithinAccount
	}
	if d.Zone != nil {
		narrows |= listing.WithinZone
	}
	if d.Tags != nil {
		narrows |= listing.WithTags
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
	r.Definition.listing(r.Provider).Stream(ctx, r.Provider, r.Name, req, stream)
}

func (r *definedList[M, T]) States(ctx context.Context, provider *kit.Provider, search api.Search, of resourceschema.Schema) ([]tftypes.Value, error) {
	return r.Definition.listing(provider).States(ctx, search, of)
}

func (d *Definition[M, T]) listing(provider *kit.Provider) listing.Listing[T, M] {
	var warnings diag.Diagnostics
	o := &kit.Operation{Provider: provider, Diagnostics: &warnings, Private: private.Scratch{}, Importing: true}
	mapped := func(object *T) *M {
		var m M
		d.FromAPI(&m, object)
		return &m
	}
	objects := listing.Listing[T, M]{
		Search: func(ctx context.Context, s api.Search) ([]*T, error) { return d.Search(ctx, o, s) },
		Identify: func(object *T) api.Named {
			id := mustHave[identified](mapped(object)).id().ValueString()
			return api.Named{ID: id, Name: cmp.Or(d.label(object), id)}
		},
		FromAPI: func(ctx context.Context, m *M, object *T) error { return d.load(ctx, o, m, object, nil) },
	}
	if d.Identity != nil {
		objects.CompleteIdentity = func(ctx context.Context, identity *tfsdk.ResourceIdentity, object *T) diag.Diagnostics {
			m := mapped(object)
			d.fromAPI(ctx, o, m, object)
			return d.Identity.Set(ctx, identity, m, object)
		}
	}
	return objects
}

func (d *Definition[M, T]) label(object *T) string {
	if d.Label != nil {
		return d.Label(object)
	}
	return api.NameOf(object)
}
