package rules

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

const parallelReads = 8

// parentSearch finds the objects that may hold a type's rules.
type parentSearch func(*rules.Client, context.Context, api.Search) ([]api.Named, error)

// queried is a listResource, whatever its blocks.
type queried interface {
	resource.ResourceWithConfigure
	holder() string
	stream(context.Context, parentSearch, list.ListRequest, *list.ListResultsStream)
}

// query is the Framework's list resource for one type of rule list.
type query struct {
	queried
	parents   parentSearch
	arguments []kit.ListArgument
}

var _ list.ListResourceWithConfigure = query{}

func queryOf(construct func() resource.Resource, parents parentSearch, arguments ...kit.ListArgument) func() list.ListResource {
	return func() list.ListResource {
		rules, _ := construct().(queried)
		return query{rules, parents, arguments}
	}
}

func (q query) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists each "+q.holder()+" that has such rules. An import takes all of them, with `managed = false` where the type has that.", q.arguments...)
}

func (q query) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	q.stream(ctx, q.parents, req, stream)
}

func (r *listResource[B]) holder() string { return r.owner }

// parentWithRules is a parent, and its list unless that is empty.
type parentWithRules struct {
	api.Named
	list *rulelist.List
}

func (r *listResource[B]) stream(ctx context.Context, parents parentSearch, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[parentWithRules, types.Object]{
		Search: func(ctx context.Context, search api.Search) ([]*parentWithRules, error) {
			found, err := parents(r.Client.Rules, ctx, search)
			if err != nil {
				return nil, err
			}
			return r.openAll(ctx, search.ProjectID, found)
		},
		Skip:     func(parent *parentWithRules, _ api.Search) bool { return parent.list == nil },
		Identify: func(parent *parentWithRules) api.Named { return parent.Named },
		FromAPI: func(ctx context.Context, object *types.Object, parent *parentWithRules) error {
			m := r.decode(*object)
			err := r.refresh(ctx, parent.list, &m, false)
			*object = r.encode(m)
			return err
		},
	}.Stream(ctx, &r.Resource, req, stream)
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
