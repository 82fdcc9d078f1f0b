package infrastructure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type poolModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	accessModel
	detailsModel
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
	Managed     types.Bool   `tfsdk:"managed"`
	Bytes       types.Int64  `tfsdk:"capacity_bytes"`
	IOPS        types.Int64  `tfsdk:"capacity_iops"`
}

const defaultDriver = "DefaultPrimary"

const poolMustBeEmpty = "The apply fails unless they are gone by then, and leaves the pool as it is."

var poolStates = []string{infrastructure.PoolUp, infrastructure.Disabled, infrastructure.Maintenance}

var storagePool = &lifecycle.Definition[poolModel, cloudstack.StoragePool]{
	Name:   "storage_pool",
	Schema: poolSchema,
	Arguments: args.Join(detailArguments, args.Table{
		"name":             inPlace,
		"url":              {Edit: args.Decided, Unreported: true, Omitted: args.Planned},
		"credentials_wo":   {Edit: args.Decided},
		"zone_id":          replaces,
		"pod_id":           {Edit: args.Decided, Omitted: args.Planned},
		"cluster_id":       {Edit: args.Decided, Omitted: args.Planned},
		"scope":            {Edit: args.Replaces, Default: types.StringValue("CLUSTER")},
		"hypervisor":       {Edit: args.Fixed, Omitted: args.Planned},
		"storage_provider": {Edit: args.Replaces, Default: types.StringValue(defaultDriver)},
		"state":            inPlaceOr(infrastructure.PoolUp),
		"tags":             inPlaceOr(""),
		accessArgument:     accessFacts,
		"managed":          {Edit: args.Fixed, Omitted: args.ServerChooses},
		"capacity_bytes":   {Edit: args.InPlace, Omitted: args.ServerChooses},
		"capacity_iops":    {Edit: args.InPlace, Omitted: args.ServerChooses},
	}),
	Commands: kit.Commands{
		Create: []string{"createStoragePool", "listStoragePools"}, Delete: []string{"deleteStoragePool", "listVolumes", "listSystemVms"},
		Edit: map[string][]string{
			"updateStoragePool":      {"name", "tags", "capacity_bytes", "capacity_iops"},
			"configureStorageAccess": {accessArgument},
		},
	},
	Timeouts: traits.Timeouts{Update: slowStep, Delete: slowStep},
	Plan:     planPool,
	PlanDestroy: func(ctx context.Context, p *planning.Planner[poolModel]) {
		warnOfVolumes(ctx, p, "be removed", poolMustBeEmpty)
	},
	Finish: finishPool,
	Create: createPool,
	Find: func(ctx context.Context, o *kit.Operation, m *poolModel) (*cloudstack.StoragePool, error) {
		return o.Client.Infrastructure.Pool(ctx, m.ID.ValueString())
	},
	FromAPI: (*poolModel).fromAPI,
	Update:  updatePool,
	Delete: func(ctx context.Context, o *kit.Operation, m *poolModel) error {
		o.Owe(ctx, "state", m.state())
		return evicting(ctx, o, "storage_pool", m.ZoneID, o.Client.Infrastructure.DeletePool, m.ID)
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.StoragePool, error) {
		return o.Client.Infrastructure.SearchPools(ctx, s)
	},
	Narrows:     listing.WithinZone,
	Ungenerated: []string{"capacity_bytes"},
}

