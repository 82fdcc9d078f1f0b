package infrastructure

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type clusterModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	switchesModel
	accessModel
	Arch                 types.String `tfsdk:"arch"`
	ExtensionID          types.String `tfsdk:"extension_id"`
	Name                 types.String `tfsdk:"cluster_name"`
	Type                 types.String `tfsdk:"cluster_type"`
	Hypervisor           types.String `tfsdk:"hypervisor"`
	State                types.String `tfsdk:"allocation_state"`
	PodID                types.String `tfsdk:"pod_id"`
	ZoneID               types.String `tfsdk:"zone_id"`
	URL                  types.String `tfsdk:"url"`
	Username             types.String `tfsdk:"username"`
	Password             types.String `tfsdk:"password"`
	PasswordWriteOnly    types.String `tfsdk:"password_wo"`
	GuestSwitchName      types.String `tfsdk:"guest_vswitch_name"`
	GuestSwitchType      types.String `tfsdk:"guest_vswitch_type"`
	PublicSwitchName     types.String `tfsdk:"public_vswitch_name"`
	PublicSwitchType     types.String `tfsdk:"public_vswitch_type"`
	OVM3Cluster          types.String `tfsdk:"ovm3_cluster"`
	OVM3Pool             types.String `tfsdk:"ovm3_pool"`
	OVM3Address          types.String `tfsdk:"ovm3_vip"`
	VSMAddress           types.String `tfsdk:"vsm_ip_address"`
	VSMUsername          types.String `tfsdk:"vsm_username"`
	VSMPassword          types.String `tfsdk:"vsm_password"`
	VSMPasswordWriteOnly types.String `tfsdk:"vsm_password_wo"`
}

