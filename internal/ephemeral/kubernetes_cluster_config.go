package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
)

type clusterConfig struct{ base }

var _ ephemeral.EphemeralResourceWithConfigure = (*clusterConfig)(nil)

// NewKubernetesClusterConfig returns the cloudstack_kubernetes_cluster_config ephemeral resource.
func NewKubernetesClusterConfig() ephemeral.EphemeralResource {
	return &clusterConfig{base{name: "kubernetes_cluster_config"}}
}

func (e *clusterConfig) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes := map[string]schema.Attribute{"cluster_id": schema.StringAttribute{
		MarkdownDescription: kit.KubeconfigClusterID, Required: true, Validators: []validator.String{validate.NotEmpty, validate.ID},
	}}
	for name, a := range kit.KubeconfigAttributes {
		attributes[name] = schema.StringAttribute{MarkdownDescription: a.Description, Computed: true, Sensitive: a.Sensitive}
	}
	const description = "The administrator's access to a Kubernetes cluster, for the kubernetes and helm providers."
	resp.Schema = schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

func (e *clusterConfig) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	if m := e.ReadKubeconfig(ctx, req.Config, &resp.Diagnostics); m != nil {
		resp.Diagnostics.Append(resp.Result.Set(ctx, m)...)
	}
}
