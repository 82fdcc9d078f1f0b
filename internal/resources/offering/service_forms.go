package offering

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// The three forms of a service offering differ only in how they size an instance.

var fixedOffering = defineForm[fixedModel]("fixed", "of one size", "cpu_number", "cpu_speed", "memory")

type fixedModel struct {
	form
	CPUs   types.Int64 `tfsdk:"cpu_number"`
	Speed  types.Int64 `tfsdk:"cpu_speed"`
	Memory types.Int64 `tfsdk:"memory"`
}

func (*fixedModel) fits(o *cloudstack.ServiceOffering) bool { return !o.Iscustomized }

func (m *fixedModel) sizeFromAPI(o *cloudstack.ServiceOffering) {
	m.CPUs, m.Speed, m.Memory = values.Int64(m.CPUs, o.Cpunumber), values.Int64(m.Speed, o.Cpuspeed), values.Int64(m.Memory, o.Memory)
}

func (m *fixedModel) setSize(p *cloudstack.CreateServiceOfferingParams) {
	values.SetInt(m.CPUs, p.SetCpunumber)
	values.SetInt(m.Speed, p.SetCpuspeed)
	values.SetInt(m.Memory, p.SetMemory)
}

var constrainedOffering = defineForm[constrainedModel]("constrained", "whose instances choose their CPUs and memory within bounds",
	"cpu_speed", "min_cpu_number", "max_cpu_number", "min_memory", "max_memory")

type constrainedModel struct {
	form
	bounds
	Speed types.Int64 `tfsdk:"cpu_speed"`
}

func isBounded(o *cloudstack.ServiceOffering) bool {
	return o.Serviceofferingdetails["maxcpunumber"] != ""
}

func (*constrainedModel) fits(o *cloudstack.ServiceOffering) bool {
	return o.Iscustomized && isBounded(o)
}

func (m *constrainedModel) sizeFromAPI(o *cloudstack.ServiceOffering) {
	m.boundsFromAPI(o)
	m.Speed = values.Int64(m.Speed, o.Cpuspeed)
}

func (m *constrainedModel) setSize(p *cloudstack.CreateServiceOfferingParams) {
	m.setBounds(p)
	values.SetInt(m.Speed, p.SetCpuspeed)
}

var unconstrainedOffering = defineForm[unconstrainedModel]("unconstrained", "whose instances choose their whole size")

type unconstrainedModel struct{ form }

func (*unconstrainedModel) fits(o *cloudstack.ServiceOffering) bool {
	return o.Iscustomized && !isBounded(o)
}

func (*unconstrainedModel) sizeFromAPI(*cloudstack.ServiceOffering)         {}
func (*unconstrainedModel) setSize(*cloudstack.CreateServiceOfferingParams) {}

// sized is a pointer to one of those models.
type sized[M any] interface {
	*M
	shared() *form
	// fits reports an offering of this form.
	fits(*cloudstack.ServiceOffering) bool
	sizeFromAPI(*cloudstack.ServiceOffering)
	setSize(*cloudstack.CreateServiceOfferingParams)
}

func defineForm[M any, P sized[M]](name, description string, sizes ...string) *lifecycle.Definition[M, cloudstack.ServiceOffering] {
	return &lifecycle.Definition[M, cloudstack.ServiceOffering]{
		Name:      "service_offering_" + name,
		Schema:    func() schema.Schema { return formSchema(description, sizes) },
		Arguments: args.Join(formArguments, args.All(unapplied, sizes...)),
		// The plan asks for the update of storage tags, which are nested.
		Commands:     commandsOf("ServiceOffering", "host_tags", "domain_ids", "zone_ids"),
		ReferredToAs: serviceOfferingKind,
		Plan:         planForm[M, P],
		Create: func(ctx context.Context, o *kit.Operation, m *M) (*api.Creation[cloudstack.ServiceOffering], error) {
			p := P(m).shared().request()
			P(m).setSize(p)
			return o.Client.Offerings.CreateServiceOffering(ctx, p)
		},
		Find: func(ctx context.Context, o *kit.Operation, m *M) (*cloudstack.ServiceOffering, error) {
			return o.Client.Offerings.ServiceOffering(ctx, P(m).shared().ID.ValueString())
		},
		FromAPI: func(m *M, held *cloudstack.ServiceOffering) {
			P(m).shared().fromAPI(held)
			P(m).sizeFromAPI(held)
		},
		Complete: func(ctx context.Context, o *kit.Operation, m *M, held *cloudstack.ServiceOffering) error {
			P(m).shared().gpuFromAPI(held, o.Importing)
			linked, err := isLinked(ctx, o, held)
			if err == nil {
				P(m).shared().linkFromAPI(held, linked)
			}
			return err
		},
		Update: func(ctx context.Context, o *kit.Operation, m, plan *M) error {
			return updateForm(ctx, o, P(m).shared(), P(plan).shared())
		},
		Delete: func(ctx context.Context, o *kit.Operation, m *M) error {
			return o.Client.Offerings.DeleteServiceOffering(ctx, P(m).shared().ID.ValueString())
		},
		Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ServiceOffering, error) {
			found, err := o.Client.Offerings.SearchServiceOfferings(ctx, s)
			return slices.DeleteFunc(found, func(held *cloudstack.ServiceOffering) bool { return !P(new(M)).fits(held) }), err
		},
		Narrows: listing.WithinZone,
		Movers:  formMovers[M, P],
	}
}