func poolSchema() schema.Schema {
	const inCluster = " A pool of a cluster needs it, and changing it then forces a replacement."
	return schema.Schema{
		MarkdownDescription: "Primary storage, for a cluster or a whole zone. It needs a host there first, so give it `depends_on`." +
			" Destroying it takes it through maintenance, and is refused beforehand if it holds volumes," +
			" even deleted ones that can still be recovered." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"name":             attrs.Required("Name of the pool.", validate.NotEmpty),
			"url":              attrs.OptionalComputed("Where the storage is, such as `nfs://10.0.0.5/export/primary`. A new pool needs it." + urlNote),
			"credentials_wo":   credentials(),
			"zone_id":          attrs.RequiredID("The ID of the zone."),
			"pod_id":           attrs.OptionalComputed("The ID of the pod."+inCluster, validate.ID),
			"cluster_id":       attrs.OptionalComputed("The ID of the cluster."+inCluster, validate.ID),
			"scope":            attrs.OptionalWord("`CLUSTER`, `ZONE` or `HOST`.", "CLUSTER", "ZONE", "HOST"),
			"hypervisor":       attrs.WithPlanModifiers(attrs.OptionalComputed("The hypervisor, which a pool of a zone needs."), modify.IgnoreCase),
			"storage_provider": attrs.WithPlanModifiers(attrs.OptionalComputed("The storage driver."), modify.IgnoreCase),
			"state": attrs.OptionalWord("`Up`; `Disabled`, which takes no new volumes;"+
				" or `Maintenance`, which stops the instances that use the pool.", poolStates...),
			"tags": attrs.WithPlanModifiers(clearable("The tags that offerings select pools by, joined by commas."),
				modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList)),
			accessArgument: accessGroups("Storage access groups. If the pool has any, only the hosts that have one of them connect to it."),
			"details":      details("`nfsmountopts`"),
			"details_wo":   secretDetails(),
			"managed":      attrs.OptionalComputedBool("Whether the driver makes a volume on the storage system for each of CloudStack's. The default driver does not."),
			"capacity_bytes": attrs.OptionalComputedInt64("How many bytes CloudStack may allocate. Set it only for a driver that asks for it:"+
				" with the default one, the hosts report the size.", int64validator.AtLeast(1)),
			"capacity_iops": attrs.OptionalComputedInt64("How many IOPS CloudStack may allocate.", int64validator.AtLeast(1)),
		},
	}
}

// fromAPI keeps what the server drops: the hypervisor of a cluster's pool, and the pod and the cluster of a zone's.
func (m *poolModel) fromAPI(p *cloudstack.StoragePool) {
	m.ID, m.Name, m.ZoneID = types.StringValue(p.Id), types.StringValue(p.Name), types.StringValue(p.Zoneid)
	m.PodID, m.ClusterID = values.Stable(m.PodID, p.Podid), values.Stable(m.ClusterID, p.Clusterid)
	m.Hypervisor = values.Stable(m.Hypervisor, p.Hypervisor)
	m.Scope, m.Provider = values.Stable(m.Scope, p.Scope), values.Stable(m.Provider, p.Provider)
	m.State, m.Tags = values.StringIgnoreCase(m.State, p.State), values.CommaList(m.Tags, p.Tags)
	m.Managed, m.Bytes, m.IOPS = types.BoolValue(p.Managed), values.Int64(m.Bytes, p.Disksizetotal), values.Int64(m.IOPS, p.Capacityiops)
	m.readGroups(p.Storageaccessgroups)
}

func (m *poolModel) isZoneWide() bool { return strings.EqualFold(m.Scope.ValueString(), "ZONE") }

func planPool(ctx context.Context, p *planning.Planner[poolModel]) {
	if checkDriver(p); p.Creating {
		checkNewPool(p)
		p.RefuseDistantParents(ctx)
		p.AddError(checkNoPassword(p.Config.URL))
		return
	}
	prior, plan := &p.Prior, &p.Plan
	// An import cannot read the URL, so the first one after it is taken to be true.
	p.RequiresReplaceIf(movesStorage(prior.URL, plan.URL) && (values.IsSet(prior.URL) || !p.Imported(ctx)), "url")
	p.RefuseIfUnchecked("url")
	p.RequiresReplaceIf(!prior.isZoneWide() && values.HasChange(prior.PodID, plan.PodID), "pod_id")
	p.RequiresReplaceIf(!prior.isZoneWide() && values.HasChange(prior.ClusterID, plan.ClusterID), "cluster_id")
	if p.Replacing() {
		warnOfVolumes(ctx, p, "be replaced", poolMustBeEmpty)
	} else if changesState(prior.State, plan.State) && plan.state() == infrastructure.Maintenance {
		warnOfVolumes(ctx, p, "enter maintenance", "Their instances stop.")
	}
}

