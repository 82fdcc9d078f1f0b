package image

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type templateList struct{ templateResource }

var _ list.ListResourceWithConfigure = (*templateList)(nil)

// NewTemplateList returns the cloudstack_template list resource.
func NewTemplateList() list.ListResource {
	return &templateList{templateResource{kit.Resource{Name: "template"}}}
}

func (r *templateList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists the templates that the account or project owns.", kit.ByZone, kit.ByTags)
}

func (r *templateList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Template, templateModel]{
		Search: func(ctx context.Context, search api.Search) ([]*cloudstack.Template, error) {
			return r.Client.Images.SearchTemplates(ctx, search, "self")
		},
		Identify: func(t *cloudstack.Template) api.Named { return api.Named{ID: t.Id, Name: t.Name} },
		FromAPI: func(_ context.Context, m *templateModel, t *cloudstack.Template) error {
			m.fromAPI(r.Provider, t)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
