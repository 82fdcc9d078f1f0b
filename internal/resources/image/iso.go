package image

import (
	"context"
	"errors"
	"time"

	"terraform-provider-cloudstack/internal/service/image"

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
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type isoModel struct {
	imageModel
	Bootable types.Bool `tfsdk:"bootable"`
}

var iso = &lifecycle.Definition[isoModel, cloudstack.Template]{
	Name:   "iso",
	Schema: isoSchema,
	Arguments: args.Join(imageArguments, args.Table{
		"url":      {Edit: args.Decided, Omitted: args.Planned, Unreported: true},
		"bootable": {Edit: args.InPlace},
		"os_type":  {Edit: args.InPlace, Omitted: args.ServerChooses},
	}),
	Commands: kit.Commands{
		Create: []string{"registerIso", "listIsos"}, Delete: []string{"deleteIso"},
		Edit: map[string][]string{
			"updateIso":            {"name", "display_text", "os_type", "is_dynamically_scalable", "password_enabled", "bootable", "arch"},
			"updateIsoPermissions": {"is_public", "is_featured", "is_extractable"},
		},
	},
	Owner:        ownerOf,
	OwnerOnly:    true,
	Tags:         &traits.Tagging[cloudstack.Template]{Kind: "ISO", Of: tagsOf},
	Timeouts:     traits.Timeouts{Create: time.Hour, Update: time.Hour},
	ReferredToAs: "ISO",
	Create:       registerISO,
	// Registering ignores some settings in silence; as an edit they are applied or refused.
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *isoModel, made *cloudstack.Template) error {
		if err := m.readZones(ctx, o, image.ISOs, made); err != nil {
			return err
		}
		return updateISO(ctx, o, m, plan)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *isoModel) (*cloudstack.Template, error) {
		return o.Client.Images.ISO(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *isoModel, t *cloudstack.Template) {
		m.fromAPI(t)
		m.Bootable = types.BoolValue(t.Bootable)
	},
	Complete: func(ctx context.Context, o *kit.Operation, m *isoModel, t *cloudstack.Template) error {
		return m.readZones(ctx, o, image.ISOs, t)
	},
	Update: updateISO,
	Delete: func(ctx context.Context, o *kit.Operation, m *isoModel) error {
		return o.Client.Images.DeleteISO(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planISO,
	Users: &lifecycle.Users[isoModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *isoModel) []string {
			return o.Client.Images.ISOUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Template, error) {
		return o.Client.Images.SearchISOs(ctx, s, "self")
	},
	Narrows: listing.WithinZone,
}

func isoSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An ISO, downloaded from a URL, to install an instance from or to put into its drive. Creation waits until it is ready.",
		Attributes: imageAttributes(map[string]schema.Attribute{
			"url": attrs.OptionalComputed("Where the server downloads the image. Required, except for an imported ISO."+
				" Naming another forces a replacement.", validate.NotEmpty),
			"bootable": attrs.BoolWithDefault("Whether an instance can be installed from it. Defaults to `true`.", true),
			"os_type":  attrs.OptionalComputed("The description or ID of the guest OS type, which a bootable ISO needs."),
		}),
	}
}

func planISO(ctx context.Context, p *planning.Planner[isoModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	planZones(ctx, p, image.ISOs, &config.imageModel, &prior.imageModel, &plan.imageModel, true)
	// Without a URL in state, nothing shows that the configured one is another.
	p.RequiresReplaceIf(!prior.URL.IsNull() && values.HasChange(prior.URL, plan.URL), "url")
	planOSType(ctx, p, &prior.imageModel, &plan.imageModel)
	if p.Creating && config.URL.IsNull() {
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to register an ISO")))
	}
	if plan.Bootable.ValueBool() && !prior.Bootable.ValueBool() && values.IsEmpty(config.OSType) {
		p.AddError(errs.OnAttribute("os_type", errors.New("a bootable ISO needs `os_type`; for any other, set `bootable = false`")))
	}
	planDownload(ctx, p, &config.imageModel, &plan.imageModel)
	planChecksum(p, &plan.imageModel)
	planPermissions(ctx, p, &prior.imageModel, &plan.imageModel)
	checkZones(ctx, p, image.ISOs, &prior.imageModel, &plan.imageModel)
}

func registerISO(ctx context.Context, o *kit.Operation, m *isoModel) (*api.Creation[cloudstack.Template], error) {
	p := &cloudstack.RegisterIsoParams{}
	values.SetBool(m.Bootable, p.SetBootable)
	if err := m.setDownload(ctx, o, p); err != nil {
		return nil, err
	}
	creation, err := o.Client.Images.RegisterISO(ctx, p)
	if err != nil {
		return nil, err
	}
	return api.Begun(creation.ID, func(ctx context.Context) (*cloudstack.Template, error) {
		return nil, errs.OnAttribute("url", o.Client.Images.AwaitISO(ctx, o.Owner.ProjectID, creation.ID))
	}), nil
}

func updateISO(ctx context.Context, o *kit.Operation, m, plan *isoModel) error {
	own, shared := &cloudstack.UpdateIsoParams{}, &cloudstack.UpdateIsoPermissionsParams{}
	own.SetId(m.ID.ValueString())
	shared.SetId(m.ID.ValueString())
	edits, err := m.setSettings(ctx, o.Client, &plan.imageModel, own)
	m.setArch(&edits, &plan.imageModel, own.SetArch)
	if edits.Bool(m.Bootable, plan.Bootable, own.SetBootable); err == nil && edits.Any {
		err = o.Client.Images.UpdateISO(ctx, own)
	}
	if err == nil && m.setPermissions(&plan.imageModel, shared) {
		err = o.Client.Images.UpdateISOPermissions(ctx, shared)
	}
	if err == nil {
		err = m.updateZones(ctx, o, image.ISOs, plan.Zones)
	}
	return err
}
