package kubernetes

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

const defaultRootDiskGiB = 8

type clusterModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.ZoneModel
	traits.TimeoutsModel
	Name                      types.String `tfsdk:"name"`
	Description               types.String `tfsdk:"description"`
	Version                   types.String `tfsdk:"kubernetes_version"`
	Offering                  types.String `tfsdk:"service_offering"`
	NodeOfferings             types.Map    `tfsdk:"node_offerings"`
	NodeTemplates             types.Map    `tfsdk:"node_templates"`
	Size                      types.Int64  `tfsdk:"size"`
	ControlNodes              types.Int64  `tfsdk:"control_nodes_size"`
	EtcdNodes                 types.Int64  `tfsdk:"etcd_nodes_size"`
	Autoscaling               types.Bool   `tfsdk:"autoscaling_enabled"`
	MinSize                   types.Int64  `tfsdk:"min_size"`
	MaxSize                   types.Int64  `tfsdk:"max_size"`
	RootDiskSize              types.Int64  `tfsdk:"noderootdisksize"`
	KeyPair                   types.String `tfsdk:"keypair"`
	Hypervisor                types.String `tfsdk:"hypervisor"`
	NetworkID                 types.String `tfsdk:"network_id"`
	ASNumber                  types.Int64  `tfsdk:"as_number"`
	BalancerAddress           types.String `tfsdk:"external_load_balancer_ip_address"`
	CNIID                     types.String `tfsdk:"cni_configuration_id"`
	CNIVariables              types.Map    `tfsdk:"cni_config_details"`
	CSI                       types.Bool   `tfsdk:"enable_csi"`
	RegistryURL               types.String `tfsdk:"docker_registry_url"`
	RegistryUser              types.String `tfsdk:"docker_registry_username"`
	RegistryPassword          types.String `tfsdk:"docker_registry_password"`
	RegistryPasswordWriteOnly types.String `tfsdk:"docker_registry_password_wo"`
	RegistryPasswordVersion   types.Int64  `tfsdk:"docker_registry_password_wo_version"`
	State                     types.String `tfsdk:"state"`
	IPAddress                 types.String `tfsdk:"ip_address"`
	Endpoint                  types.String `tfsdk:"endpoint"`
	IPAddressID               types.String `tfsdk:"ip_address_id"`
	NodeIDs                   types.Set    `tfsdk:"virtual_machine_ids"`
	RemoveFirst               types.Set    `tfsdk:"scale_down_node_ids"`
}

var clusterArguments = args.Join(
	args.All(args.Facts{Edit: args.InPlace}, "kubernetes_version", "service_offering", "autoscaling_enabled", "min_size", "max_size"),
	args.All(args.Facts{Edit: args.Replaces}, "name", "keypair"),
	args.All(args.Facts{Edit: args.Replaces, Unreported: true},
		"external_load_balancer_ip_address", "cni_config_details", "docker_registry_url", "docker_registry_username"),
	args.All(args.Facts{Edit: args.Replaces, Unreported: true, Since: "4.21"}, "node_templates", "hypervisor", "as_number"),
	args.Table{
		"description":    {Edit: args.Fixed, DefaultFrom: "name"},
		"node_offerings": {Edit: args.InPlace, Since: "4.21"},
		"size":           {Edit: args.InPlace, Default: types.Int64Value(1)},
		"state":          {Edit: args.InPlace, Default: types.StringValue(kubernetes.ClusterRunning)},
		// A 0 counts as omitted, which no plan modifier knows.
		"control_nodes_size":  {Edit: args.Decided, Default: types.Int64Value(1), Irreversible: true},
		"etcd_nodes_size":     {Edit: args.Decided, Default: types.Int64Value(0), Irreversible: true, Since: "4.21"},
		"noderootdisksize":    {Edit: args.Fixed, Default: types.Int64Value(defaultRootDiskGiB)},
		"scale_down_node_ids": {Edit: args.Local},
		"network_id":          {Edit: args.Replaces, Omitted: args.ServerChooses},
		"enable_csi":          {Edit: args.Replaces, Default: types.BoolValue(false), Since: "4.22"},

		"cni_configuration_id":     {Edit: args.Replaces, Since: "4.21"},
		"docker_registry_password": {Edit: args.Replaces, Unreported: true, WriteOnly: true},
	},
)