func formSchema(description string, sizes []string) schema.Schema {
	own := map[string]schema.Attribute{}
	for _, name := range sizes {
		own[name] = attrs.RequiredInt64(sizeTexts[name], int64validator.AtLeast(1))
	}
	return offeringSchema("A service offering "+description+"."+withdrawn, computeAttributes(), formAttributes(), rootIOPSAttributes(), leaseAttributes(), own)
}

func planForm[M any, P sized[M]](ctx context.Context, p *planning.Planner[M]) {
	config, prior, plan := P(&p.Config).shared(), P(&p.Prior).shared(), P(&p.Plan).shared()
	if p.Creating && config.DynamicScaling.IsNull() {
		plan.DynamicScaling = types.BoolValue(false)
	}
	p.AddError(plan.checkHA(nested[rootDisk](plan.RootDisk).StorageType))
	if p.Creating && !config.DiskOfferingID.IsNull() && (!plan.RootDisk.IsNull() || !plan.Rates.IsNull() || !plan.IOPS.IsNull()) {
		p.Warn("`disk_offering_id` overrules the disk settings of "+plan.Name.String(),
			"The server ignores `disk_offering`, `disk_hypervisor` and `disk_storage` when it is set, except for `disk_offering_strictness`.")
	}
	if p.Creating && values.IsEmpty(config.DiskOfferingID) {
		p.AddError(errs.OnAttribute("disk_storage", nested[diskIOPS](config.IOPS).check()))
	}
	if p.Creating {
		p.AddError(config.checkLease(ctx, p.Operation))
	}
	checkStoragePolicy(ctx, p, config.StoragePolicyID)
	checkLinkedSettings(ctx, p, config)
	checkLink(ctx, p, config, prior, plan)
	learnUnreadDisk[M, P](ctx, p)
	warnIfWithdrawn(p, &prior.names, &plan.names)
	checkScope(ctx, p, &config.scope, &prior.scope, &plan.scope)
	switch tags := nested[rootDisk](plan.RootDisk).Tags; {
	case p.Replacing() && (values.IsSet(tags) || values.IsSet(plan.HostTags)):
		p.AddError(p.Client.Offerings.CheckOfferingTags(ctx))
	case p.Creating || p.Replacing() || plan.RootDisk.IsUnknown() || tags.IsUnknown():
	case values.HasChange(nested[rootDisk](prior.RootDisk).Tags, tags):
		p.RequireCommand(ctx, p.Diagnostics, path.Root("disk_offering"), "updateServiceOffering")
	}
}

func updateForm(ctx context.Context, o *kit.Operation, m, plan *form) error {
	p, edits := m.change(&plan.compute)
	m.changeScope(&edits, &plan.scope, p.SetDomainid, p.SetZoneid)
	if tags := nested[rootDisk](plan.RootDisk).Tags; values.HasChange(nested[rootDisk](m.RootDisk).Tags, tags) {
		_, linked, err := m.find(ctx, o)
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
	return o.Client.Offerings.UpdateServiceOffering(ctx, p)
}

// formMovers takes over a cloudstack_service_offering. The refresh that follows adds the rest.
func formMovers[M any, P sized[M]](ctx context.Context) []resource.StateMover {
	return []resource.StateMover{lifecycle.MoveFrom(ctx, serviceOffering.NewResource(), func(from serviceModel) (m M) {
		*P(&m).shared() = form{
			compute: from.compute, scope: scope{DomainIDs: types.SetNull(types.StringType), ZoneIDs: types.SetNull(types.StringType)},
			RootDisk: types.ObjectNull(nestedType("disk_offering").AttrTypes), Rates: types.ObjectNull(nestedType("disk_hypervisor").AttrTypes),
			IOPS: types.ObjectNull(nestedType("disk_storage").AttrTypes), GPU: types.ObjectNull(nestedType("gpu").AttrTypes),
		}
		return m
	})}
}
