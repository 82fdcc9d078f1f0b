package offering

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// The three forms of a service offering differ only in how they size an instance.

// NewFixedOffering returns the cloudstack_service_offering_fixed resource.
func NewFixedOffering() resource.Resource {
	return newForm[fixedModel]("fixed", "of one size", "cpu_number", "cpu_speed", "memory")
}

type fixedModel struct {
	form
	CPUs   types.Int64 `tfsdk:"cpu_number"`
	Speed  types.Int64 `tfsdk:"cpu_speed"`
	Memory types.Int64 `tfsdk:"memory"`
}

func (m *fixedModel) sizeFromAPI(o *cloudstack.ServiceOffering) {
	m.CPUs, m.Speed, m.Memory = values.Int64(m.CPUs, o.Cpunumber), values.Int64(m.Speed, o.Cpuspeed), values.Int64(m.Memory, o.Memory)
}

func (m *fixedModel) setSize(p *cloudstack.CreateServiceOfferingParams) {
	values.SetInt(m.CPUs, p.SetCpunumber)
	values.SetInt(m.Speed, p.SetCpuspeed)
	values.SetInt(m.Memory, p.SetMemory)
}

// NewConstrainedOffering returns the cloudstack_service_offering_constrained resource.
func NewConstrainedOffering() resource.Resource {
	return newForm[constrainedModel]("constrained", "whose instances choose their CPUs and memory within bounds",
		"cpu_speed", "min_cpu_number", "max_cpu_number", "min_memory", "max_memory")
}

type constrainedModel struct {
	form
	bounds
	Speed types.Int64 `tfsdk:"cpu_speed"`
}

func (m *constrainedModel) sizeFromAPI(o *cloudstack.ServiceOffering) {
	m.boundsFromAPI(o)
	m.Speed = values.Int64(m.Speed, o.Cpuspeed)
}

func (m *constrainedModel) setSize(p *cloudstack.CreateServiceOfferingParams) {
	m.setBounds(p)
	values.SetInt(m.Speed, p.SetCpuspeed)
}

// NewUnconstrainedOffering returns the cloudstack_service_offering_unconstrained resource.
func NewUnconstrainedOffering() resource.Resource {
	return newForm[unconstrainedModel]("unconstrained", "whose instances choose their whole size")
}

type unconstrainedModel struct{ form }

func (*unconstrainedModel) sizeFromAPI(*cloudstack.ServiceOffering)         {}
func (*unconstrainedModel) setSize(*cloudstack.CreateServiceOfferingParams) {}

// sized is a pointer to one of those models.
type sized[M any] interface {
	*M
	shared() *form
	sizeFromAPI(*cloudstack.ServiceOffering)
	setSize(*cloudstack.CreateServiceOfferingParams)
}

type formResource[M any, P sized[M]] struct {
	kit.Resource
	description string
	sizes       []string
	fixed       kit.Immutable
}

var (
	_ kit.NativeResource              = (*formResource[fixedModel, *fixedModel])(nil)
	_ resource.ResourceWithModifyPlan = (*formResource[fixedModel, *fixedModel])(nil)
	_ resource.ResourceWithMoveState  = (*formResource[fixedModel, *fixedModel])(nil)
)

func newForm[M any, P sized[M]](name, description string, sizes ...string) resource.Resource {
	return &formResource[M, P]{kit.Resource{Name: "service_offering_" + name}, description, sizes, formFixed.With(sizes...)}
}

func (r *formResource[M, P]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	sizes := map[string]schema.Attribute{}
	for _, name := range r.sizes {
		sizes[name] = attrs.RequiredInt64(sizeTexts[name], int64validator.AtLeast(1))
	}
	resp.Schema = offeringSchema(ctx, "A service offering "+r.description+"."+withdrawn, r.fixed, computeAttributes(), formAttributes(), sizes)
}

