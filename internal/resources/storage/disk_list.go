package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type diskList struct{ diskResource }

// NewDiskList returns the cloudstack_disk list resource.
func NewDiskList() list.ListResource {
	return &diskList{diskResource{dataVolumeResource{kit.Resource{Name: "disk"}}}}
}

func (r *diskList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists data disks, attached or not. Root volumes belong to their machines.", kit.ByZone, kit.ByTags)
}

func (r *diskList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.Volume, diskModel]{
		Search:   r.Client.SearchVolumes,
		Skip:     func(v *cloudstack.Volume, _ service.Search) bool { return v.Type == service.RootVolume },
		Identify: func(v *cloudstack.Volume) service.Named { return service.Named{ID: v.Id, Name: v.Name} },
		Fill: func(_ context.Context, m *diskModel, v *cloudstack.Volume) error {
			m.fill(r.Provider, v)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
