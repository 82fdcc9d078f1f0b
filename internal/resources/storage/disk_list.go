package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type diskList struct{ diskResource }

var _ list.ListResourceWithConfigure = (*diskList)(nil)

// NewDiskList returns the cloudstack_disk list resource.
func NewDiskList() list.ListResource {
	return &diskList{diskResource{newDataVolumeResource("disk")}}
}

func (r *diskList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists data disks, attached or not. Root volumes belong to their instances.", kit.ByZone, kit.ByTags)
}

func (r *diskList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Volume, diskModel]{
		Search:   r.Client.Storage.SearchVolumes,
		Skip:     func(v *cloudstack.Volume, _ api.Search) bool { return v.Type == storage.RootVolume },
		Identify: func(v *cloudstack.Volume) api.Named { return api.Named{ID: v.Id, Name: v.Name} },
		FromAPI: func(_ context.Context, m *diskModel, v *cloudstack.Volume) error {
			m.fromAPI(r.Provider, v)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
