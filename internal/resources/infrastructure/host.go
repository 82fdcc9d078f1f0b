package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type hostModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	accessModel
	Name              types.String `tfsdk:"name"`
	Hypervisor        types.String `tfsdk:"hypervisor"`
	URL               types.String `tfsdk:"url"`
	ZoneID            types.String `tfsdk:"zone_id"`
	PodID             types.String `tfsdk:"pod_id"`
	ClusterID         types.String `tfsdk:"cluster_id"`
	ClusterName       types.String `tfsdk:"cluster_name"`
	Tags              types.List   `tfsdk:"host_tags"`
	Username          types.String `tfsdk:"username"`
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
	IsRule            types.Bool   `tfsdk:"is_tag_a_rule"`
	Maintenance       types.Bool   `tfsdk:"maintenance"`
	Allocation        types.String `tfsdk:"allocation_state"`
	State             types.String `tfsdk:"state"`
	ResourceState     types.String `tfsdk:"resource_state"`
	Protected         types.Bool   `tfsdk:"prevent_destroy"`
	Force             types.Bool   `tfsdk:"force_destroy"`
	CreateSeconds     types.Int64  `tfsdk:"create_timeout"`
	DestroySeconds    types.Int64  `tfsdk:"destroy_timeout"`
}

const hostPatienceSeconds = 300

func patience(seconds types.Int64) time.Duration {
	return time.Duration(values.Coalesce(seconds, types.Int64Value(hostPatienceSeconds)).ValueInt64()) * time.Second
}

var host = &lifecycle.Definition[hostModel, cloudstack.Host]{
	Name:   "host",
	Schema: hostSchema,
	Arguments: args.Join(
		args.All(replaces, "hypervisor", "zone_id", "pod_id"),
		args.All(args.Facts{Edit: args.Local}, "prevent_destroy", "force_destroy", "create_timeout", "destroy_timeout"),
		args.Table{
			"url":                 {Edit: args.Replaces, Unreported: true, Omitted: args.Planned},
			"cluster_id":          chosenOnce,
			"cluster_name":        {Edit: args.Decided, Omitted: args.ServerChooses},
			"host_tags":           {Edit: args.InPlace, Default: types.ListValueMust(types.StringType, nil)},
			"username":            login,
			"password":            {Edit: args.Decided, Unreported: true},
			"password_wo":         {Edit: args.Decided},
			"password_wo_version": {Edit: args.Decided, Unreported: true},
			"is_tag_a_rule":       {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.19"},
			"maintenance":         offByDefault,
			accessArgument:        accessFacts,
			"allocation_state":    inPlaceOr(infrastructure.Enabled),
		},
	),
	Commands: kit.Commands{
		Create: []string{"addHost", "listHosts"}, Delete: []string{"deleteHost", "listStoragePools"},
		Edit: map[string][]string{
			"updateHost":             {"host_tags", "is_tag_a_rule", "allocation_state"},
			"configureStorageAccess": {accessArgument},
		},
		With: map[string][]string{"prepareHostForMaintenance": {"maintenance"}},
	},
	Timeouts:    traits.Timeouts{Create: slowStep, Update: slowStep},
	Plan:        planHost,
	PlanDestroy: planHostRemoval,
	Finish:      finishHost,
	Create:      createHost,
	Find: func(ctx context.Context, o *kit.Operation, m *hostModel) (*cloudstack.Host, error) {
		return o.Client.Infrastructure.Host(ctx, m.ID.ValueString())
	},
	FromAPI: (*hostModel).fromAPI,
	Update:  updateHost,
	Delete:  deleteHost,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Host, error) {
		return o.Client.Infrastructure.SearchHosts(ctx, s)
	},
	Narrows:     listing.WithinZone,
	Ungenerated: []string{"cluster_name"},
}