var cluster = &lifecycle.Definition[clusterModel, cloudstack.Cluster]{
	Name:   "cluster",
	Schema: clusterSchema,
	Arguments: args.Join(
		args.All(inPlace, "cluster_name", "cluster_type", "hypervisor"),
		args.All(args.Facts{Edit: args.FixedParent}, "pod_id", "zone_id"),
		args.All(args.Facts{Edit: args.Replaces, Unreported: true, Default: none}, "url", "guest_vswitch_name", "guest_vswitch_type",
			"public_vswitch_name", "public_vswitch_type", "ovm3_cluster", "ovm3_pool", "ovm3_vip", "vsm_ip_address"),
		switchArguments,
		args.Table{"allocation_state": inPlaceOr(infrastructure.Enabled), accessArgument: accessFacts},
		args.Table{"arch": {Edit: args.InPlace, Default: types.StringValue("x86_64"), Since: "4.20"}},
		args.Table{"extension_id": {Edit: args.InPlace, Default: none, Since: "4.21"}},
		args.Table{"username": login, "password": password, "vsm_username": login, "vsm_password": password},
	),
	Commands: kit.Commands{
		Create: []string{"addCluster", "listClusters"}, Delete: []string{"deleteCluster"},
		Edit: map[string][]string{
			"updateCluster":          {"cluster_name", "cluster_type", "hypervisor", "allocation_state", "arch"},
			"configureStorageAccess": {accessArgument},
		},
	},
	Timeouts:     traits.Timeouts{Create: slowStep},
	ReferredToAs: infrastructure.HostClusterKind,
	NameArgument: "cluster_name",
	Plan:         planCluster,
	PlanDestroy:  warnOfHosts,
	Create:       createCluster,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *clusterModel, _ *cloudstack.Cluster) error {
		return m.flipSwitches(ctx, o, placeOf(infrastructure.ClusterLevel, m.ID), &plan.switchesModel)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *clusterModel) (*cloudstack.Cluster, error) {
		return o.Client.Infrastructure.HostCluster(ctx, m.ID.ValueString())
	},
	FromAPI: (*clusterModel).fromAPI,
	Update:  updateCluster,
	Delete: func(ctx context.Context, o *kit.Operation, m *clusterModel) error {
		return o.Client.Infrastructure.DeleteHostCluster(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Cluster, error) {
		return o.Client.Infrastructure.SearchHostClusters(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func clusterSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A cluster: hosts of one hypervisor that share primary storage. The server deletes only one without hosts and pools.\n\n" +
			"A VMware cluster needs its datacenter in the zone first, which the command addVmwareDc puts there. The server then adds the cluster's hosts" +
			" by itself. Import them as `cloudstack_host`, or remove them before you destroy the cluster.",
		Attributes: map[string]schema.Attribute{
			"cluster_name":     attrs.Required("Name of the cluster, unique in the pod. A VMware cluster cannot be renamed.", validate.NotEmpty),
			"cluster_type":     attrs.OneOf("`CloudManaged`, or `ExternalManaged` for VMware.", "CloudManaged", "ExternalManaged"),
			"hypervisor":       hypervisorName(),
			"allocation_state": state(""),
			"arch": attrs.OptionalWord("The architecture of the hosts: `x86_64`, `aarch64` or `i686`. The server refuses one that a host does not have.",
				"x86_64", "aarch64", "i686"),
			"extension_id": attrs.OptionalComputed("The ID of the `cloudstack_extension` that drives the cluster, whose `hypervisor` must be `External`."+
				" To give the extension details for this cluster, omit this and use `cloudstack_extension_registration`.", validate.ID),
			"ha_enabled":          switchAttribute("high availability", "host_ha"),
			"out_of_band_enabled": switchAttribute("out-of-band management", "host_out_of_band"),
			accessArgument:        hostAccessGroups(inheritedAccess),
			"pod_id":              attrs.RequiredID("The ID of the pod."),
			"zone_id":             attrs.RequiredID("The ID of the zone."),
			"url":                 attrs.OptionalComputed("Where an externally managed cluster is, such as `http://vcenter/datacenter/cluster`."),
			"username":            sdkv2.Optional("The user name for `url`."),
			"password":            sdkv2.Secret("The password for `url`."),
			"guest_vswitch_name":  attrs.OptionalComputed("The virtual switch for guest traffic, on VMware."),
			"guest_vswitch_type":  attrs.OptionalComputed("The type of that virtual switch: `vmwaresvs` or `vmwaredvs`."),
			"public_vswitch_name": attrs.OptionalComputed("The virtual switch for public traffic, on VMware."),
			"public_vswitch_type": attrs.OptionalComputed("The type of that virtual switch: `vmwaresvs` or `vmwaredvs`."),
			"ovm3_cluster":        attrs.OptionalComputed("Whether Oracle VM 3 uses its own clustering."),
			"ovm3_pool":           attrs.OptionalComputed("Whether Oracle VM 3 uses its own pooling."),
			"ovm3_vip":            attrs.OptionalComputed("The virtual address of an Oracle VM 3 pool."),
			"vsm_ip_address":      attrs.OptionalComputed("The address of a Nexus 1000v supervisor module."),
			"vsm_username":        sdkv2.Optional("The user name for the Nexus 1000v supervisor module."),
			"vsm_password":        sdkv2.Secret("The password for the Nexus 1000v supervisor module."),
		},
	}
}

func (m *clusterModel) fromAPI(c *cloudstack.Cluster) {
	m.ID, m.Name, m.PodID, m.ZoneID = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Podid), types.StringValue(c.Zoneid)
	m.Type, m.Hypervisor = values.StringIgnoreCase(m.Type, c.Clustertype), values.StringIgnoreCase(m.Hypervisor, c.Hypervisortype)
	m.State, m.OVM3Address = values.StringIgnoreCase(m.State, c.Allocationstate), values.Stable(m.OVM3Address, c.Ovm3vip)
	m.Arch, m.ExtensionID = values.StringIgnoreCase(m.Arch, c.Arch), values.String(m.ExtensionID, c.Extensionid)
	m.readSwitches(c.Resourcedetails)
	m.readGroups(c.Storageaccessgroups)
}

func (m *clusterModel) isVMware() bool {
	return strings.EqualFold(m.Hypervisor.ValueString(), "VMware")
}

func warnOfHosts(ctx context.Context, p *planning.Planner[clusterModel]) {
	if !p.Prior.isVMware() {
		return
	}
	if hosts := p.Client.Infrastructure.DescribeHosts(ctx, p.Prior.ID.ValueString(), ""); len(hosts) > 0 {
		p.Warn("Cluster "+p.Prior.Name.String()+" has hosts",
			"It has "+core.Enumerate(hosts)+". The apply fails unless they are gone by then: import them, or remove them first.")
	}
}

