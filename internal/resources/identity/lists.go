package identity

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type (
	domainList  struct{ domainResource }
	accountList struct{ accountResource }
	projectList struct{ projectResource }
)

var (
	_ list.ListResourceWithConfigure = (*domainList)(nil)
	_ list.ListResourceWithConfigure = (*accountList)(nil)
	_ list.ListResourceWithConfigure = (*projectList)(nil)
)

// NewDomainList returns the cloudstack_domain list resource.
func NewDomainList() list.ListResource {
	return &domainList{domainResource{kit.Resource{Name: "domain"}}}
}

func (r *domainList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.UnscopedListSchema("Lists the domains that the caller administers, other than `ROOT`.")
}

func (r *domainList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Domain, domainModel]{
		Search:   r.Client.Identity.SearchDomains,
		Skip:     func(d *cloudstack.Domain, _ api.Search) bool { return d.Parentdomainid == "" },
		Identify: func(d *cloudstack.Domain) api.Named { return api.Named{ID: d.Id, Name: d.Path} },
		FromAPI:  kit.Infallible((*domainModel).fromAPI),
	}.Stream(ctx, &r.Resource, req, stream)
}

// NewAccountList returns the cloudstack_account list resource.
func NewAccountList() list.ListResource {
	return &accountList{accountResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "account"}}}}
}

func (r *accountList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.UnscopedListSchema("Lists the accounts that the caller administers, other than those that the server came with. It reveals no password.")
}

func (r *accountList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Account, accountModel]{
		Search:   r.Client.Identity.SearchAccounts,
		Skip:     func(a *cloudstack.Account, _ api.Search) bool { return a.Isdefault },
		Identify: func(a *cloudstack.Account) api.Named { return api.Named{ID: a.Id, Name: a.Domain + "/" + a.Name} },
		FromAPI:  kit.Infallible((*accountModel).fromAPI),
	}.Stream(ctx, &r.Resource, req, stream)
}

// NewProjectList returns the cloudstack_project list resource.
func NewProjectList() list.ListResource {
	return &projectList{projectResource{kit.Resource{Name: "project"}}}
}

func (r *projectList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.UnscopedListSchema("Lists the projects that the caller belongs to or, for an administrator, all within its reach.")
}

func (r *projectList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Project, projectModel]{
		Search: func(ctx context.Context, _ api.Search) ([]*cloudstack.Project, error) {
			return r.Client.Identity.SearchProjects(ctx, api.Search{AllAccounts: true})
		},
		Identify: func(project *cloudstack.Project) api.Named { return api.Named{ID: project.Id, Name: project.Name} },
		FromAPI:  kit.Infallible((*projectModel).fromAPI),
	}.Stream(ctx, &r.Resource, req, stream)
}