// checkDriver refuses what the server accepts for the default driver, and then ignores or overwrites.
func checkDriver(p *planning.Planner[poolModel]) {
	driver := cmp.Or(p.Plan.Provider.ValueString(), defaultDriver)
	if p.Config.Provider.IsUnknown() || !strings.EqualFold(driver, defaultDriver) {
		return
	}
	if p.Config.Managed.ValueBool() {
		p.AddError(errs.OnAttribute("managed", errors.New("the default driver has no managed pools; set `storage_provider`")))
	}
	if values.IsKnown(p.Config.Bytes) && !p.Config.Bytes.Equal(p.Prior.Bytes) {
		p.AddError(errs.OnAttribute("capacity_bytes", errors.New("with the default driver the hosts report the size, which would overwrite this; omit it")))
	}
}

func checkNewPool(p *planning.Planner[poolModel]) {
	switch requireAtCreation(p, "url", p.Config.URL); {
	case p.Config.isZoneWide():
		requireAtCreation(p, "hypervisor", p.Config.Hypervisor)
	case !p.Config.Scope.IsUnknown():
		requireAtCreation(p, "pod_id", p.Config.PodID)
		requireAtCreation(p, "cluster_id", p.Config.ClusterID)
	}
}

func warnOfVolumes(ctx context.Context, p *planning.Planner[poolModel], fate, consequence string) {
	if users, _ := p.Client.Infrastructure.PoolUsers(ctx, p.Prior.ID.ValueString()); len(users) > 0 {
		p.Warn("Pool "+p.Prior.Name.String()+" is in use, and will "+fate, "It holds "+core.Enumerate(users)+". "+consequence)
	}
}

// state is in the server's letter case.
func (m *poolModel) state() string {
	return values.KeepCase(poolStates, []string{m.State.ValueString()})[0]
}

func createPool(ctx context.Context, o *kit.Operation, m *poolModel) (*api.Creation[cloudstack.StoragePool], error) {
	p := &cloudstack.CreateStoragePoolParams{}
	p.SetName(m.Name.ValueString())
	p.SetUrl(withCredentials(o, m.URL))
	p.SetZoneid(m.ZoneID.ValueString())
	values.SetString(m.PodID, p.SetPodid)
	values.SetString(m.ClusterID, p.SetClusterid)
	values.SetString(m.Scope, p.SetScope)
	values.SetString(m.Hypervisor, p.SetHypervisor)
	values.SetString(m.Provider, p.SetProvider)
	values.SetNonEmpty(strings.Join(values.SplitList(m.Tags.ValueString()), ","), p.SetTags)
	values.SetTrue(m.Managed, p.SetManaged)
	values.SetInt(m.Bytes, p.SetCapacitybytes)
	values.SetInt(m.IOPS, p.SetCapacityiops)
	m.setGroups(func(groups []string) { p.SetStorageaccessgroups(strings.Join(groups, ",")) })
	m.sendDetails(ctx, o, p.SetDetails)
	creation, err := o.Client.Infrastructure.CreatePool(ctx, p)
	if api.IsRefusal(err, "No host up") || api.IsRefusal(err, "not accessible to hosts") {
		return nil, fmt.Errorf("%w. If this configuration adds the host, name it in the pool's `depends_on`", err)
	}
	return thenEnableIfDue(ctx, o, m.ZoneID.ValueString(), creation, err)
}

func finishPool(ctx context.Context, o *kit.Operation, _, plan *poolModel, made *cloudstack.StoragePool) error {
	if plan.state() == "" {
		return nil
	}
	if err := o.Client.Infrastructure.SetPoolState(ctx, made.Id, plan.state()); err != nil {
		return errs.OnAttribute("state", err)
	}
	made.State = plan.state()
	return nil
}

func updatePool(ctx context.Context, o *kit.Operation, m, plan *poolModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateStoragePoolParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	values.SetChangedInt(&edits, m.Bytes, plan.Bytes, p.SetCapacitybytes)
	values.SetChangedInt(&edits, m.IOPS, plan.IOPS, p.SetCapacityiops)
	if edits.String(m.Tags, plan.Tags, func(tags string) { p.SetTags(values.SplitList(tags)) }); edits.Any {
		if err := o.Client.Infrastructure.UpdatePool(ctx, p); err != nil {
			return err
		}
	}
	if err := m.updateGroups(ctx, o, placeOf(infrastructure.StorageLevel, m.ID), &plan.accessModel); err != nil {
		return err
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	return errs.OnAttribute("state", o.Client.Infrastructure.SetPoolState(ctx, m.ID.ValueString(), plan.state()))
}
