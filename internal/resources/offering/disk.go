package offering

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
)

type diskResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*diskResource)(nil)
	_ resource.ResourceWithModifyPlan = (*diskResource)(nil)
)

// NewDiskOffering returns the cloudstack_disk_offering resource.
func NewDiskOffering() resource.Resource {
	return &diskResource{kit.Resource{Name: "disk_offering"}}
}

type diskModel struct {
	names
	Size         types.Int64  `tfsdk:"disk_size"`
	Customized   types.Bool   `tfsdk:"customized"`
	StorageType  types.String `tfsdk:"storage_type"`
	Provisioning types.String `tfsdk:"provisioning_type"`
	Tags         types.String `tfsdk:"tags"`
	Display      types.Bool   `tfsdk:"display_offering"`
}

var diskFixed = kit.Immutable{Arguments: []string{"disk_size", "customized", "storage_type", "provisioning_type"}}

func (r *diskResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = offeringSchema(ctx, "A disk offering, which sizes and places a data volume."+withdrawn, diskFixed, map[string]schema.Attribute{
		"disk_size":         sdkv2.OptionalInt64("The size in GiB. When omitted, each volume chooses its own.", notNegative),
		"customized":        attrs.OptionalComputedBool("Whether each volume chooses its own size. Defaults to whether `disk_size` is omitted."),
		"storage_type":      attrs.OptionalWord(storageTypeText+" Defaults to `shared`.", "shared", "local"),
		"provisioning_type": attrs.OptionalWord(provisioningText+" Defaults to `thin`.", "thin", "sparse", "fat"),
		"tags":              attrs.WithPlanModifiers(attrs.OptionalComputed(storageTagsText+" When omitted, they are left alone."), sameTags),
		"display_offering":  attrs.OptionalComputedBool("Whether users are shown the offering. Defaults to true."),
	})
}

var sameTags = modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList)

func (m *diskModel) fromAPI(o *cloudstack.DiskOffering) {
	m.set(o.Id, o.Name, o.Displaytext)
	m.Size, m.Customized, m.Display = values.Int64(m.Size, o.Disksize), types.BoolValue(o.Iscustomized), types.BoolValue(o.Displayoffering)
	m.StorageType, m.Provisioning = values.StringIgnoreCase(m.StorageType, o.Storagetype), values.StringIgnoreCase(m.Provisioning, o.Provisioningtype)
	m.Tags = values.CommaList(m.Tags, o.Tags)
}

func (r *diskResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[diskModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config := &p.Config
	if values.IsKnown(config.Customized) && !config.Size.IsUnknown() && config.Customized.ValueBool() != (config.Size.ValueInt64() == 0) {
		p.AddError(errs.OnAttribute("disk_size", errors.New("an offering has either a `disk_size`, or `customized = true`")))
	}
	checkMaker(ctx, p, "")
	// Omitted tags are left alone, so only "" can clear them.
	if config.Tags.Equal(types.StringValue("")) && values.IsSet(p.Prior.Tags) {
		p.Plan.Tags = config.Tags
	}
	finishWithdrawable(ctx, p, req, diskFixed, &p.Prior.names, &p.Plan.names)
}

func (r *diskResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *diskResource) create(ctx context.Context, m *diskModel) error {
	p := &cloudstack.CreateDiskOfferingParams{}
	new(names).edits(&m.names, p)
	values.SetInt(values.NonZero(m.Size), p.SetDisksize)
	p.SetCustomized(m.Size.ValueInt64() == 0)
	values.SetNonEmpty(strings.ToLower(m.StorageType.ValueString()), p.SetStoragetype)
	values.SetNonEmpty(strings.ToLower(m.Provisioning.ValueString()), p.SetProvisioningtype)
	values.SetString(m.Tags, p.SetTags)
	values.SetBool(m.Display, p.SetDisplayoffering)
	creation, err := r.Client.Offerings.CreateDiskOffering(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *diskResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
	diskFixed.Refreshed(ctx, req, resp)
}

func (r *diskResource) read(ctx context.Context, m *diskModel) error {
	held, err := r.Client.Offerings.DiskOffering(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *diskResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *diskResource) update(ctx context.Context, m, plan *diskModel) error {
	p := &cloudstack.UpdateDiskOfferingParams{}
	p.SetId(m.ID.ValueString())
	edits := m.edits(&plan.names, p)
	edits.String(m.Tags, plan.Tags, p.SetTags)
	edits.Bool(m.Display, plan.Display, p.SetDisplayoffering)
	if !edits.Any {
		return nil
	}
	return r.Client.Offerings.UpdateDiskOffering(ctx, p)
}

func (r *diskResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *diskModel) error {
		return r.Client.Offerings.DeleteDiskOffering(ctx, m.ID.ValueString())
	})
}
