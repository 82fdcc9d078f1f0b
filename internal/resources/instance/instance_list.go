package instance

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/service/api"
)

type instanceList struct{ instanceResource }

var _ list.ListResourceWithConfigure = (*instanceList)(nil)

func newList() list.ListResource {
	return &instanceList{instanceResource{lifecycle.Resource{Name: typeName}}}
}

func (r *instanceList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	narrowing := listing.WithinProject | listing.WithinAccount | listing.WithinZone | listing.WithTags
	resp.Schema = narrowing.ListSchema("Lists instances that are not destroyed, and that no autoscale group or Kubernetes cluster has made." +
		" Generated configuration leaves out their user data, which may hold secrets. The instances keep it.")
}

func (r *instanceList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	listing.Listing[cloudstack.VirtualMachine, model]{
		Search: func(ctx context.Context, search api.Search) ([]*cloudstack.VirtualMachine, error) {
			if req.IncludeResource {
				return r.Client.Instances.SearchInstancesWithUserData(ctx, search)
			}
			return r.Client.Instances.SearchInstances(ctx, search, false)
		},
		Skip: func(vm *cloudstack.VirtualMachine, _ api.Search) bool {
			return vm.Autoscalevmgroupid != "" || vm.Vmtype == "cksnode"
		},
		Identify: func(vm *cloudstack.VirtualMachine) api.Named { return api.Named{ID: vm.Id, Name: vm.Name} },
		FromAPI: func(ctx context.Context, m *model, vm *cloudstack.VirtualMachine) error {
			// The import that follows a listing reads the instance again, and reports any warnings.
			return (&machine{Provider: r.Provider, m: m, private: &privateState{}, diags: &diag.Diagnostics{}, vm: vm, importing: true}).read(ctx)
		},
	}.Stream(ctx, r.Provider, r.Name, req, stream)
}
