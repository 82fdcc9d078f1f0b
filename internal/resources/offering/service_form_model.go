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
	Planner        types.String `tfsdk:"deployment_planner"`
	DiskOfferingID types.String `tfsdk:"disk_offering_id"`
	DomainIDs      types.Set    `tfsdk:"domain_ids"`
	ZoneIDs        types.Set    `tfsdk:"zone_ids"`
	DynamicScaling types.Bool   `tfsdk:"dynamic_scaling_enabled"`
	Volatile       types.Bool   `tfsdk:"is_volatile"`
	NetworkRate    types.Int64  `tfsdk:"network_rate"`
	RootDisk       types.Object `tfsdk:"disk_offering"`
	Rates          types.Object `tfsdk:"disk_hypervisor"`
	IOPS           types.Object `tfsdk:"disk_storage"`
	GPU            types.Object `tfsdk:"gpu"`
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

type diskRates struct {
	Read           types.Int64 `tfsdk:"bytes_read_rate"`
	ReadMax        types.Int64 `tfsdk:"bytes_read_rate_max"`
	ReadMaxLength  types.Int64 `tfsdk:"bytes_read_rate_max_length"`
	Write          types.Int64 `tfsdk:"bytes_write_rate"`
	WriteMax       types.Int64 `tfsdk:"bytes_write_rate_max"`
	WriteMaxLength types.Int64 `tfsdk:"bytes_write_rate_max_length"`
}

type diskIOPS struct {
	Customized types.Bool  `tfsdk:"customized_iops"`
	Reserve    types.Int64 `tfsdk:"hypervisor_snapshot_reserve"`
	Min        types.Int64 `tfsdk:"min_iops"`
	Max        types.Int64 `tfsdk:"max_iops"`
}

var formArguments = args.Join(computeArguments, gpuArguments,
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
		"disk_offering.cache_mode":        unappliedOr(types.StringValue("none")),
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
	cacheMode := attrs.OneOf("`none`, `writeback`, `writethrough` or `hypervisor_default`.", "none", "writeback", "writethrough", "hypervisor_default")
	rates := map[string]schema.Attribute{}
	for _, way := range []string{"read", "write"} {
		rates["bytes_"+way+"_rate"] = attrs.RequiredInt64("The limit on "+way+"s in bytes a second, or 0 for none.", notNegative)
		rates["bytes_"+way+"_rate_max"] = attrs.RequiredInt64("The limit on a burst of "+way+"s.", notNegative)
		rates["bytes_"+way+"_rate_max_length"] = attrs.RequiredInt64("The seconds that a burst of "+way+"s may last.", notNegative)
	}
	return map[string]schema.Attribute{
		"deployment_planner":      attrs.OptionalComputed("The planner that picks a host, such as `UserDispersingPlanner`."),
		"disk_offering_id":        attrs.OptionalComputed("The ID of a disk offering for the root volume, in place of the three `disk_` objects.", validate.ID),
		"domain_ids":              sdkv2.OptionalSet(domainsText, validate.ID),
		"zone_ids":                sdkv2.OptionalSet(zonesText, validate.ID),
		"dynamic_scaling_enabled": attrs.OptionalComputedBool("Whether a running instance can be resized."),
		"is_volatile":             attrs.BoolWithDefault("Whether each reboot erases the root volume. Defaults to false.", false),
		"network_rate":            attrs.OptionalComputedInt64("The limit on an instance's traffic in Mbit/s, or 0 for the server's setting.", notNegative),
		"disk_offering": object("The root volume.", map[string]schema.Attribute{
			"cache_mode":               cacheMode,
			"disk_offering_strictness": schema.BoolAttribute{MarkdownDescription: "Whether an instance must keep this disk offering.", Required: true},
			"provisioning_type":        attrs.OneOf(provisioningText, "thin", "sparse", "fat"),
			"root_disk_size":           number("The size in GiB. When omitted, it is the template's."),
			"storage_type":             attrs.OneOf(storageTypeText, "shared", "local"),
			"storage_tags":             schema.StringAttribute{MarkdownDescription: storageTagsText, Optional: true},
		}),
		"gpu":             gpuAttribute(),
		"disk_hypervisor": object("The limits that the hypervisor puts on the root volume.", rates),
		"disk_storage": object("The IOPS that managed storage gives the root volume.", map[string]schema.Attribute{
			"customized_iops":             schema.BoolAttribute{MarkdownDescription: "Whether an instance chooses its own IOPS.", Optional: true},
			"hypervisor_snapshot_reserve": number("The room for snapshots, in per cent of the volume."),
			"min_iops":                    number("The IOPS that are guaranteed."),
			"max_iops":                    number("The limit on IOPS."),
		}),
	}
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
	m.DomainIDs, m.ZoneIDs = values.StringSet(m.DomainIDs, values.SplitList(o.Domainid)), values.StringSet(m.ZoneIDs, values.SplitList(o.Zoneid))
	m.DynamicScaling, m.Volatile = types.BoolValue(o.Dynamicscalingenabled), types.BoolValue(o.Isvolatile)
}

