// Package listing finds the objects of a type for its list resource and its data sources.
package listing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// Listing says how the objects T of a resource whose model is M are listed.
type Listing[T, M any] struct {
	Search func(context.Context, api.Search) ([]*T, error)
	// Skip, if set, recognises what the resource could not manage.
	Skip func(*T, api.Search) bool
	// Identify returns the resource's id and the name to show.
	Identify func(*T) api.Named
	// CompleteIdentity is set by a resource whose identity has more than the id.
	CompleteIdentity func(context.Context, *tfsdk.ResourceIdentity, *T) diag.Diagnostics
	// FromAPI completes a model that holds only the id, as after an import.
	FromAPI func(context.Context, *M, *T) error
}

// Stream answers a list request, in the order of the objects' names.
func (l Listing[T, M]) Stream(ctx context.Context, provider *kit.Provider, name string, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	typeName := kit.ProviderName + "_" + name
	found, err := l.find(ctx, provider, req, &diags)
	errs.Add(&diags, "Cannot list "+typeName, err)
	if req.Limit > 0 && int64(len(found)) > req.Limit {
		diags.AddWarning("Not all were listed", fmt.Sprintf("%d objects of type %s match, and the list block's `limit` is %d. Raise it to get them all.",
			len(found), typeName, req.Limit))
		found = found[:req.Limit]
	}
	stream.Results = func(push func(list.ListResult) bool) {
		if len(found) == 0 && len(diags) > 0 {
			push(list.ListResult{Diagnostics: diags})
		}
		for _, object := range found {
			result := l.result(ctx, typeName, req, object)
			result.Diagnostics.Append(diags...)
			if diags = nil; !push(result) || result.Diagnostics.HasError() {
				return
			}
		}
	}
}

func (l Listing[T, M]) find(ctx context.Context, provider *kit.Provider, req list.ListRequest, diags *diag.Diagnostics) ([]*T, error) {
	scope := ScopeOf(ctx, req.Config, diags)
	if diags.HasError() {
		return nil, nil
	}
	if _, scoped := req.Config.Schema.GetAttributes()["project"]; scoped && !values.IsSet(scope.DomainID) {
		scope.Project = values.Coalesce(scope.Project, provider.DefaultProject)
	}
	search, err := scope.Resolve(ctx, provider)
	if err != nil {
		return nil, err
	}
	return l.sorted(ctx, search)
}

func (l Listing[T, M]) sorted(ctx context.Context, search api.Search) ([]*T, error) {
	found, err := l.Search(ctx, search)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(object *T) bool { return l.Skip != nil && l.Skip(object, search) })
	names := map[*T]api.Named{}
	for _, object := range found {
		names[object] = l.Identify(object)
	}
	slices.SortStableFunc(found, func(a, b *T) int {
		first, second := names[a], names[b]
		return cmp.Or(cmp.Compare(first.Name, second.Name), cmp.Compare(first.ID, second.ID))
	})
	// A template has a row for each of its zones.
	return slices.CompactFunc(found, func(a, b *T) bool { return names[a] == names[b] }), nil
}

func (l Listing[T, M]) result(ctx context.Context, typeName string, req list.ListRequest, object *T) list.ListResult {
	result, named := req.NewListResult(ctx), l.Identify(object)
	result.DisplayName = named.Name
	kit.Identify(result.Identity, tftypes.NewValue(tftypes.String, named.ID))
	if l.CompleteIdentity != nil {
		result.Diagnostics.Append(l.CompleteIdentity(ctx, result.Identity, object)...)
	}
	if req.IncludeResource {
		errs.Add(&result.Diagnostics, fmt.Sprintf("Cannot read %s %q", typeName, named.Name), l.fill(ctx, (*tfsdk.State)(result.Resource), object))
	}
	return result
}

// fill takes a null state to what an import of the object would store.
func (l Listing[T, M]) fill(ctx context.Context, state *tfsdk.State, object *T) error {
	var model M
	diags := state.SetAttribute(ctx, path.Root("id"), l.Identify(object).ID)
	if diags.Append(state.Get(ctx, &model)...); !diags.HasError() {
		if err := l.FromAPI(ctx, &model, object); err != nil {
			return err
		}
		diags.Append(state.Set(ctx, &model)...)
	}
	if diags.HasError() {
		return errors.New(diags.Errors()[0].Detail())
	}
	return nil
}

// Searchable is a list resource from which data sources are derived.
type Searchable interface {
	// States returns the objects found, each as an import would store it in a resource with that schema.
	States(ctx context.Context, provider *kit.Provider, search api.Search, of resourceschema.Schema) ([]tftypes.Value, error)
}

// States serves a Searchable.
func (l Listing[T, M]) States(ctx context.Context, search api.Search, of resourceschema.Schema) ([]tftypes.Value, error) {
	found, err := l.sorted(ctx, search)
	states := make([]tftypes.Value, len(found))
	null := tftypes.NewValue(of.Type().TerraformType(ctx), nil)
	for i, object := range found {
		state := tfsdk.State{Schema: of, Raw: null}
		if err := l.fill(ctx, &state, object); err != nil {
			return nil, err
		}
		states[i] = state.Raw
	}
	return states, err
}