func planCluster(ctx context.Context, p *planning.Planner[clusterModel]) {
	prior, plan := &p.Prior, &p.Plan
	planClusterExtension(ctx, p)
	if p.Replacing() {
		p.Warn("Cluster "+prior.Name.String()+" will be replaced",
			"The hosts and pools that refer to its ID will be replaced too. The server deletes only an empty cluster.")
	} else if prior.isVMware() && values.IsKnown(plan.Name) && !prior.Name.Equal(plan.Name) {
		p.AddError(errs.OnAttribute("cluster_name", fmt.Errorf("the server cannot rename a VMware cluster; it calls this one %s", prior.Name)))
	}
}

func createCluster(ctx context.Context, o *kit.Operation, m *clusterModel) (*api.Creation[cloudstack.Cluster], error) {
	p := m.params()
	values.SetString(o.Secret("password", m.Password), p.SetPassword)
	values.SetString(o.Secret("vsm_password", m.VSMPassword), p.SetVsmpassword)
	creation, err := o.Client.Infrastructure.AddHostCluster(ctx, p)
	if api.IsRefusal(err, "VMware DC") {
		return nil, errs.OnAttribute("zone_id", fmt.Errorf("%w. Give the zone its datacenter with addVmwareDc first", err))
	}
	if api.IsServerFailure(err) {
		if taken, _ := o.Client.Infrastructure.PodHasCluster(ctx, m.PodID.ValueString(), m.Name.ValueString()); taken {
			return nil, errs.OnAttribute("cluster_name", fmt.Errorf("%w. The pod has a cluster of that name. If that is the one you mean, import it", err))
		}
	}
	return creation, err
}

// clusterType is in the letter case that the server demands.
func (m *clusterModel) clusterType() string {
	if strings.EqualFold(m.Type.ValueString(), "ExternalManaged") {
		return "ExternalManaged"
	}
	return "CloudManaged"
}

func (m *clusterModel) params() *cloudstack.AddClusterParams {
	p := &cloudstack.AddClusterParams{}
	p.SetClustername(m.Name.ValueString())
	p.SetClustertype(m.clusterType())
	p.SetHypervisor(m.Hypervisor.ValueString())
	p.SetPodid(m.PodID.ValueString())
	p.SetZoneid(m.ZoneID.ValueString())
	setState(m.State, p.SetAllocationstate)
	values.SetNonEmpty(strings.ToLower(m.Arch.ValueString()), p.SetArch)
	values.SetString(m.ExtensionID, p.SetExtensionid)
	m.setGroups(p.SetStorageaccessgroups)
	values.SetString(m.URL, p.SetUrl)
	values.SetString(m.Username, p.SetUsername)
	values.SetString(m.GuestSwitchName, p.SetGuestvswitchname)
	values.SetString(m.GuestSwitchType, p.SetGuestvswitchtype)
	values.SetString(m.PublicSwitchName, p.SetPublicvswitchname)
	values.SetString(m.PublicSwitchType, p.SetPublicvswitchtype)
	values.SetString(m.OVM3Cluster, p.SetOvm3cluster)
	values.SetString(m.OVM3Pool, p.SetOvm3pool)
	values.SetString(m.OVM3Address, p.SetOvm3vip)
	values.SetString(m.VSMAddress, p.SetVsmipaddress)
	values.SetString(m.VSMUsername, p.SetVsmusername)
	return p
}

func updateCluster(ctx context.Context, o *kit.Operation, m, plan *clusterModel) error {
	at := placeOf(infrastructure.ClusterLevel, m.ID)
	if err := m.flipSwitches(ctx, o, at, &plan.switchesModel); err != nil {
		return err
	}
	if err := m.updateGroups(ctx, o, at, &plan.accessModel); err != nil {
		return err
	}
	// The server registers an extension only once the hypervisor is External.
	if err := editCluster(ctx, o, m, plan); err != nil {
		return err
	}
	return errs.OnAttribute("extension_id", swapExtension(ctx, o, m, plan))
}

func editCluster(ctx context.Context, o *kit.Operation, m, plan *clusterModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateClusterParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetClustername)
	edits.String(m.Type, plan.Type, func(string) { p.SetClustertype(plan.clusterType()) })
	edits.String(m.Hypervisor, plan.Hypervisor, p.SetHypervisor)
	if editState(&edits, m.State, plan.State, p.SetAllocationstate); !edits.Any && !changesState(m.Arch, plan.Arch) {
		return nil
	}
	values.SetNonEmpty(strings.ToLower(plan.Arch.ValueString()), p.SetArch)
	return o.Client.Infrastructure.UpdateHostCluster(ctx, p)
}
