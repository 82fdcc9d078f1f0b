package offering

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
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
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type serviceModel struct {
	compute
	bounds
	CPUs        types.Int64  `tfsdk:"cpu_number"`
	Speed       types.Int64  `tfsdk:"cpu_speed"`
	Memory      types.Int64  `tfsdk:"memory"`
	Customized  types.Bool   `tfsdk:"customized"`
	StorageType types.String `tfsdk:"storage_type"`
	StorageTags types.String `tfsdk:"storage_tags"`
	EncryptRoot types.Bool   `tfsdk:"encrypt_root"`
	Details     types.Map    `tfsdk:"service_offering_details"`
}

// compute is what all four types of service offering have.
type compute struct {
	names
	HostTags types.String `tfsdk:"host_tags"`
	LimitCPU types.Bool   `tfsdk:"limit_cpu_use"`
	OfferHA  types.Bool   `tfsdk:"offer_ha"`
}

var computeArguments = args.Join(nameArguments, args.Table{"host_tags": inPlace, "limit_cpu_use": unapplied, "offer_ha": unapplied})

// serviceOfferingKind is what other types call any of the four.
const serviceOfferingKind = "service offering"

func computeAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"host_tags":     sdkv2.CommaList("The tags that a host must have, joined by commas."),
		"limit_cpu_use": attrs.BoolWithDefault("Whether an instance is held to its CPU speed. Defaults to false.", false),
		"offer_ha":      attrs.BoolWithDefault("Whether an instance is restarted when its host fails, which needs shared storage. Defaults to false.", false),
	}
}

func (m *compute) fromAPI(o *cloudstack.ServiceOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.HostTags, m.LimitCPU, m.OfferHA = values.CommaList(m.HostTags, o.Hosttags), types.BoolValue(o.Limitcpuuse), types.BoolValue(o.Offerha)
}

func (m *compute) request() *cloudstack.CreateServiceOfferingParams {
	p := &cloudstack.CreateServiceOfferingParams{}
	new(names).edits(&m.names, p)
	values.SetString(m.HostTags, p.SetHosttags)
	values.SetBool(m.LimitCPU, p.SetLimitcpuuse)
	values.SetBool(m.OfferHA, p.SetOfferha)
	return p
}

func (m *compute) change(plan *compute) (*cloudstack.UpdateServiceOfferingParams, values.Changes) {
	p := &cloudstack.UpdateServiceOfferingParams{}
	p.SetId(m.ID.ValueString())
	edits := m.edits(&plan.names, p)
	edits.String(m.HostTags, plan.HostTags, p.SetHosttags)
	return p, edits
}

func (m *compute) checkHA(storageType types.String) error {
	if m.OfferHA.ValueBool() && strings.EqualFold(storageType.ValueString(), "local") {
		return errs.OnAttribute("offer_ha", errors.New("an instance on local storage cannot be restarted on another host"))
	}
	return nil
}

// bounds confine the size that an instance chooses. The server keeps them among the details.
type bounds struct {
	MinCPUs   types.Int64 `tfsdk:"min_cpu_number"`
	MaxCPUs   types.Int64 `tfsdk:"max_cpu_number"`
	MinMemory types.Int64 `tfsdk:"min_memory"`
	MaxMemory types.Int64 `tfsdk:"max_memory"`
}

func (b *bounds) byDetail() map[string]*types.Int64 {
	return map[string]*types.Int64{"mincpunumber": &b.MinCPUs, "maxcpunumber": &b.MaxCPUs, "minmemory": &b.MinMemory, "maxmemory": &b.MaxMemory}
}

func (b *bounds) boundsFromAPI(o *cloudstack.ServiceOffering) {
	for detail, bound := range b.byDetail() {
		reported, _ := strconv.Atoi(o.Serviceofferingdetails[detail])
		*bound = values.Int64(*bound, reported)
	}
}

func (b *bounds) setBounds(p *cloudstack.CreateServiceOfferingParams) {
	values.SetInt(values.NonZero(b.MinCPUs), p.SetMincpunumber)
	values.SetInt(values.NonZero(b.MaxCPUs), p.SetMaxcpunumber)
	values.SetInt(values.NonZero(b.MinMemory), p.SetMinmemory)
	values.SetInt(values.NonZero(b.MaxMemory), p.SetMaxmemory)
}

// sizeTexts describes the arguments that size an instance.
var sizeTexts = map[string]string{
	"cpu_number": "The number of CPUs.", "cpu_speed": "The speed of each CPU in MHz.", "memory": "The memory in MiB, at least 32.",
	"min_cpu_number": "The fewest CPUs that an instance may choose.", "max_cpu_number": "The most CPUs that an instance may choose.",
	"min_memory": "The least memory in MiB that an instance may choose.", "max_memory": "The most memory in MiB that an instance may choose.",
}

