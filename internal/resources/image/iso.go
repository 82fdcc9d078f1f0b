package image

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type isoResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*isoResource)(nil)
	_ resource.ResourceWithModifyPlan = (*isoResource)(nil)
)

// NewISO returns the cloudstack_iso resource.
func NewISO() resource.Resource {
	return &isoResource{kit.Resource{Name: "iso"}}
}

type isoModel struct {
	imageModel
	Bootable types.Bool   `tfsdk:"bootable"`
	Checksum types.String `tfsdk:"checksum"`
}

func (r *isoResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An ISO, downloaded from a URL, to install an instance from or to put into its drive. Creation waits until it is ready.",
		Attributes: imageAttributes(map[string]schema.Attribute{
			"url":      attrs.OptionalComputed("Where the server downloads the image. Required, except for an imported ISO."+kit.Unreported, validate.NotEmpty),
			"checksum": sdkv2.Optional("The image's checksum, such as `{SHA-256}` and its digits. It counts only for the download."),
			"bootable": attrs.BoolWithDefault("Whether an instance can be installed from it. Defaults to `true`.", true),
			"os_type":  attrs.OptionalComputed("The description or ID of the guest OS type, which a bootable ISO needs."),
		}),
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (r *isoResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[isoModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Images.ISO, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, config.Project, current.Field(imageProject))
	p.Account(ctx, config.AccountModel, prior.AccountModel, plan.AccountModel, config.Project, &plan.Project, current.Field(imageAccount))
	if p.Creating && config.Zone.IsNull() {
		plan.Zone = values.Coalesce(r.DefaultZone, types.StringValue(allZones))
	}
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Zone, &plan.Zone, current.Field(imageZone)), "zone")
	p.RequiresReplaceIf(!prior.URL.IsNull() && values.HasChange(prior.URL, plan.URL), "url")
	p.ReferenceChanged(prior.OSType, &plan.OSType, current.Field(imageOSType))
	if p.Creating && config.URL.IsNull() {
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to register an ISO")))
	}
	if plan.Bootable.ValueBool() && !prior.Bootable.ValueBool() && values.IsEmpty(config.OSType) {
		p.AddError(errs.OnAttribute("os_type", errors.New("a bootable ISO needs `os_type`; for any other, set `bootable = false`")))
	}
	planDownload(ctx, p, &config.imageModel, &plan.imageModel)
	planPermissions(ctx, p, &prior.imageModel, &plan.imageModel)
	plan.TagsModel = p.PlanTags(config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		warnIfUnresolved(ctx, p, &p.Config.imageModel, &plan.imageModel)
		p.WarnIfUsed("ISO "+prior.Name.String(), r.Client.Images.ISOUsers(ctx, prior.Project.ValueString(), prior.ID.ValueString()), kit.MustBeUnused)
	}
	p.Save(ctx)
}

func (r *isoResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *isoResource) create(ctx context.Context, m *isoModel) error {
	plan, p := *m, &cloudstack.RegisterIsoParams{}
	values.SetBool(m.Bootable, p.SetBootable)
	values.SetString(m.Checksum, p.SetChecksum)
	projectID, err := m.setDownload(ctx, r.Provider, m.Zone, p)
	if err != nil {
		return err
	}
	creation, err := r.Client.Images.RegisterISO(ctx, p)
	if err != nil {
		return err
	}
	m.ID = types.StringValue(creation.ID)
	if err := r.Client.Images.AwaitISO(ctx, projectID, creation.ID); err != nil {
		return errs.OnAttribute("url", err)
	}
	if err := r.read(ctx, m); err != nil {
		return err
	}
	// Registering ignores some settings in silence; as an edit they are applied or refused.
	return r.update(ctx, m, &plan)
}

func (r *isoResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *isoResource) read(ctx context.Context, m *isoModel) error {
	t, err := r.Client.Images.ISO(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, t)
		m.Bootable = types.BoolValue(t.Bootable)
	}
	return err
}

func (r *isoResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *isoResource) update(ctx context.Context, m, plan *isoModel) error {
	own, shared := &cloudstack.UpdateIsoParams{}, &cloudstack.UpdateIsoPermissionsParams{}
	own.SetId(m.ID.ValueString())
	shared.SetId(m.ID.ValueString())
	edits, err := m.setSettings(ctx, r.Client, &plan.imageModel, own)
	if edits.Bool(m.Bootable, plan.Bootable, own.SetBootable); err == nil && edits.Any {
		err = r.Client.Images.UpdateISO(ctx, own)
	}
	if err == nil && m.setPermissions(&plan.imageModel, shared) {
		err = r.Client.Images.UpdateISOPermissions(ctx, shared)
	}
	if err != nil {
		return err
	}
	return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "ISO", m.ID, m.Project)
}

func (r *isoResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *isoModel) error {
		return r.Client.Images.DeleteISO(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
