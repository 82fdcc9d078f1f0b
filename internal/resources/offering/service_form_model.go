package offering

import (
	"cmp"
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// form is what the three forms of a service offering have in common.
type form struct {
	compute
	scope
	iopsRates
	lease
	Planner         types.String `tfsdk:"deployment_planner"`
	DiskOfferingID  types.String `tfsdk:"disk_offering_id"`
	DynamicScaling  types.Bool   `tfsdk:"dynamic_scaling_enabled"`
	Volatile        types.Bool   `tfsdk:"is_volatile"`
	NetworkRate     types.Int64  `tfsdk:"network_rate"`
	RootDisk        types.Object `tfsdk:"disk_offering"`
	Rates           types.Object `tfsdk:"disk_hypervisor"`
	IOPS            types.Object `tfsdk:"disk_storage"`
	GPU             types.Object `tfsdk:"gpu"`
	StoragePolicyID types.String `tfsdk:"storage_policy_id"`
}

func (m *form) shared() *form { return m }

type rootDisk struct {
	CacheMode    types.String `tfsdk:"cache_mode"`
	Strict       types.Bool   `tfsdk:"disk_offering_strictness"`
	Provisioning types.String `tfsdk:"provisioning_type"`
	Size         types.Int64  `tfsdk:"root_disk_size"`
	StorageType  types.String `tfsdk:"storage_type"`
	Tags         types.String `tfsdk:"storage_tags"`
}

var formArguments = args.Join(computeArguments, gpuArguments, leaseArguments, storagePolicyArguments,
	args.All(replacesOr(types.Int64Value(0)), inIOPS.arguments()...),
	args.All(inPlace, "domain_ids", "zone_ids", "disk_offering.storage_tags"),
	args.All(unapplied, strings.Fields(`is_volatile disk_offering.disk_offering_strictness disk_offering.root_disk_size
		disk_hypervisor.bytes_read_rate disk_hypervisor.bytes_read_rate_max disk_hypervisor.bytes_read_rate_max_length
		disk_hypervisor.bytes_write_rate disk_hypervisor.bytes_write_rate_max disk_hypervisor.bytes_write_rate_max_length
		disk_storage.customized_iops disk_storage.hypervisor_snapshot_reserve disk_storage.min_iops disk_storage.max_iops`)...),
	args.Table{
		"deployment_planner":              unappliedOr(types.StringValue("")),
		"disk_offering_id":                unappliedOr(types.StringValue("")),
		"dynamic_scaling_enabled":         unappliedOr(types.BoolValue(false)),
		"network_rate":                    unappliedOr(types.Int64Value(0)),
		"disk_offering.cache_mode":        unappliedOr(types.StringValue(defaultCacheMode)),
		"disk_offering.provisioning_type": unappliedOr(types.StringValue("thin")),
		"disk_offering.storage_type":      unappliedOr(types.StringValue("shared")),
	})

func formAttributes() map[string]schema.Attribute {
	object := func(description string, attributes map[string]schema.Attribute) schema.Attribute {
		return schema.SingleNestedAttribute{MarkdownDescription: description, Optional: true, Attributes: attributes}
	}
	number := func(description string) schema.Attribute {
		return schema.Int64Attribute{MarkdownDescription: description, Optional: true, Validators: []validator.Int64{notNegative}}
	}
	required := func(description string) schema.Attribute { return attrs.RequiredInt64(description, notNegative) }
	customizedIOPS := schema.BoolAttribute{MarkdownDescription: "Whether an instance chooses its own IOPS.", Optional: true}
	return map[string]schema.Attribute{
		"deployment_planner":      attrs.OptionalComputed("The planner that picks a host, such as `UserDispersingPlanner`."),
		"disk_offering_id":        attrs.OptionalComputed("The ID of a disk offering for the root volume, in place of the three `disk_` objects.", validate.ID),
		"domain_ids":              sdkv2.OptionalSet(domainsText, validate.ID),
		"zone_ids":                sdkv2.OptionalSet(zonesText, validate.ID),
		"dynamic_scaling_enabled": attrs.OptionalComputedBool("Whether a running instance can be resized."),
		"is_volatile":             attrs.BoolWithDefault("Whether each reboot erases the root volume. Defaults to false.", false),
		"network_rate":            attrs.OptionalComputedInt64("The limit on an instance's traffic in Mbit/s, or 0 for the server's setting.", notNegative),
		"disk_offering": object("The root volume.", map[string]schema.Attribute{
			"cache_mode":               attrs.OneOf(cacheModeText, cacheModes...),
			"disk_offering_strictness": schema.BoolAttribute{MarkdownDescription: "Whether an instance must keep this disk offering.", Required: true},
			"provisioning_type":        attrs.OneOf(provisioningText, "thin", "sparse", "fat"),
			"root_disk_size":           number("The size in GiB. When omitted, it is the template's."),
			"storage_type":             attrs.OneOf(storageTypeText, "shared", "local"),
			"storage_tags":             schema.StringAttribute{MarkdownDescription: storageTagsText, Optional: true},
		}),
		"gpu":               gpuAttribute(),
		"disk_hypervisor":   object("The limits that the hypervisor puts on the root volume.", inBytes.attributes(required)),
		"disk_storage":      object("The IOPS that managed storage gives the root volume.", iopsAttributes(customizedIOPS, number)),
		"storage_policy_id": storagePolicyAttribute(),
	}
}

// rootIOPSAttributes are not in `disk_hypervisor`, which requires all its byte rates and cannot leave a value alone.
func rootIOPSAttributes() map[string]schema.Attribute {
	return inIOPS.attributes(func(description string) schema.Attribute {
		return optionalLimit(description + " It is for the root volume, and does not go with `disk_offering_id`.")
	})
}

func nestedType(name string) types.ObjectType {
	kind, _ := formAttributes()[name].GetType().(types.ObjectType)
	return kind
}

// nested has only null fields for an object that is null or unknown.
func nested[B any](object types.Object) (fields B) {
	if values.IsKnown(object) {
		return values.Block[B](object)
	}
	return fields
}

// readNested leaves an omitted object null, unless the server has something to tell of it.
func readNested[B any](prior types.Object, tells bool, read func(B) B) types.Object {
	if prior.IsNull() && !tells {
		return prior
	}
	return values.BlockObject(types.ObjectType{AttrTypes: prior.AttributeTypes(context.Background())}, read(nested[B](prior)))
}

func (m *form) fromAPI(o *cloudstack.ServiceOffering) {
	m.compute.fromAPI(o)
	m.Planner, m.NetworkRate = values.String(m.Planner, o.Deploymentplanner), values.Int64(m.NetworkRate, o.Networkrate)
	m.scopeFromAPI(o.Domainid, o.Zoneid)
	m.leaseFromAPI(o)
	m.DynamicScaling, m.Volatile = types.BoolValue(o.Dynamicscalingenabled), types.BoolValue(o.Isvolatile)
}

// linkFromAPI takes whether the offering is linked to a disk offering, which the reply does not tell.
func (m *form) linkFromAPI(o *cloudstack.ServiceOffering, linked bool) {
	m.iopsRates = iopsRates(ratesOf(o.DiskIopsReadRate, o.DiskIopsReadRateMax, o.DiskIopsReadRateMaxLength,
		o.DiskIopsWriteRate, o.DiskIopsWriteRateMax, o.DiskIopsWriteRateMaxLength))
	switch {
	case linked:
		// The reply describes that disk offering, which the three objects and the rates do not manage.
		m.DiskOfferingID, m.iopsRates = types.StringValue(o.Diskofferingid), iopsRates(ratesOf(0, 0, 0, 0, 0, 0))
	case o.Diskofferingid != "" && m.DiskOfferingID.ValueString() == o.Diskofferingid:
		// Earlier state took the private disk offering for a link, and an import left the objects null. Filling them now would plan a replacement.
		m.diskFromAPI(o, false)
	default:
		m.DiskOfferingID = values.String(m.DiskOfferingID, "")
		m.diskFromAPI(o, true)
	}
}

// diskFromAPI refreshes the three objects. With fill, it also adds an omitted one of which the server has something to tell.
func (m *form) diskFromAPI(o *cloudstack.ServiceOffering, fill bool) {
	cacheMode := cmp.Or(o.CacheMode, defaultCacheMode)
	unusualKind := o.Storagetype == "local" || o.Provisioningtype != "thin" || !strings.EqualFold(cacheMode, defaultCacheMode)
	unusual := unusualKind || o.Rootdisksize > 0 || o.Storagetags != "" || o.Diskofferingstrictness
	m.RootDisk = readNested(m.RootDisk, fill && unusual, func(d rootDisk) rootDisk {
		return rootDisk{
			CacheMode: values.StringIgnoreCase(d.CacheMode, cacheMode), Strict: types.BoolValue(o.Diskofferingstrictness),
			Provisioning: values.StringIgnoreCase(d.Provisioning, o.Provisioningtype), Size: values.Int64(d.Size, o.Rootdisksize),
			StorageType: values.StringIgnoreCase(d.StorageType, o.Storagetype), Tags: values.CommaList(d.Tags, o.Storagetags),
		}
	})
	limited := o.DiskBytesReadRate+o.DiskBytesReadRateMax+o.DiskBytesWriteRate+o.DiskBytesWriteRateMax > 0
	m.Rates = readNested(m.Rates, fill && limited, func(byteRates) byteRates {
		return byteRates(ratesOf(o.DiskBytesReadRate, o.DiskBytesReadRateMax, o.DiskBytesReadRateMaxLength,
			o.DiskBytesWriteRate, o.DiskBytesWriteRateMax, o.DiskBytesWriteRateMaxLength))
	})
	m.IOPS = readNested(m.IOPS, fill && (o.Iscustomizediops || o.Hypervisorsnapshotreserve > 0 || o.Miniops+o.Maxiops > 0), func(d diskIOPS) diskIOPS {
		return diskIOPS{
			Customized: values.Bool(d.Customized, o.Iscustomizediops), Reserve: values.Int64(d.Reserve, o.Hypervisorsnapshotreserve),
			Min: values.Int64(d.Min, o.Miniops), Max: values.Int64(d.Max, o.Maxiops),
		}
	})
}

func (m *form) request() *cloudstack.CreateServiceOfferingParams {
	p := m.compute.request()
	m.setGPU(p)
	values.SetString(m.Planner, p.SetDeploymentplanner)
	values.SetString(m.DiskOfferingID, p.SetDiskofferingid)
	values.SetString(m.StoragePolicyID, p.SetStoragepolicy)
	m.setScope(p.SetDomainid, p.SetZoneid)
	m.setLease(p)
	values.SetBool(m.DynamicScaling, p.SetDynamicscalingenabled)
	values.SetBool(m.Volatile, p.SetIsvolatile)
	values.SetInt(values.NonZero(m.NetworkRate), p.SetNetworkrate)

	disk := nested[rootDisk](m.RootDisk)
	values.SetNonEmpty(strings.ToLower(disk.CacheMode.ValueString()), p.SetCachemode)
	values.SetNonEmpty(strings.ToLower(disk.Provisioning.ValueString()), p.SetProvisioningtype)
	values.SetNonEmpty(strings.ToLower(disk.StorageType.ValueString()), p.SetStoragetype)
	values.SetBool(disk.Strict, p.SetDiskofferingstrictness)
	values.SetInt(values.NonZero(disk.Size), p.SetRootdisksize)
	values.SetString(disk.Tags, p.SetTags)
	inBytes.set(rates(nested[byteRates](m.Rates)), p)
	inIOPS.set(rates(m.iopsRates), p)
	nested[diskIOPS](m.IOPS).setIOPS(p)
	return p
}
