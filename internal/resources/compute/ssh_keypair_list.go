package compute

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

type keyPairList struct{ keyPairResource }

var _ list.ListResourceWithConfigure = (*keyPairList)(nil)

// NewSSHKeyPairList returns the cloudstack_ssh_keypair list resource.
func NewSSHKeyPairList() list.ListResource {
	return &keyPairList{keyPairResource{kit.Resource{Name: "ssh_keypair"}}}
}

func (r *keyPairList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists SSH key pairs. The server reveals neither of their keys.")
}

func (r *keyPairList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[cloudstack.SSHKeyPair, keyPairModel]{
		Search:   r.Client.Compute.SearchKeyPairs,
		Identify: func(pair *cloudstack.SSHKeyPair) api.Named { return api.Named{ID: pair.Name, Name: pair.Name} },
		CompleteIdentity: func(ctx context.Context, identity *tfsdk.ResourceIdentity, pair *cloudstack.SSHKeyPair) diag.Diagnostics {
			return (&keyPairModel{ID: types.StringValue(pair.Name)}).identify(ctx, identity, pair.Projectid)
		},
		FromAPI: func(_ context.Context, m *keyPairModel, pair *cloudstack.SSHKeyPair) error {
			m.fromAPI(pair)
			return nil
		},
	}.Stream(ctx, &r.Resource, req, stream)
}