func hostSchema() schema.Schema {
	seconds := func(description string) schema.Int64Attribute {
		return schema.Int64Attribute{
			MarkdownDescription: fmt.Sprintf("%s Defaults to %d.", description, hostPatienceSeconds), Optional: true, Computed: true,
			Validators: []validator.Int64{int64validator.AtLeast(0)}, PlanModifiers: []planmodifier.Int64{modify.DefaultInt64(hostPatienceSeconds)},
		}
	}
	return schema.Schema{
		MarkdownDescription: "A hypervisor host. Destroying it first takes it into maintenance, which moves its instances to other hosts of the cluster," +
			" and takes up to a minute even if it is empty. The destroy is refused while" +
			" the host's local storage holds volumes, since the server would erase them.\n\n" +
			"On XenServer and XCP-ng the server adds the host's whole pool. Create one member, and import the others.",
		Attributes: map[string]schema.Attribute{
			"name":       attrs.Computed("The name that the host reports."),
			"hypervisor": hypervisorName(),
			"url":        attrs.OptionalComputed("Where the server reaches the host, such as `http://10.0.0.11`. A new host needs it."),
			"zone_id":    attrs.RequiredID("The ID of the zone."),
			"pod_id":     attrs.RequiredID("The ID of the pod."),
			"cluster_id": attrs.OptionalComputed("The ID of the cluster.", validate.ID),
			"cluster_name": attrs.OptionalComputed("The name of the cluster, in place of its ID. If the pod has none of that name, the server makes one," +
				" which a destroy leaves behind. Another cluster forces a replacement; a renamed one does not."),
			"host_tags": attrs.OptionalComputedList("The tags that offerings select hosts by, without those that a KVM agent sets."+
				" If this argument was never set, the host's tags are left alone. `[]` clears them.", validate.NotEmpty, validate.NoComma),
			"username": sdkv2.Optional("The user that the server logs in as."),
			"is_tag_a_rule": attrs.OptionalComputedBool("Whether the one entry of `host_tags` is a JavaScript rule about an offering's `tags`." +
				" Newer servers take rules only with the setting `js.interpretation.enabled`."),
			accessArgument: hostAccessGroups(inheritedAccess),
			"password":     sdkv2.Secret("The password of `username`." + passwordNote),
			"password_wo":  hostPasswordWriteOnly(),
			"password_wo_version": attrs.OptionalInt64("Change this number to send `password_wo` again. This has the same effect as editing `password`.",
				int64validator.AlsoRequires(path.MatchRoot("password_wo"))),
			"allocation_state": state("A host in maintenance gets this state when it leaves maintenance."),
			"maintenance": attrs.OptionalComputedBool("Whether the host is in maintenance. Entering it moves the host's instances to other hosts of the cluster," +
				" and the apply waits for that. A disabled host is enabled for a moment on the way in and out, as the server demands."),
			"state":           attrs.Computed("The state of the connection, such as `Up` or `Disconnected`."),
			"resource_state":  attrs.Computed("The administrative state, such as `Enabled` or `Maintenance`."),
			"prevent_destroy": attrs.BoolWithDefault("Whether a plan that destroys or replaces the host fails. Defaults to false.", false),
			"force_destroy": attrs.BoolWithDefault("Whether a host whose instances cannot move is removed anyway, which stops them."+
				" Defaults to false. Apply it before the destroy.", false),
			"create_timeout":  seconds("For how many seconds the provider keeps trying when CloudStack fails to add the host."),
			"destroy_timeout": seconds("For how many seconds a destroy waits for maintenance."),
		},
	}
}