func (r *formResource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[M](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := P(&p.Config).shared(), P(&p.Prior).shared(), P(&p.Plan).shared()
	if p.Creating && config.DynamicScaling.IsNull() {
		plan.DynamicScaling = types.BoolValue(false)
	}
	p.AddError(plan.checkHA(nested[rootDisk](plan.RootDisk).StorageType))
	if p.Creating && !config.DiskOfferingID.IsNull() && (!plan.RootDisk.IsNull() || !plan.Rates.IsNull() || !plan.IOPS.IsNull()) {
		p.Warn("`disk_offering_id` overrules the disk settings of "+plan.Name.String(), "The server ignores `disk_offering`, `disk_hypervisor` and `disk_storage` beside it, but for `disk_offering_strictness`.")
	}
	if values.IsEmpty(config.DomainIDs) {
		checkMaker(ctx, p, ": set `domain_ids`")
	}
	r.checkLink(ctx, p)
	req.State = r.withUnreadDisk(ctx, p, req.State)
	finishWithdrawable(ctx, p, req, r.fixed, &prior.names, &plan.names)
	if !p.Creating && !p.Replacing() {
		checkScopeEdit(ctx, p, prior, plan)
	}
	switch tags := nested[rootDisk](plan.RootDisk).Tags; {
	case p.Replacing() && (values.IsSet(tags) || values.IsSet(plan.HostTags)):
		p.AddError(r.Client.Offerings.CheckOfferingTags(ctx))
	case p.Creating || p.Replacing() || plan.RootDisk.IsUnknown() || tags.IsUnknown():
	case values.HasChange(nested[rootDisk](prior.RootDisk).Tags, tags):
		p.RequireCommand(ctx, &resp.Diagnostics, path.Root("disk_offering"), "updateServiceOffering")
	}
}

// checkScopeEdit refuses the changes of scope that the server keeps for root administrators.
func checkScopeEdit[M any](ctx context.Context, p *kit.Planner[M], prior, plan *form) {
	zones := values.ToSlice(plan.ZoneIDs)
	known := !plan.ZoneIDs.IsUnknown() && len(zones) == len(plan.ZoneIDs.Elements())
	if known && !values.SameElements(values.ToSlice(prior.ZoneIDs), zones) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("zone_ids", errors.New("only a root administrator may change an offering's zones: make a new offering instead")))
	}
	if values.IsSet(prior.DomainIDs) && values.IsEmpty(plan.DomainIDs) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("domain_ids", errors.New("only a root administrator may open an offering to all domains")))
	}
}

func (r *formResource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *formResource[M, P]) create(ctx context.Context, m *M) error {
	p := P(m).shared().request()
	P(m).setSize(p)
	creation, err := r.Client.Offerings.CreateServiceOffering(ctx, p)
	_, err = kit.WaitForCreate(ctx, &P(m).shared().ID, creation, err)
	return err
}

func (r *formResource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
	r.fixed.Refreshed(ctx, req, resp)
}

func (r *formResource[M, P]) read(ctx context.Context, m *M) error {
	o, linked, err := r.find(ctx, P(m).shared())
	if err == nil {
		P(m).shared().fromAPI(o, linked)
		P(m).sizeFromAPI(o)
	}
	return err
}

func (r *formResource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *formResource[M, P]) update(ctx context.Context, prior, planned *M) error {
	m, plan := P(prior).shared(), P(planned).shared()
	p, edits := m.change(&plan.compute)
	editScope(&edits, m.DomainIDs, plan.DomainIDs, allDomains, p.SetDomainid)
	editScope(&edits, m.ZoneIDs, plan.ZoneIDs, allZones, p.SetZoneid)
	if tags := nested[rootDisk](plan.RootDisk).Tags; values.HasChange(nested[rootDisk](m.RootDisk).Tags, tags) {
		_, linked, err := r.find(ctx, m)
		if err != nil {
			return err
		}
		// The tags of a linked disk offering are its own, and the server would change them for all its users.
		if !linked {
			edits.Any = true
			p.SetStoragetags(tags.ValueString())
		}
	}
	if !edits.Any {
		return nil
	}
	return r.Client.Offerings.UpdateServiceOffering(ctx, p)
}

func (r *formResource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *M) error {
		return r.Client.Offerings.DeleteServiceOffering(ctx, P(m).shared().ID.ValueString())
	})
}

// MoveState takes over a cloudstack_service_offering. The refresh that follows adds the rest.
func (r *formResource[M, P]) MoveState(ctx context.Context) []resource.StateMover {
	return []resource.StateMover{kit.MoveFrom(ctx, NewServiceOffering(), func(from serviceModel) (m M) {
		*P(&m).shared() = form{
			compute: from.compute, DomainIDs: types.SetNull(types.StringType), ZoneIDs: types.SetNull(types.StringType),
			RootDisk: types.ObjectNull(nestedType("disk_offering").AttrTypes), Rates: types.ObjectNull(nestedType("disk_hypervisor").AttrTypes),
			IOPS: types.ObjectNull(nestedType("disk_storage").AttrTypes),
		}
		return m
	})}
}
