package infrastructure

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

type clusterResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*clusterResource)(nil)
	_ resource.ResourceWithModifyPlan = (*clusterResource)(nil)
)

// NewCluster returns the cloudstack_cluster resource.
func NewCluster() resource.Resource {
	return &clusterResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "cluster"}}}
}

type clusterModel struct {
	kit.TimeoutsModel
	ID                   types.String `tfsdk:"id"`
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

func (r *clusterResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	unreported := func(description string) schema.StringAttribute {
		return attrs.OptionalComputed(description + kit.Unreported)
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A cluster: hosts of one hypervisor that share primary storage. The server deletes only one without hosts and pools.\n\n" +
			"A VMware cluster needs its datacenter in the zone first, which the command addVmwareDc puts there. The server then adds the cluster's hosts" +
			" by itself. Import them as `cloudstack_host`, or remove them before you destroy the cluster.",
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"cluster_name":        attrs.Required("The name, unique in the pod. A VMware cluster cannot be renamed.", validate.NotEmpty),
			"cluster_type":        attrs.OneOf("`CloudManaged`, or `ExternalManaged` for VMware.", "CloudManaged", "ExternalManaged"),
			"hypervisor":          attrs.WithPlanModifiers(attrs.Required("The hypervisor, such as `KVM`, `XenServer` or `VMware`.", validate.NotEmpty), modify.IgnoreCase),
			"allocation_state":    state("A new cluster is enabled by default."),
			"pod_id":              keptParent("pod"),
			"zone_id":             keptParent("zone"),
			"url":                 unreported("Where an externally managed cluster is, such as `http://vcenter/datacenter/cluster`."),
			"username":            sdkv2.Optional("The user name for `url`." + onlyAtCreation),
			"password":            sdkv2.Secret("The password for `url`." + onlyAtCreation),
			"password_wo":         writeOnly("password"),
			"guest_vswitch_name":  unreported("The virtual switch for guest traffic, on VMware."),
			"guest_vswitch_type":  unreported("That switch's type: `vmwaresvs` or `vmwaredvs`."),
			"public_vswitch_name": unreported("The virtual switch for public traffic, on VMware."),
			"public_vswitch_type": unreported("That switch's type: `vmwaresvs` or `vmwaredvs`."),
			"ovm3_cluster":        unreported("Whether Oracle VM 3 uses its own clustering."),
			"ovm3_pool":           unreported("Whether Oracle VM 3 uses its own pooling."),
			"ovm3_vip":            unreported("The virtual address of an Oracle VM 3 pool."),
			"vsm_ip_address":      unreported("The address of a Nexus 1000v supervisor module."),
			"vsm_username":        sdkv2.Optional("The user name for that module." + onlyAtCreation),
			"vsm_password":        sdkv2.Secret("The password for that module." + onlyAtCreation),
			"vsm_password_wo":     writeOnly("vsm_password"),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *clusterModel) fromAPI(c *cloudstack.Cluster) {
	m.ID, m.Name, m.PodID, m.ZoneID = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Podid), types.StringValue(c.Zoneid)
	m.Type, m.Hypervisor = values.StringIgnoreCase(m.Type, c.Clustertype), values.StringIgnoreCase(m.Hypervisor, c.Hypervisortype)
	m.State, m.OVM3Address = values.StringIgnoreCase(m.State, c.Allocationstate), values.Stable(m.OVM3Address, c.Ovm3vip)
}

func (m *clusterModel) isVMware() bool {
	return strings.EqualFold(m.Hypervisor.ValueString(), "VMware")
}

func (m *clusterModel) unreported() map[string]types.String {
	return map[string]types.String{
		"url": m.URL, "guest_vswitch_name": m.GuestSwitchName, "guest_vswitch_type": m.GuestSwitchType, "public_vswitch_name": m.PublicSwitchName,
		"public_vswitch_type": m.PublicSwitchType, "ovm3_cluster": m.OVM3Cluster, "ovm3_pool": m.OVM3Pool, "ovm3_vip": m.OVM3Address, "vsm_ip_address": m.VSMAddress,
	}
}

func (r *clusterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[clusterModel](ctx, r.Provider, req, resp); p != nil && p.Prior.isVMware() {
		if hosts := r.Client.Infrastructure.DescribeHosts(ctx, p.Prior.ID.ValueString(), ""); len(hosts) > 0 {
			p.Warn("Cluster "+p.Prior.Name.String()+" has hosts",
				"It has "+core.Enumerate(hosts)+". The apply fails unless they are gone by then: import them, or remove them first.")
		}
	}
	p := kit.NewPlanner[clusterModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	keepParent(p, "pod_id", prior.PodID, &plan.PodID)
	keepParent(p, "zone_id", prior.ZoneID, &plan.ZoneID)
	for argument, planned := range plan.unreported() {
		p.RequiresReplaceUnreported(ctx, prior.unreported()[argument], planned, argument)
	}
	if p.Replacing() {
		p.Warn("Cluster "+prior.Name.String()+" will be replaced", "So will the hosts and pools that refer to its ID. The server deletes only an empty cluster.")
	} else if prior.isVMware() && values.IsKnown(plan.Name) && !prior.Name.Equal(plan.Name) {
		p.AddError(errs.OnAttribute("cluster_name", fmt.Errorf("the server cannot rename a VMware cluster; it calls this one %s", prior.Name)))
	}
	p.Renames(prior.ID.ValueString(), prior.Name, plan.Name)
	warnIfUnsent(&resp.Diagnostics, "username", prior.Username, plan.Username)
	warnIfUnsent(&resp.Diagnostics, "password", prior.Password, plan.Password)
	warnIfUnsent(&resp.Diagnostics, "vsm_username", prior.VSMUsername, plan.VSMUsername)
	warnIfUnsent(&resp.Diagnostics, "vsm_password", prior.VSMPassword, plan.VSMPassword)
	p.Save(ctx)
}

func (r *clusterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *clusterModel) error {
		p := m.params()
		values.SetString(values.Coalesce(kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "password_wo"), m.Password), p.SetPassword)
		values.SetString(values.Coalesce(kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "vsm_password_wo"), m.VSMPassword), p.SetVsmpassword)
		creation, err := r.Client.Infrastructure.AddHostCluster(ctx, p)
		_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
		if api.IsRefusal(err, "VMware DC") {
			return errs.OnAttribute("zone_id", fmt.Errorf("%w. Give the zone its datacenter with addVmwareDc first", err))
		}
		if api.IsServerFailure(err) {
			if taken, _ := r.Client.Infrastructure.PodHasCluster(ctx, m.PodID.ValueString(), m.Name.ValueString()); taken {
				return errs.OnAttribute("cluster_name", fmt.Errorf("%w. The pod has a cluster of that name. If that is the one you mean, import it", err))
			}
		}
		return err
	}, r.read)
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

func (r *clusterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *clusterResource) read(ctx context.Context, m *clusterModel) error {
	held, err := r.Client.Infrastructure.HostCluster(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *clusterResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *clusterResource) update(ctx context.Context, m, plan *clusterModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateClusterParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetClustername)
	edits.String(m.Type, plan.Type, func(string) { p.SetClustertype(plan.clusterType()) })
	edits.String(m.Hypervisor, plan.Hypervisor, p.SetHypervisor)
	if editState(&edits, m.State, plan.State, p.SetAllocationstate); !edits.Any {
		return nil
	}
	return r.Client.Infrastructure.UpdateHostCluster(ctx, p)
}

func (r *clusterResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *clusterModel) error {
		return r.Client.Infrastructure.DeleteHostCluster(ctx, m.ID.ValueString())
	})
}