func (m *hostModel) fromAPI(h *cloudstack.Host) {
	m.ID, m.Name, m.Hypervisor = types.StringValue(h.Id), types.StringValue(h.Name), values.StringIgnoreCase(m.Hypervisor, h.Hypervisor)
	m.ZoneID, m.PodID, m.ClusterID = types.StringValue(h.Zoneid), types.StringValue(h.Podid), types.StringValue(h.Clusterid)
	tags := h.Hosttags
	if h.Implicithosttags != "" {
		tags = h.Explicithosttags
	}
	m.ClusterName, m.Tags = values.Stable(m.ClusterName, h.Clustername), values.StringList(m.Tags, values.SplitList(tags))
	m.State, m.ResourceState = types.StringValue(h.State), types.StringValue(h.Resourcestate)
	if h.Resourcestate == infrastructure.Enabled || h.Resourcestate == infrastructure.Disabled {
		m.Allocation = values.StringIgnoreCase(m.Allocation, h.Resourcestate)
	}
	m.Maintenance, m.IsRule = types.BoolValue(infrastructure.InMaintenance(h)), types.BoolValue(h.Istagarule)
	m.readGroups(h.Storageaccessgroups)
	m.Protected, m.Force = types.BoolValue(m.Protected.ValueBool()), types.BoolValue(m.Force.ValueBool())
	m.CreateSeconds = values.Coalesce(m.CreateSeconds, types.Int64Value(hostPatienceSeconds))
	m.DestroySeconds = values.Coalesce(m.DestroySeconds, types.Int64Value(hostPatienceSeconds))
}

func planHost(ctx context.Context, p *planning.Planner[hostModel]) {
	prior, plan := &p.Prior, &p.Plan
	p.AddError(plan.checkRule(p.Config.Tags))
	if requireAtCreation(p, "url", p.Config.URL); p.Creating {
		// No validator, since OpenTofu generates both for an import.
		if values.IsSet(p.Config.ClusterName) && !values.IsEmpty(p.Config.ClusterID) {
			p.AddError(errs.OnAttribute("cluster_name", errors.New("a new host takes `cluster_id` or `cluster_name`, and not both")))
		}
		warnOfNewCluster(ctx, p)
		return
	}
	if !p.Replacing() {
		p.ReplaceIfMoved(ctx, planning.Reference{
			Argument: "cluster_name", Prior: prior.ClusterName, Planned: &plan.ClusterName,
			Current: planning.Current[cloudstack.Host](p).Named(func(h *cloudstack.Host) api.Named { return api.Named{ID: h.Clusterid, Name: h.Clustername} }),
			Resolve: func(ctx context.Context, name string) (string, error) {
				return p.Client.Infrastructure.HostClusterID(ctx, prior.PodID.ValueString(), name)
			},
		})
	}
	if p.Replacing() {
		planHostRemoval(ctx, p)
		return
	}
	planHostState(ctx, p)
	planHostPassword(ctx, p)
}

func (m *hostModel) checkRule(configured types.List) error {
	if m.IsRule.ValueBool() && !configured.IsUnknown() && len(m.Tags.Elements()) != 1 {
		return errs.OnAttribute("host_tags", errors.New("with `is_tag_a_rule`, it must have exactly one entry, which is the rule"))
	}
	return nil
}

func warnOfNewCluster(ctx context.Context, p *planning.Planner[hostModel]) {
	if name, podID := p.Config.ClusterName, p.Config.PodID; values.IsSet(name) && values.IsSet(podID) {
		if has, err := p.Client.Infrastructure.PodHasCluster(ctx, podID.ValueString(), name.ValueString()); err == nil && !has {
			p.Warn("The pod has no cluster named "+name.String(), "Unless this plan makes it first, the server does, and a destroy leaves it behind.")
		}
	}
}

func (m *hostModel) checkProtection() error {
	if m.Protected.ValueBool() {
		return errs.OnAttribute("prevent_destroy",
			fmt.Errorf("host %s is protected: apply `prevent_destroy = false` first, without the change that destroys it", m.Name))
	}
	return nil
}

func planHostRemoval(ctx context.Context, p *planning.Planner[hostModel]) {
	if p.AddError(p.Prior.checkProtection()) {
		return
	}
	host, err := p.Client.Infrastructure.Host(ctx, p.Prior.ID.ValueString())
	if err != nil {
		return
	}
	// These are warnings, since this very plan may destroy what they name. The deletion checks again.
	if volumes, _ := p.Client.Infrastructure.LocalVolumes(ctx, host); len(volumes) > 0 {
		p.Warn("Host "+p.Prior.Name.String()+" has volumes on its local storage",
			"It holds "+core.Enumerate(volumes)+". The apply fails unless they are gone by then, and leaves the host as it is.")
	}
	warnOfInstances(ctx, p, host, "be removed", " `force_destroy` stops them instead.")
}

