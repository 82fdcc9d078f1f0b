package image

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type userDataList struct{ userDataResource }

var _ list.ListResourceWithConfigure = (*userDataList)(nil)

// NewUserDataList returns the cloudstack_user_data list resource.
func NewUserDataList() list.ListResource {
	return &userDataList{userDataResource{kit.Resource{Name: "user_data"}}}
}

func (r *userDataList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists registered user data. Generated configuration holds its content.")
}

func (r *userDataList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.UserData, userDataModel]{
		Search:   r.Client.Images.SearchUserData,
		Identify: func(data *cloudstack.UserData) api.Named { return api.Named{ID: data.Id, Name: data.Name} },
		FromAPI: func(_ context.Context, m *userDataModel, data *cloudstack.UserData) error {
			m.fromAPI(data)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
