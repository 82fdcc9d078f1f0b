package kubernetes

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type nodeModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel

	ClusterID     types.String `tfsdk:"kubernetes_cluster_id"`
	InstanceID    types.String `tfsdk:"virtual_machine_id"`
	ManualUpgrade types.Bool   `tfsdk:"manual_upgrade"`
	ISOOnRouter   types.Bool   `tfsdk:"mount_iso_on_router"`
	Name          types.String `tfsdk:"name"`
}

var node = &lifecycle.Definition[nodeModel, kubernetes.ExternalNode]{
	Name:   "kubernetes_node",
	Schema: nodeSchema,
	Arguments: args.Join(args.All(args.Facts{Edit: args.Replaces}, "kubernetes_cluster_id", "virtual_machine_id"), args.Table{
		"manual_upgrade":      {Edit: args.Replaces, Unreported: true},
		"mount_iso_on_router": {Edit: args.Local},
	}),
	Commands: kit.Commands{
		Create: []string{"addNodesToKubernetesCluster", "listKubernetesClusters"}, Delete: []string{"removeNodesFromKubernetesCluster"},
	},
	Since:    "4.21",
	Timeouts: traits.Timeouts{Create: stepTimeout, Delete: stepTimeout},
	Create: func(ctx context.Context, o *kit.Operation, m *nodeModel) (*api.Creation[kubernetes.ExternalNode], error) {
		return o.Client.Kubernetes.AddNode(ctx, kubernetes.Joining{
			ClusterID: m.ClusterID.ValueString(), InstanceID: m.InstanceID.ValueString(),
			ManualUpgrade: m.ManualUpgrade.ValueBool(), ISOOnRouter: m.ISOOnRouter.ValueBool(),
		})
	},
	Find: func(ctx context.Context, o *kit.Operation, m *nodeModel) (*kubernetes.ExternalNode, error) {
		return o.Client.Kubernetes.ExternalNode(ctx, m.ClusterID.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *nodeModel, n *kubernetes.ExternalNode) {
		m.ID, m.InstanceID = types.StringValue(n.ID), types.StringValue(n.ID)
		m.ClusterID, m.Name = types.StringValue(n.ClusterID), types.StringValue(n.Name)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *nodeModel) error {
		return o.Client.Kubernetes.RemoveNode(ctx, m.ClusterID.ValueString(), m.ID.ValueString())
	},
	Plan: planNode,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*kubernetes.ExternalNode, error) {
		return o.Client.Kubernetes.SearchExternalNodes(ctx, s)
	},
	Narrows: listing.WithinProject | listing.WithinAccount | listing.WithinZone,
}

func nodeSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Makes an instance of your own a worker of a Kubernetes cluster. Joining overwrites the instance's user data and reboots it," +
			" so give it none. Destroying this drains the node and keeps the instance. The cluster's `size` does not count such nodes," +
			" and the cluster is not deleted while it has any.",
		Attributes: map[string]schema.Attribute{
			"kubernetes_cluster_id": attrs.RequiredID("The ID of the cluster, which must be running."),
			"virtual_machine_id":    attrs.RequiredID("The ID of the instance. Its default network must be the cluster's, and its template must have `for_cks`."),
			"manual_upgrade": schema.BoolAttribute{
				MarkdownDescription: "Whether upgrades of the cluster pass over this node. Defaults to `false`.", Optional: true,
			},
			"mount_iso_on_router": schema.BoolAttribute{
				MarkdownDescription: "Whether the node fetches Kubernetes from the network's router as it joins, and not from its own CD drive. Defaults to `false`.",
				Optional:            true,
			},
			"name": attrs.Computed("Name of the instance."),
		},
	}
}

// planNode keeps a node in its cluster if its replacement could not join.
func planNode(ctx context.Context, p *planning.Planner[nodeModel]) {
	if !p.Replacing() || !values.IsSet(p.Plan.ClusterID) {
		return
	}
	k, err := p.Client.Kubernetes.Cluster(ctx, "", p.Plan.ClusterID.ValueString())
	if !p.AddError(errs.OnAttribute("kubernetes_cluster_id", err)) && values.IsSet(p.Plan.InstanceID) {
		p.AddError(errs.OnAttribute("virtual_machine_id", p.Client.Kubernetes.CheckJoinable(ctx, k, p.Plan.InstanceID.ValueString())))
	}
}
