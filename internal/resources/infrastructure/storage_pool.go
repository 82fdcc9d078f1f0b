package infrastructure

import (
	"context"
	"fmt"
	"strings"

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
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type poolResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*poolResource)(nil)
	_ resource.ResourceWithModifyPlan = (*poolResource)(nil)
)

// NewStoragePool returns the cloudstack_storage_pool resource.
func NewStoragePool() resource.Resource {
	return &poolResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "storage_pool"}}}
}

type poolModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	URL         types.String `tfsdk:"url"`
	Credentials types.String `tfsdk:"credentials_wo"`
	ZoneID      types.String `tfsdk:"zone_id"`
	PodID       types.String `tfsdk:"pod_id"`
	ClusterID   types.String `tfsdk:"cluster_id"`
	Scope       types.String `tfsdk:"scope"`
	Hypervisor  types.String `tfsdk:"hypervisor"`
	Provider    types.String `tfsdk:"storage_provider"`
	State       types.String `tfsdk:"state"`
	Tags        types.String `tfsdk:"tags"`
}

var poolStates = []string{infrastructure.PoolUp, infrastructure.Disabled, infrastructure.Maintenance}

func (r *poolResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const inCluster = " A pool of a cluster needs it, and changing it then forces a replacement."
	resp.Schema = schema.Schema{
		MarkdownDescription: "Primary storage, for a cluster or a whole zone. It needs a host there first, so give it `depends_on`." +
			" Destroying it takes it through maintenance, and is refused beforehand if it holds volumes, even deleted ones that can still be recovered." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"id":               attrs.ID(),
			"name":             attrs.Required("The name.", validate.NotEmpty),
			"url":              attrs.OptionalComputed("Where the storage is, such as `nfs://10.0.0.5/export/primary`. A new pool needs it." + urlNote + kit.Unreported),
			"credentials_wo":   credentials(),
			"zone_id":          attrs.ParentID("The ID of the zone."),
			"pod_id":           attrs.OptionalComputed("The ID of the pod."+inCluster, validate.ID),
			"cluster_id":       attrs.OptionalComputed("The ID of the cluster."+inCluster, validate.ID),
			"scope":            attrs.RequiresReplace(attrs.OptionalWord("`CLUSTER`, the default, `ZONE` or `HOST`.", "CLUSTER", "ZONE", "HOST")),
			"hypervisor":       attrs.WithPlanModifiers(attrs.OptionalComputed("The hypervisor, which a pool of a zone needs."+kit.Fixed), modify.IgnoreCase),
			"storage_provider": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The driver. Defaults to `DefaultPrimary`."), modify.IgnoreCase)),
			"state":            attrs.OptionalWord("`Up`; `Disabled`, which takes no new volumes; or `Maintenance`, which stops the instances that use the pool.", poolStates...),
			"tags": attrs.WithPlanModifiers(clearable("The tags that offerings select pools by, joined by commas."),
				modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList)),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

// fromAPI keeps what the server drops: the hypervisor of a cluster's pool, and the pod and the cluster of a zone's.
func (m *poolModel) fromAPI(p *cloudstack.StoragePool) {
	m.ID, m.Name, m.ZoneID = types.StringValue(p.Id), types.StringValue(p.Name), types.StringValue(p.Zoneid)
	m.PodID, m.ClusterID, m.Hypervisor = values.Stable(m.PodID, p.Podid), values.Stable(m.ClusterID, p.Clusterid), values.Stable(m.Hypervisor, p.Hypervisor)
	m.Scope, m.Provider = values.Stable(m.Scope, p.Scope), values.Stable(m.Provider, p.Provider)
	m.State, m.Tags = values.StringIgnoreCase(m.State, p.State), values.CommaList(m.Tags, p.Tags)
}

func (m *poolModel) isZoneWide() bool { return strings.EqualFold(m.Scope.ValueString(), "ZONE") }

func (r *poolResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[poolModel](ctx, r.Provider, req, resp); p != nil {
		r.warnOfVolumes(ctx, p, "be removed", "The apply fails unless they are gone by then, and leaves the pool as it is.")
	}
	p := kit.NewPlanner[poolModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	if p.Creating {
		checkNewPool(p)
		p.AddError(checkNoPassword(p.Config.URL))
		return
	}
	prior, plan := &p.Prior, &p.Plan
	if !dropsPassword(prior.URL, plan.URL) {
		p.RequiresReplaceUnreported(ctx, prior.URL, plan.URL, "url")
	}
	p.RequiresReplaceIf(!prior.isZoneWide() && values.HasChange(prior.PodID, plan.PodID), "pod_id")
	p.RequiresReplaceIf(!prior.isZoneWide() && values.HasChange(prior.ClusterID, plan.ClusterID), "cluster_id")
	if p.Replacing() {
		r.warnOfVolumes(ctx, p, "be replaced", "The apply fails unless they are gone by then, and leaves the pool as it is.")
		return
	}
	if changesState(prior.State, plan.State) && plan.state() == infrastructure.Maintenance {
		r.warnOfVolumes(ctx, p, "enter maintenance", "Their instances stop.")
	}
	kit.KeepFixed(&resp.Diagnostics, "hypervisor", prior.Hypervisor, &plan.Hypervisor)
	p.Save(ctx)
}

func checkNewPool(p *kit.Planner[poolModel]) {
	switch requireAtCreation(p, "url", p.Config.URL); {
	case p.Config.isZoneWide():
		requireAtCreation(p, "hypervisor", p.Config.Hypervisor)
	case !p.Config.Scope.IsUnknown():
		requireAtCreation(p, "pod_id", p.Config.PodID)
		requireAtCreation(p, "cluster_id", p.Config.ClusterID)
	}
}

func (r *poolResource) warnOfVolumes(ctx context.Context, p *kit.Planner[poolModel], fate, consequence string) {
	if users, _ := r.Client.Infrastructure.PoolUsers(ctx, p.Prior.ID.ValueString()); len(users) > 0 {
		p.Warn("Pool "+p.Prior.Name.String()+" is in use, and will "+fate, "It holds "+core.Enumerate(users)+". "+consequence)
	}
}

// state is in the server's letter case.
func (m *poolModel) state() string {
	return values.KeepCase(poolStates, []string{m.State.ValueString()})[0]
}

func (r *poolResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *poolModel) error {
		return r.create(ctx, m, withCredentials(m.URL, kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "credentials_wo")))
	}, r.read)
}