// linkFromAPI takes whether the offering is linked to a disk offering, which the reply does not tell.
func (m *form) linkFromAPI(o *cloudstack.ServiceOffering, linked bool) {
	switch {
	case linked:
		// The reply describes that disk offering, which the three objects do not manage.
		m.DiskOfferingID = types.StringValue(o.Diskofferingid)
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
	cacheMode := cmp.Or(o.CacheMode, "none")
	unusualKind := o.Storagetype == "local" || o.Provisioningtype != "thin" || !strings.EqualFold(cacheMode, "none")
	unusual := unusualKind || o.Rootdisksize > 0 || o.Storagetags != "" || o.Diskofferingstrictness
	m.RootDisk = readNested(m.RootDisk, fill && unusual, func(d rootDisk) rootDisk {
		return rootDisk{
			CacheMode: values.StringIgnoreCase(d.CacheMode, cacheMode), Strict: types.BoolValue(o.Diskofferingstrictness),
			Provisioning: values.StringIgnoreCase(d.Provisioning, o.Provisioningtype), Size: values.Int64(d.Size, o.Rootdisksize),
			StorageType: values.StringIgnoreCase(d.StorageType, o.Storagetype), Tags: values.CommaList(d.Tags, o.Storagetags),
		}
	})
	limited := o.DiskBytesReadRate+o.DiskBytesReadRateMax+o.DiskBytesWriteRate+o.DiskBytesWriteRateMax > 0
	m.Rates = readNested(m.Rates, fill && limited, func(diskRates) diskRates {
		return diskRates{
			types.Int64Value(o.DiskBytesReadRate), types.Int64Value(o.DiskBytesReadRateMax), types.Int64Value(o.DiskBytesReadRateMaxLength),
			types.Int64Value(o.DiskBytesWriteRate), types.Int64Value(o.DiskBytesWriteRateMax), types.Int64Value(o.DiskBytesWriteRateMaxLength),
		}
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
	setIDs(m.DomainIDs, p.SetDomainid)
	setIDs(m.ZoneIDs, p.SetZoneid)
	values.SetBool(m.DynamicScaling, p.SetDynamicscalingenabled)
	values.SetBool(m.Volatile, p.SetIsvolatile)
	values.SetInt(values.NonZero(m.NetworkRate), p.SetNetworkrate)

	disk, rates, iops := nested[rootDisk](m.RootDisk), nested[diskRates](m.Rates), nested[diskIOPS](m.IOPS)
	values.SetNonEmpty(strings.ToLower(disk.CacheMode.ValueString()), p.SetCachemode)
	values.SetNonEmpty(strings.ToLower(disk.Provisioning.ValueString()), p.SetProvisioningtype)
	values.SetNonEmpty(strings.ToLower(disk.StorageType.ValueString()), p.SetStoragetype)
	values.SetBool(disk.Strict, p.SetDiskofferingstrictness)
	values.SetInt(values.NonZero(disk.Size), p.SetRootdisksize)
	values.SetString(disk.Tags, p.SetTags)
	values.SetInt(rates.Read, p.SetBytesreadrate)
	values.SetInt(rates.ReadMax, p.SetBytesreadratemax)
	values.SetInt(rates.ReadMaxLength, p.SetBytesreadratemaxlength)
	values.SetInt(rates.Write, p.SetByteswriterate)
	values.SetInt(rates.WriteMax, p.SetByteswriteratemax)
	values.SetInt(rates.WriteMaxLength, p.SetByteswriteratemaxlength)
	values.SetInt(iops.Reserve, p.SetHypervisorsnapshotreserve)
	values.SetInt(iops.Min, p.SetMiniops)
	values.SetInt(iops.Max, p.SetMaxiops)
	// The server drops the IOPS unless it is told that they are not customized.
	if !iops.Customized.IsNull() || !iops.Min.IsNull() || !iops.Max.IsNull() {
		p.SetCustomizediops(iops.Customized.ValueBool())
	}
	return p
}