var serviceOffering = &lifecycle.Definition[serviceModel, cloudstack.ServiceOffering]{
	Name:   "service_offering",
	Schema: serviceSchema,
	Arguments: args.Join(computeArguments, args.All(unapplied, slices.Collect(maps.Keys(sizeTexts))...), args.Table{
		"customized":               derived,
		"storage_type":             unappliedOr(types.StringValue("shared")),
		"storage_tags":             inPlace,
		"encrypt_root":             unapplied,
		"service_offering_details": unapplied,
	}),
	Commands:     commandsOf("ServiceOffering", "host_tags", "storage_tags"),
	ReferredToAs: serviceOfferingKind,
	Plan:         planService,
	Create:       createService,
	Find: func(ctx context.Context, o *kit.Operation, m *serviceModel) (*cloudstack.ServiceOffering, error) {
		return o.Client.Offerings.ServiceOffering(ctx, m.ID.ValueString())
	},
	FromAPI: (*serviceModel).fromAPI,
	Update:  updateService,
	Delete: func(ctx context.Context, o *kit.Operation, m *serviceModel) error {
		return o.Client.Offerings.DeleteServiceOffering(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ServiceOffering, error) {
		return o.Client.Offerings.SearchServiceOfferings(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func serviceSchema() schema.Schema {
	own := map[string]schema.Attribute{
		"customized":               attrs.OptionalComputedBool("Whether an instance chooses its own size. It follows from the other arguments."),
		"storage_type":             attrs.OptionalWord(storageTypeText, "shared", "local"),
		"storage_tags":             sdkv2.CommaList(storageTagsText),
		"encrypt_root":             attrs.BoolWithDefault("Whether the root volume is encrypted. Defaults to false.", false),
		"service_offering_details": sdkv2.OptionalMap("Further settings, such as `pciDevice` and `vgpuType`, which go together."),
	}
	for name, text := range sizeTexts {
		own[name] = sdkv2.OptionalInt64(text, notNegative)
	}
	const description = "A service offering, which sizes an instance. For a fixed size, set `cpu_number`, `cpu_speed` and `memory`." +
		" For a size within bounds, set `cpu_speed` and all four bounds. For any size, set none of them." +
		" The types `cloudstack_service_offering_fixed`, `_constrained` and `_unconstrained` have more arguments, and a `moved` block converts this resource" +
		" to one of them."
	return offeringSchema(description+withdrawn, computeAttributes(), own)
}

// serverDetails are the scope and the later settings, which the server keeps among the details too.
var serverDetails = []string{"domainid", "zoneid", "purge.db.entities", "leaseduration", "leaseexpiryaction"}

func (m *serviceModel) fromAPI(o *cloudstack.ServiceOffering) {
	m.compute.fromAPI(o)
	m.boundsFromAPI(o)
	m.CPUs, m.Speed, m.Memory = values.Int64(m.CPUs, o.Cpunumber), values.Int64(m.Speed, o.Cpuspeed), values.Int64(m.Memory, o.Memory)
	m.Customized, m.EncryptRoot = types.BoolValue(o.Iscustomized), types.BoolValue(o.Encryptroot)
	m.StorageType, m.StorageTags = values.StringIgnoreCase(m.StorageType, o.Storagetype), values.CommaList(m.StorageTags, o.Storagetags)
	details, own := maps.Clone(o.Serviceofferingdetails), m.byDetail()
	maps.DeleteFunc(details, func(key, _ string) bool {
		_, declared := m.Details.Elements()[key]
		return !declared && (own[key] != nil || slices.Contains(serverDetails, key))
	})
	m.Details = values.Map(m.Details, details)
}

func planService(ctx context.Context, p *planning.Planner[serviceModel]) {
	p.AddError(p.Plan.checkHA(p.Plan.StorageType))
	if p.Creating {
		p.AddError(p.Plan.checkSize())
	}
	checkMaker(ctx, p, ": use its `_fixed`, `_constrained` or `_unconstrained` form, with `domain_ids`")
	warnIfWithdrawn(p, &p.Prior.names, &p.Plan.names)
}

func (m *serviceModel) checkSize() error {
	shape := ""
	for _, value := range []types.Int64{m.CPUs, m.Memory, m.Speed, m.MinCPUs, m.MaxCPUs, m.MinMemory, m.MaxMemory} {
		if value.IsUnknown() {
			return nil
		}
		shape += strconv.FormatInt(min(value.ValueInt64(), 1), 10)
	}
	if fixed, constrained, unconstrained := "1110000", "0011111", "0000000"; shape != fixed && shape != constrained && shape != unconstrained {
		return errors.New("set `cpu_number`, `cpu_speed` and `memory`; or `cpu_speed` and all of the four `min_` and `max_` arguments; or none of these")
	}
	return nil
}

func createService(ctx context.Context, o *kit.Operation, m *serviceModel) (*api.Creation[cloudstack.ServiceOffering], error) {
	p := m.request()
	m.setBounds(p)
	values.SetInt(values.NonZero(m.CPUs), p.SetCpunumber)
	values.SetInt(values.NonZero(m.Speed), p.SetCpuspeed)
	values.SetInt(values.NonZero(m.Memory), p.SetMemory)
	p.SetCustomized(m.CPUs.ValueInt64() == 0)
	values.SetNonEmpty(strings.ToLower(m.StorageType.ValueString()), p.SetStoragetype)
	values.SetString(m.StorageTags, p.SetTags)
	values.SetTrue(m.EncryptRoot, p.SetEncryptroot)
	p.SetServiceofferingdetails(values.ToMap(m.Details))
	return o.Client.Offerings.CreateServiceOffering(ctx, p)
}

func updateService(ctx context.Context, o *kit.Operation, m, plan *serviceModel) error {
	p, edits := m.change(&plan.compute)
	if edits.String(m.StorageTags, plan.StorageTags, p.SetStoragetags); !edits.Any {
		return nil
	}
	return o.Client.Offerings.UpdateServiceOffering(ctx, p)
}
