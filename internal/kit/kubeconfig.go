package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// KubeconfigModel is the model of cloudstack_kubernetes_cluster_config, which is both a data source and an ephemeral resource.
type KubeconfigModel struct {
	ClusterID   types.String `tfsdk:"cluster_id"`
	Name        types.String `tfsdk:"name"`
	Data        types.String `tfsdk:"config_data"`
	Endpoint    types.String `tfsdk:"endpoint"`
	Authority   types.String `tfsdk:"cluster_ca_certificate"`
	Certificate types.String `tfsdk:"client_certificate"`
	Key         types.String `tfsdk:"client_key"`
}

// KubeconfigClusterID describes the model's argument.
const KubeconfigClusterID = "The ID of the cluster, in any project."

// KubeconfigAttributes describes the model's other attributes.
var KubeconfigAttributes = map[string]struct {
	Description string
	Sensitive   bool
}{
	"name":                   {"The cluster's name.", false},
	"config_data":            {"The whole kubeconfig.", true},
	"endpoint":               {"The URL of the Kubernetes API.", false},
	"cluster_ca_certificate": {"The certificate of the cluster's authority, in PEM form.", true},
	"client_certificate":     {"The administrator's certificate, in PEM form.", true},
	"client_key":             {"The administrator's private key, in PEM form.", true},
}

// ReadKubeconfig returns the model for a configuration, or nil after an error.
func (p *Provider) ReadKubeconfig(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) *KubeconfigModel {
	id := Argument[types.String](ctx, config, diags, "cluster_id")
	k, err := p.Client.Kubernetes.Kubeconfig(ctx, id.ValueString())
	if errs.Add(diags, "Cannot read the cluster's kubeconfig", errs.OnAttribute("cluster_id", err)) {
		return nil
	}
	text := types.StringValue
	return &KubeconfigModel{id, text(k.Name), text(k.Data), text(k.Endpoint), text(k.Authority), text(k.Certificate), text(k.Key)}
}
