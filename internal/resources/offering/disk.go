package offering

import (
	"cmp"
	"context"
	"errors"
	"slices"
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

type diskModel struct {
	names
	scope
	byteRates
	iopsRates
	diskIOPS
	Size            types.Int64  `tfsdk:"disk_size"`
	Customized      types.Bool   `tfsdk:"customized"`
	StorageType     types.String `tfsdk:"storage_type"`
	Provisioning    types.String `tfsdk:"provisioning_type"`
	Tags            types.String `tfsdk:"tags"`
	Display         types.Bool   `tfsdk:"display_offering"`
	CacheMode       types.String `tfsdk:"cache_mode"`
	Encrypt         types.Bool   `tfsdk:"encrypt"`
	StrictSize      types.Bool   `tfsdk:"disk_size_strictness"`
	StoragePolicyID types.String `tfsdk:"storage_policy_id"`
}

var diskRateArguments = slices.Concat(inBytes.arguments(), inIOPS.arguments())

var diskOffering = &lifecycle.Definition[diskModel, cloudstack.DiskOffering]{
	Name:   "disk_offering",
	Schema: diskSchema,
	Arguments: args.Join(nameArguments, storagePolicyArguments, args.All(keptScope, "domain_ids", "zone_ids"),
		args.All(args.Facts{Edit: args.InPlace, Default: types.Int64Value(0), Irreversible: true}, diskRateArguments...),
		args.All(replacesOr(types.Int64Value(0)), "min_iops", "max_iops", "hypervisor_snapshot_reserve"),
		args.All(replacesOr(types.BoolValue(false)), "customized_iops", "encrypt", "disk_size_strictness"),
		args.Table{
			"cache_mode":        {Edit: args.InPlace, Default: types.StringValue(defaultCacheMode)},
			"disk_size":         unapplied,
			"customized":        derived,
			"storage_type":      unappliedOr(types.StringValue("shared")),
			"provisioning_type": unappliedOr(types.StringValue("thin")),
			"tags":              {Edit: args.InPlace, Default: types.StringValue("")},
			"display_offering":  {Edit: args.InPlace, Default: types.BoolValue(true)},
		}),
	Commands:     commandsOf("DiskOffering", slices.Concat(diskRateArguments, []string{"tags", "display_offering", "cache_mode", "domain_ids", "zone_ids"})...),
	ReferredToAs: "disk offering",
	Plan:         planDisk,
	Create:       createDisk,
	Find: func(ctx context.Context, o *kit.Operation, m *diskModel) (*cloudstack.DiskOffering, error) {
		return o.Client.Offerings.DiskOffering(ctx, m.ID.ValueString())
	},
	FromAPI: (*diskModel).fromAPI,
	Update:  updateDisk,
	Delete: func(ctx context.Context, o *kit.Operation, m *diskModel) error {
		return o.Client.Offerings.DeleteDiskOffering(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.DiskOffering, error) {
		return o.Client.Offerings.SearchDiskOfferings(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func diskSchema() schema.Schema {
	const description = "A disk offering, which sets the size of a data volume, the storage that it goes on and its limits." +
		" A domain administrator can make one for its own domains, with `domain_ids`."
	rate := func(description string) schema.Attribute {
		return optionalLimit(description + " CloudStack cannot clear it, so going back to 0 forces a replacement.")
	}
	iops := iopsAttributes(attrs.OptionalComputedBool("Whether each volume chooses its own IOPS, in place of `min_iops` and `max_iops`."), optionalLimit)
	return offeringSchema(description+withdrawn, inBytes.attributes(rate), inIOPS.attributes(rate), iops, map[string]schema.Attribute{
		"disk_size":            sdkv2.OptionalInt64("The size in GiB. When omitted, each volume chooses its own.", notNegative),
		"disk_size_strictness": attrs.OptionalComputedBool("Whether a volume must keep its size, and so cannot be resized."),
		"customized":           attrs.OptionalComputedBool("Whether each volume chooses its own size. Defaults to true if `disk_size` is omitted."),
		"storage_type":         attrs.OptionalWord(storageTypeText, "shared", "local"),
		"provisioning_type":    attrs.OptionalWord(provisioningText, "thin", "sparse", "fat"),
		"cache_mode":           attrs.OptionalWord("How the hypervisor caches a volume: "+cacheModeText, cacheModes...),
		"encrypt":              attrs.OptionalComputedBool("Whether volumes are encrypted, which needs KVM."),
		"tags":                 keptTags(storageTagsText),
		"storage_policy_id":    storagePolicyAttribute(),
		"display_offering":     attrs.OptionalComputedBool("Whether users are shown the offering."),
		"domain_ids":           keptScopeSet(domainsText),
		"zone_ids":             keptScopeSet(zonesText),
	})
}

func (m *diskModel) fromAPI(o *cloudstack.DiskOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.Size, m.Customized, m.Display = values.Int64(m.Size, o.Disksize), types.BoolValue(o.Iscustomized), types.BoolValue(o.Displayoffering)
	m.StorageType, m.Provisioning = values.StringIgnoreCase(m.StorageType, o.Storagetype), values.StringIgnoreCase(m.Provisioning, o.Provisioningtype)
	m.Tags, m.CacheMode = values.CommaList(m.Tags, o.Tags), values.StringIgnoreCase(m.CacheMode, cmp.Or(o.CacheMode, defaultCacheMode))
	m.Encrypt, m.StrictSize = types.BoolValue(o.Encrypt), types.BoolValue(o.Disksizestrictness)
	m.scopeFromAPI(o.Domainid, o.Zoneid)
	m.byteRates = byteRates(ratesOf(o.DiskBytesReadRate, o.DiskBytesReadRateMax, o.DiskBytesReadRateMaxLength,
		o.DiskBytesWriteRate, o.DiskBytesWriteRateMax, o.DiskBytesWriteRateMaxLength))
	m.iopsRates = iopsRates(ratesOf(o.DiskIopsReadRate, o.DiskIopsReadRateMax, o.DiskIopsReadRateMaxLength,
		o.DiskIopsWriteRate, o.DiskIopsWriteRateMax, o.DiskIopsWriteRateMaxLength))
	m.diskIOPS = diskIOPS{
		Customized: types.BoolValue(o.Iscustomizediops), Reserve: types.Int64Value(int64(o.Hypervisorsnapshotreserve)),
		Min: types.Int64Value(o.Miniops), Max: types.Int64Value(o.Maxiops),
	}
}

func planDisk(ctx context.Context, p *planning.Planner[diskModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if values.IsKnown(config.Customized) && !config.Size.IsUnknown() && config.Customized.ValueBool() != (config.Size.ValueInt64() == 0) {
		p.AddError(errs.OnAttribute("disk_size", errors.New("an offering has either a `disk_size`, or `customized = true`")))
	}
	clearTags(config.Tags, prior.Tags, &plan.Tags)
	planRates(p)
	if p.Creating {
		p.AddError(errs.OnAttribute("min_iops", config.checkIOPS()))
	}
	planKeptScope(ctx, p, "domain_ids", config.DomainIDs, prior.DomainIDs, &plan.DomainIDs)
	planKeptScope(ctx, p, "zone_ids", config.ZoneIDs, prior.ZoneIDs, &plan.ZoneIDs)
	checkScope(ctx, p, &config.scope, &prior.scope, &plan.scope)
	checkStoragePolicy(ctx, p, config.StoragePolicyID)
	checkCacheMode(ctx, p)
	if p.Replacing() && values.IsSet(config.Tags) {
		p.AddError(p.Client.Offerings.CheckOfferingTags(ctx))
	}
	warnIfWithdrawn(p, &prior.names, &plan.names)
}

// planRates replaces an offering that is to lose a limit.
func planRates(p *planning.Planner[diskModel]) {
	prior, plan := &p.Prior, &p.Plan
	lifted := slices.Concat(inBytes.lifted(rates(prior.byteRates), rates(plan.byteRates)), inIOPS.lifted(rates(prior.iopsRates), rates(plan.iopsRates)))
	for _, argument := range lifted {
		p.RequiresReplaceIf(true, argument)
	}
	// A replacement is checked when it is planned as a new offering, without the rates that only the server holds.
	if !p.Replacing() {
		p.AddError(inBytes.checkBursts(rates(prior.byteRates), rates(plan.byteRates)))
		p.AddError(inIOPS.checkBursts(rates(prior.iopsRates), rates(plan.iopsRates)))
	}
}

func (m *diskModel) checkIOPS() error {
	if m.diskIOPS.Customized.ValueBool() && m.Min.ValueInt64()+m.Max.ValueInt64() > 0 {
		return errors.New("an offering has either `min_iops` and `max_iops`, or `customized_iops = true`")
	}
	return m.check()
}

func checkCacheMode(ctx context.Context, p *planning.Planner[diskModel]) {
	if !strings.EqualFold(p.Config.CacheMode.ValueString(), hypervisorsCacheMode) {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast("4.19") {
		p.AddError(errs.OnAttribute("cache_mode", errors.New("the cache mode `"+hypervisorsCacheMode+"` is newer than CloudStack 4.18")))
	}
}

func createDisk(ctx context.Context, o *kit.Operation, m *diskModel) (*api.Creation[cloudstack.DiskOffering], error) {
	p := &cloudstack.CreateDiskOfferingParams{}
	new(names).edits(&m.names, p)
	values.SetInt(values.NonZero(m.Size), p.SetDisksize)
	p.SetCustomized(m.Size.ValueInt64() == 0)
	values.SetNonEmpty(strings.ToLower(m.StorageType.ValueString()), p.SetStoragetype)
	values.SetNonEmpty(strings.ToLower(m.Provisioning.ValueString()), p.SetProvisioningtype)
	values.SetString(m.Tags, p.SetTags)
	values.SetBool(m.Display, p.SetDisplayoffering)
	// An update cannot unset the mode, so a new offering names the default too.
	p.SetCachemode(strings.ToLower(cmp.Or(m.CacheMode.ValueString(), defaultCacheMode)))
	values.SetTrue(m.Encrypt, p.SetEncrypt)
	values.SetTrue(m.StrictSize, p.SetDisksizestrictness)
	values.SetString(m.StoragePolicyID, p.SetStoragepolicy)
	m.setScope(p.SetDomainid, p.SetZoneid)
	m.setIOPS(p)
	inBytes.set(rates(m.byteRates), p)
	inIOPS.set(rates(m.iopsRates), p)
	return o.Client.Offerings.CreateDiskOffering(ctx, p)
}

func updateDisk(ctx context.Context, o *kit.Operation, m, plan *diskModel) error {
	p := &cloudstack.UpdateDiskOfferingParams{}
	p.SetId(m.ID.ValueString())
	edits := m.edits(&plan.names, p)
	edits.String(m.Tags, plan.Tags, p.SetTags)
	edits.Bool(m.Display, plan.Display, p.SetDisplayoffering)
	if values.IsSet(plan.CacheMode) {
		edits.String(m.CacheMode, plan.CacheMode, p.SetCachemode)
	}
	m.changeScope(&edits, &plan.scope, p.SetDomainid, p.SetZoneid)
	inBytes.edit(&edits, rates(m.byteRates), rates(plan.byteRates), p)
	inIOPS.edit(&edits, rates(m.iopsRates), rates(plan.iopsRates), p)
	if !edits.Any {
		return nil
	}
	return o.Client.Offerings.UpdateDiskOffering(ctx, p)
}
