package rules

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

const parallelReads = 8

// parentSearch finds the objects that may hold a type's rules.
type parentSearch func(*rules.Client, context.Context, api.Search) ([]api.Named, error)

func (r *listResource[B]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	narrowing := r.narrows | listing.WithinProject | listing.WithinAccount
	resp.Schema = narrowing.ListSchema("Lists each " + r.owner + " that has such rules." +
		" An import takes all of them, with `managed = false` where the type has that.")
}

// parentWithRules is a parent, and its list unless that is empty.
type parentWithRules struct {
	api.Named
	list *rulelist.List
}

var _ listing.Searchable = (*listResource[firewallBlock])(nil)

func (r *listResource[B]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	r.listing().Stream(ctx, r.Provider, r.Name, req, stream)
}

func (r *listResource[B]) States(ctx context.Context, provider *kit.Provider, search api.Search, of schema.Schema) ([]tftypes.Value, error) {
	r.Provider = provider
	return r.listing().States(ctx, search, of)
}

func (r *listResource[B]) listing() listing.Listing[parentWithRules, types.Object] {
	return listing.Listing[parentWithRules, types.Object]{
		Search: func(ctx context.Context, search api.Search) ([]*parentWithRules, error) {
			found, err := r.parents(r.Client.Rules, ctx, search)
			if err != nil {
				return nil, err
			}
			if search.ProjectID == api.AnyProject {
				return r.openAll(ctx, "", found)
			}
			return r.openAll(ctx, search.ProjectID, found)
		},
		Skip:     func(parent *parentWithRules, _ api.Search) bool { return parent.list == nil },
		Identify: func(parent *parentWithRules) api.Named { return parent.Named },
		FromAPI: func(ctx context.Context, object *types.Object, parent *parentWithRules) error {
			m := r.decode(*object)
			m.importing = true
			err := r.refresh(ctx, parent.list, &m, false)
			*object = r.encode(m)
			return err
		},
	}
}

func (r *listResource[B]) openAll(ctx context.Context, projectID string, parents []api.Named) ([]*parentWithRules, error) {
	opened := make([]*parentWithRules, len(parents))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i, parent := range parents {
		opened[i] = &parentWithRules{Named: parent}
		group.Go(func() error {
			list, err := r.open(r.Client.Rules, ctx, projectID, parent.ID)
			var held []rulelist.Rule
			if err == nil {
				held, err = list.Read(ctx, nil)
			}
			if staying, _ := sortOutLeaving(held, among(nil)); len(staying) > 0 {
				opened[i].list = list
			}
			if api.IsGone(err, parent.ID) {
				return nil
			}
			return err
		})
	}
	return opened, group.Wait()
}