func clusterSchema() schema.Schema {
	natural, few := int64validator.AtLeast(0), int64validator.Between(0, 99)
	byNodeType := []validator.Map{
		mapvalidator.KeysAre(stringvalidator.OneOfCaseInsensitive(kubernetes.WorkerNode, kubernetes.ControlNode, kubernetes.EtcdNode)),
		mapvalidator.ValueStringsAre(validate.NotEmpty),
	}
	return schema.Schema{
		MarkdownDescription: "A cluster of CloudStack's Kubernetes service. Its version, size, offerings, autoscaling and state change in place, also together." +
			" Each of those steps can take up to an hour, and the default `timeouts` allow for that.",
		Attributes: map[string]schema.Attribute{
			"name":        attrs.Required("Name of the cluster.", validate.NotEmpty),
			"description": attrs.OptionalComputed("Description of the cluster."),
			"kubernetes_version": attrs.Required("The name, number or ID of the version. It can move to another version of the same number,"+
				" to a later patch or to the next minor release.", validate.NotEmpty),
			"service_offering": attrs.Required("The name or ID of the nodes' service offering. A change stops the cluster and starts it again,"+
				" unless the nodes grow, are dynamically scalable and run on VMware or XenServer.", validate.NotEmpty),
			"node_offerings": sdkv2.OptionalMap("Other offerings for the `worker`, `control` or `etcd` nodes, by name or ID.", byNodeType...),
			"node_templates": sdkv2.OptionalMap("Templates for the `worker`, `control` or `etcd` nodes, by name or ID.", byNodeType...),
			"size": attrs.OptionalComputedInt64("The number of workers, without those of `cloudstack_kubernetes_node`."+
				" With autoscaling, it is only the number to start with, and `min_size` is used if it is"+
				" omitted.", int64validator.AtLeast(1)),
			"control_nodes_size": attrs.OptionalComputedInt64("The number of control nodes, at most 99. Another number forces a replacement.", few),
			"etcd_nodes_size":    attrs.OptionalComputedInt64("The number of separate etcd nodes, at most 99. Another number forces a replacement.", few),
			"autoscaling_enabled": attrs.BoolWithDefault("Whether the cluster sets the number of workers itself, between `min_size` and `max_size`."+
				" Defaults to `false`.", false),
			"min_size":         sdkv2.OptionalInt64("The smallest number of workers, for autoscaling.", natural),
			"max_size":         sdkv2.OptionalInt64("The largest number of workers, for autoscaling.", natural),
			"noderootdisksize": attrs.OptionalComputedInt64("The size of the nodes' disks in GiB, at least 8. An import cannot read it.", natural),
			"keypair":          sdkv2.Optional("The name of an SSH key pair for the nodes."),
			"hypervisor":       attrs.WithPlanModifiers(sdkv2.Optional("The nodes' hypervisor."), modify.IgnoreCase),
			"network_id": attrs.OptionalComputed("The ID of the nodes' network. The cluster belongs to that network's owner, unless it is a shared network."+
				" If this is omitted, CloudStack creates a network, and deletes it with the cluster.", validate.ID),
			"as_number": sdkv2.OptionalInt64("The AS number of a routed network that the server makes.", natural),
			"external_load_balancer_ip_address": sdkv2.Optional("The address of your own load balancer for the control nodes."+
				" A cluster with several control nodes on a shared network needs it.", validate.IPv4),
			"cni_configuration_id":     sdkv2.Optional("The ID of a `cloudstack_cni_configuration`.", validate.ID),
			"cni_config_details":       sdkv2.OptionalMap("Values for the variables of the CNI configuration."),
			"enable_csi":               attrs.OptionalComputedBool("Whether to install the CloudStack CSI driver."),
			"docker_registry_url":      sdkv2.Optional("The URL of a private registry. It needs a user name, a password and the server's experimental features."),
			"docker_registry_username": sdkv2.Optional("The registry's user name."),
			"docker_registry_password": sdkv2.Secret("The registry's password."),
			"state": attrs.OptionalComputed("`Running` or `Stopped`. If this argument was never set, the provider neither starts nor stops the cluster, and"+
				" reports whatever state it is in.",
				stringvalidator.OneOf(kubernetes.ClusterRunning, kubernetes.ClusterStopped, "")),
			"ip_address":    attrs.Computed("The source NAT address of the cluster's network. It is empty on a shared or routed network, and on a tier of a VPC."),
			"endpoint":      attrs.Computed("The URL of the Kubernetes API."),
			"ip_address_id": attrs.Computed("The ID of `ip_address`, for further firewall rules and forwards."),
			"virtual_machine_ids": schema.SetAttribute{
				MarkdownDescription: "The IDs of the instances that are its nodes.", ElementType: types.StringType, Computed: true,
				PlanModifiers: []planmodifier.Set{setplanmodifier.UseStateForUnknown()},
			},
			"scale_down_node_ids": attrs.OptionalSet("The IDs of the workers that go first when `size` is lowered, in place of the newest."+
				" By itself it removes none.", validate.NotEmpty, validate.ID),
		},
	}
}

// fromAPI leaves out the version, whose spelling may take a call to recognise.
func (m *clusterModel) fromAPI(k *kubernetes.Cluster) {
	m.ID, m.Name = types.StringValue(k.Id), types.StringValue(k.Name)
	m.Description, m.State = values.String(m.Description, k.Description), types.StringValue(k.State)
	m.Size, m.ControlNodes, m.EtcdNodes = types.Int64Value(k.OwnSize()), types.Int64Value(k.Controlnodes), types.Int64Value(k.Etcdnodes)
	if m.Autoscaling = types.BoolValue(k.Autoscalingenabled); k.Autoscalingenabled {
		m.MinSize, m.MaxSize = types.Int64Value(k.Minsize), types.Int64Value(k.Maxsize)
	}
	m.KeyPair, m.CNIID = values.Stable(m.KeyPair, k.Keypair), values.Stable(m.CNIID, k.Cniconfigurationid)
	m.NetworkID = values.String(m.NetworkID, k.Networkid)
	m.IPAddress, m.Endpoint = types.StringValue(k.Ipaddress), types.StringValue(k.Endpoint)
	m.IPAddressID, m.NodeIDs = types.StringValue(k.Ipaddressid), values.StringSet(m.NodeIDs, kubernetes.NodeIDs(k.Nodes))
	if k.CSI != nil && !values.IsKnown(m.CSI) {
		m.CSI = types.BoolValue(*k.CSI)
	}
	m.readOfferings(k)
}

func (m *clusterModel) autoscaling() kubernetes.Autoscaling {
	if !m.Autoscaling.ValueBool() {
		return kubernetes.Autoscaling{}
	}
	return kubernetes.Autoscaling{Min: m.MinSize.ValueInt64(), Max: m.MaxSize.ValueInt64()}
}