func (r *poolResource) create(ctx context.Context, m *poolModel, url string) error {
	p := &cloudstack.CreateStoragePoolParams{}
	p.SetName(m.Name.ValueString())
	p.SetUrl(url)
	p.SetZoneid(m.ZoneID.ValueString())
	values.SetString(m.PodID, p.SetPodid)
	values.SetString(m.ClusterID, p.SetClusterid)
	values.SetString(m.Scope, p.SetScope)
	values.SetString(m.Hypervisor, p.SetHypervisor)
	values.SetString(m.Provider, p.SetProvider)
	values.SetNonEmpty(strings.Join(values.SplitList(m.Tags.ValueString()), ","), p.SetTags)
	creation, err := r.Client.Infrastructure.CreatePool(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	switch {
	case api.IsRefusal(err, "No host up"), api.IsRefusal(err, "not accessible to hosts"):
		return fmt.Errorf("%w. If this configuration adds the host, name it in the pool's `depends_on`", err)
	case err != nil || m.state() == "":
		return err
	}
	return errs.OnAttribute("state", r.Client.Infrastructure.SetPoolState(ctx, m.ID.ValueString(), m.state()))
}

func (r *poolResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *poolResource) read(ctx context.Context, m *poolModel) error {
	held, err := r.Client.Infrastructure.Pool(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *poolResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *poolResource) update(ctx context.Context, m, plan *poolModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateStoragePoolParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	if edits.String(m.Tags, plan.Tags, func(tags string) { p.SetTags(values.SplitList(tags)) }); edits.Any {
		if err := r.Client.Infrastructure.UpdatePool(ctx, p); err != nil {
			return err
		}
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	return errs.OnAttribute("state", r.Client.Infrastructure.SetPoolState(ctx, m.ID.ValueString(), plan.state()))
}

func (r *poolResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *poolModel) error {
		return evicting(ctx, &r.Resource, &resp.Diagnostics, m.ZoneID, r.Client.Infrastructure.DeletePool, m.ID)
	})
}
