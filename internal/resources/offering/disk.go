package offering

import (
	"context"
	"errors"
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
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type diskModel struct {
	names
	Size         types.Int64  `tfsdk:"disk_size"`
	Customized   types.Bool   `tfsdk:"customized"`
	StorageType  types.String `tfsdk:"storage_type"`
	Provisioning types.String `tfsdk:"provisioning_type"`
	Tags         types.String `tfsdk:"tags"`
	Display      types.Bool   `tfsdk:"display_offering"`
}

var diskOffering = &lifecycle.Definition[diskModel, cloudstack.DiskOffering]{
	Name:   "disk_offering",
	Schema: diskSchema,
	Arguments: args.Join(nameArguments, args.Table{
		"disk_size":         unapplied,
		"customized":        derived,
		"storage_type":      unappliedOr(types.StringValue("shared")),
		"provisioning_type": unappliedOr(types.StringValue("thin")),
		"tags":              {Edit: args.InPlace, Default: types.StringValue("")},
		"display_offering":  {Edit: args.InPlace, Default: types.BoolValue(true)},
	}),
	Commands:     commandsOf("DiskOffering", "tags", "display_offering"),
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
	return offeringSchema("A disk offering, which sets the size of a data volume and the storage that it goes on."+withdrawn, map[string]schema.Attribute{
		"disk_size":         sdkv2.OptionalInt64("The size in GiB. When omitted, each volume chooses its own.", notNegative),
		"customized":        attrs.OptionalComputedBool("Whether each volume chooses its own size. Defaults to true if `disk_size` is omitted."),
		"storage_type":      attrs.OptionalWord(storageTypeText, "shared", "local"),
		"provisioning_type": attrs.OptionalWord(provisioningText, "thin", "sparse", "fat"),
		"tags": attrs.WithPlanModifiers(attrs.OptionalComputed(storageTagsText+" If this argument was never set, the server's value is left"+
			" alone."), sameTags),
		"display_offering": attrs.OptionalComputedBool("Whether users are shown the offering."),
	})
}

var sameTags = modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList)

func (m *diskModel) fromAPI(o *cloudstack.DiskOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.Size, m.Customized, m.Display = values.Int64(m.Size, o.Disksize), types.BoolValue(o.Iscustomized), types.BoolValue(o.Displayoffering)
	m.StorageType, m.Provisioning = values.StringIgnoreCase(m.StorageType, o.Storagetype), values.StringIgnoreCase(m.Provisioning, o.Provisioningtype)
	m.Tags = values.CommaList(m.Tags, o.Tags)
}

func planDisk(ctx context.Context, p *planning.Planner[diskModel]) {
	config := &p.Config
	if values.IsKnown(config.Customized) && !config.Size.IsUnknown() && config.Customized.ValueBool() != (config.Size.ValueInt64() == 0) {
		p.AddError(errs.OnAttribute("disk_size", errors.New("an offering has either a `disk_size`, or `customized = true`")))
	}
	checkMaker(ctx, p, "")
	// Here "" clears the tags, and does not count as omitted.
	if config.Tags.Equal(types.StringValue("")) && values.IsSet(p.Prior.Tags) {
		p.Plan.Tags = config.Tags
	}
	warnIfWithdrawn(p, &p.Prior.names, &p.Plan.names)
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
	return o.Client.Offerings.CreateDiskOffering(ctx, p)
}

func updateDisk(ctx context.Context, o *kit.Operation, m, plan *diskModel) error {
	p := &cloudstack.UpdateDiskOfferingParams{}
	p.SetId(m.ID.ValueString())
	edits := m.edits(&plan.names, p)
	edits.String(m.Tags, plan.Tags, p.SetTags)
	edits.Bool(m.Display, plan.Display, p.SetDisplayoffering)
	if !edits.Any {
		return nil
	}
	return o.Client.Offerings.UpdateDiskOffering(ctx, p)
}