func warnOfPoolMembers(ctx context.Context, o *kit.Operation, m *hostModel) {
	if others := o.Client.Infrastructure.DescribeHosts(ctx, m.ClusterID.ValueString(), m.ID.ValueString()); len(others) > 0 {
		o.Diagnostics.AddWarning("Host "+m.Name.String()+" is in a pool, which the server adds whole",
			"The cluster also has "+core.Enumerate(others)+". Import those that are in no state, or they keep the cluster from being deleted.")
	}
}

func createHost(ctx context.Context, o *kit.Operation, m *hostModel) (*api.Creation[cloudstack.Host], error) {
	p := &cloudstack.AddHostParams{}
	p.SetHypervisor(m.Hypervisor.ValueString())
	p.SetUrl(m.URL.ValueString())
	p.SetZoneid(m.ZoneID.ValueString())
	p.SetPodid(m.PodID.ValueString())
	values.SetString(m.ClusterID, p.SetClusterid)
	values.SetString(m.ClusterName, p.SetClustername)
	values.SetString(m.Username, p.SetUsername)
	values.SetString(o.Secret("password", m.Password), p.SetPassword)
	if values.IsSet(m.Tags) {
		p.SetHosttags(values.ToSlice(m.Tags))
	}
	m.setGroups(p.SetStorageaccessgroups)
	return o.Client.Infrastructure.AddHost(ctx, p, patience(m.CreateSeconds))
}

// finishHost sets what addHost lacks, or takes and ignores.
func finishHost(ctx context.Context, o *kit.Operation, m, plan *hostModel, made *cloudstack.Host) error {
	if strings.EqualFold(made.Hypervisor, "XenServer") {
		warnOfPoolMembers(ctx, o, m)
	}
	if plan.IsRule.ValueBool() {
		if err := o.Client.Infrastructure.SetHostTags(ctx, made.Id, values.ToSlice(plan.Tags), true); err != nil {
			return errs.OnAttribute("is_tag_a_rule", err)
		}
		made.Istagarule = true
	}
	switch {
	case plan.Maintenance.ValueBool():
		if err := o.Client.Infrastructure.MaintainHost(ctx, made); err != nil {
			return errs.OnAttribute("maintenance", err)
		}
		made.Resourcestate = infrastructure.Maintenance
	case !plan.wantsEnabled():
		if err := o.Client.Infrastructure.SetHostEnabled(ctx, made.Id, false); err != nil {
			return errs.OnAttribute("allocation_state", err)
		}
		made.Resourcestate = infrastructure.Disabled
	}
	return nil
}

// updateHost sends the password first, since the server may log in to take a host out of maintenance.
func updateHost(ctx context.Context, o *kit.Operation, m, plan *hostModel) error {
	if err := updateHostPassword(ctx, o, m, plan); err != nil {
		return err
	}
	if tags := values.ToSlice(plan.Tags); !values.SameElements(values.ToSlice(m.Tags), tags) || m.IsRule.ValueBool() != plan.IsRule.ValueBool() {
		if err := o.Client.Infrastructure.SetHostTags(ctx, m.ID.ValueString(), tags, plan.IsRule.ValueBool()); err != nil {
			return errs.OnAttribute("host_tags", err)
		}
	}
	if err := m.updateGroups(ctx, o, placeOf(infrastructure.HostLevel, m.ID), &plan.accessModel); err != nil {
		return err
	}
	return updateHostState(ctx, o, m, plan)
}

// deleteHost checks the protection again for -replace, which no plan sees.
func deleteHost(ctx context.Context, o *kit.Operation, m *hostModel) error {
	if err := m.checkProtection(); err != nil {
		return err
	}
	if state := m.ResourceState.ValueString(); state == infrastructure.Enabled || state == infrastructure.Disabled {
		o.Owe(ctx, "resource_state", state)
	}
	return o.Client.Infrastructure.DeleteHost(ctx, m.ID.ValueString(), patience(m.DestroySeconds), m.Force.ValueBool())
}
