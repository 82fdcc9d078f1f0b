package image

import (
	"cmp"
	"context"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/service/image"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

var template = &lifecycle.Definition[templateModel, cloudstack.Template]{
	Name:   "template",
	Schema: templateSchema,
	Arguments: args.Join(imageArguments, args.Table{
		"url":              {Edit: args.Decided, Omitted: args.Planned},
		"volume_id":        {Edit: args.Decided, Omitted: args.Planned, Unreported: true},
		"snapshot_id":      {Edit: args.Decided, Omitted: args.Planned, Unreported: true},
		"format":           {Edit: args.InPlace, Omitted: args.ServerChooses},
		"hypervisor":       {Edit: args.Replaces, Omitted: args.ServerChooses},
		"os_type":          {Edit: args.InPlace},
		"details":          {Edit: args.InPlace},
		"template_tag":     {Edit: args.InPlace, Default: types.StringValue("")},
		"template_type":    {Edit: args.InPlace, Default: types.StringValue(userTemplate)},
		"ssh_key_enabled":  {Edit: args.InPlace, Default: types.BoolValue(false)},
		"requires_hvm":     {Edit: args.InPlace, Default: types.BoolValue(true)},
		"deploy_as_is":     {Edit: args.Replaces, Default: types.BoolValue(false)},
		"for_cks":          {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.21"},
		"is_ready_timeout": {Edit: args.Local},
		"userdata_link":    {Edit: args.InPlace},
	}),
	// The zones and the link need what planTemplate asks for.
	Commands: kit.Commands{
		Create: []string{"listTemplates"}, Delete: []string{"deleteTemplate"},
		With:    map[string][]string{"createTemplate": {"volume_id", "snapshot_id"}},
		Without: map[string][]string{"registerTemplate": {"volume_id", "snapshot_id"}},
		Edit: map[string][]string{
			"updateTemplate": {
				"name", "display_text", "os_type", "is_dynamically_scalable", "password_enabled", "format", "for_cks",
				"arch", "details", "template_tag", "template_type", "ssh_key_enabled", "requires_hvm",
			},
			"updateTemplatePermissions": {"is_public", "is_featured", "is_extractable"},
		},
	},
	Owner:        ownerOf,
	OwnerOnly:    true,
	Tags:         &traits.Tagging[cloudstack.Template]{Kind: "Template", Of: tagsOf},
	Timeouts:     traits.Timeouts{Create: time.Hour, Update: time.Hour},
	ReferredToAs: "template",
	Create: func(ctx context.Context, o *kit.Operation, m *templateModel) (*api.Creation[cloudstack.Template], error) {
		if m.isCopy() {
			return copySource(ctx, o, m)
		}
		return registerTemplate(ctx, o, m)
	},
	Finish:  finishTemplate,
	Find:    findTemplate,
	FromAPI: (*templateModel).fromAPI,
	Complete: func(ctx context.Context, o *kit.Operation, m *templateModel, t *cloudstack.Template) error {
		return m.readZones(ctx, o, image.Templates, t)
	},
	Update: updateTemplate,
	Delete: func(ctx context.Context, o *kit.Operation, m *templateModel) error {
		return o.Client.Images.DeleteTemplate(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planTemplate,
	Users: &lifecycle.Users[templateModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *templateModel) []string {
			return o.Client.Images.TemplateUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Template, error) {
		return o.Client.Images.SearchTemplates(ctx, s, "self")
	},
	Narrows: listing.WithinZone,
}

func planTemplate(ctx context.Context, p *planning.Planner[templateModel]) {
	prior, plan := &p.Prior, &p.Plan
	planZones(ctx, p, image.Templates, &p.Config.imageModel, &prior.imageModel, &plan.imageModel, !p.Config.isCopy())
	planSource(p)
	planOSType(ctx, p, &prior.imageModel, &plan.imageModel)
	if p.Config.isCopy() {
		planCopy(ctx, p)
	} else {
		planDownload(ctx, p, &p.Config.imageModel, &plan.imageModel)
	}
	planChecksum(p, &plan.imageModel)
	planSettings(ctx, p)
	planPermissions(ctx, p, &prior.imageModel, &plan.imageModel)
	plan.Link = planLink(prior.Link, plan.Link)
	// A replacement is planned again as a create.
	if !p.Replacing() && !linkOf(prior.Link).equal(linkOf(plan.Link)) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("userdata_link"), "linkUserDataToTemplate")
	}
	checkZones(ctx, p, image.Templates, &prior.imageModel, &plan.imageModel)
}

func findTemplate(ctx context.Context, o *kit.Operation, m *templateModel) (*cloudstack.Template, error) {
	return o.Client.Images.Template(ctx, m.Project.ValueString(), m.ID.ValueString())
}

// finishTemplate edits the new template. Both create commands ignore some settings in silence; as an edit they are applied or refused.
func finishTemplate(ctx context.Context, o *kit.Operation, m, plan *templateModel, made *cloudstack.Template) error {
	if err := m.readZones(ctx, o, image.Templates, made); err != nil {
		return err
	}
	err := updateTemplate(ctx, o, m, plan)
	now, readErr := findTemplate(ctx, o, m)
	if readErr == nil {
		*made = *now
	}
	return cmp.Or(err, readErr)
}

func updateTemplate(ctx context.Context, o *kit.Operation, m, plan *templateModel) error {
	err := updateSettings(ctx, o, m, plan)
	if err == nil {
		err = updatePermissions(ctx, o, m, plan)
	}
	if link := linkOf(plan.Link); err == nil && !link.equal(linkOf(m.Link)) {
		policy := strings.ToUpper(link.Policy.ValueString())
		err = errs.OnAttribute("userdata_link", o.Client.Images.LinkUserData(ctx, m.ID.ValueString(), link.ID.ValueString(), policy))
	}
	if err == nil {
		err = m.updateZones(ctx, o, image.Templates, plan.Zones)
	}
	return err
}

func updateSettings(ctx context.Context, o *kit.Operation, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplateParams{}
	p.SetId(m.ID.ValueString())
	edits, err := m.setSettings(ctx, o.Client, &plan.imageModel, p)
	edits.String(m.Format, plan.Format, p.SetFormat)
	edits.Bool(m.ForCKS, plan.ForCKS, p.SetForcks)
	edits.String(m.Tag, plan.Tag, p.SetTemplatetag)
	edits.Bool(m.SSHKeyEnabled, plan.SSHKeyEnabled, p.SetSshkeyenabled)
	edits.Bool(m.RequiresHVM, plan.RequiresHVM, p.SetRequireshvm)
	m.setArch(&edits, &plan.imageModel, p.SetArch)
	if values.IsSet(plan.Type) {
		edits.String(m.Type, plan.Type, p.SetTemplatetype)
	}
	if err == nil && values.HasChange(m.Details, plan.Details) {
		edits.Any, err = true, m.setDetails(ctx, o, plan.Details, p)
	}
	if err != nil || !edits.Any {
		return err
	}
	if err = o.Client.Images.UpdateTemplate(ctx, p); err == nil {
		// Should a later step fail, state must know which details are now ours.
		m.Details = plan.Details
	}
	return err
}

func updatePermissions(ctx context.Context, o *kit.Operation, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplatePermissionsParams{}
	if p.SetId(m.ID.ValueString()); !m.setPermissions(&plan.imageModel, p) {
		return nil
	}
	return o.Client.Images.UpdateTemplatePermissions(ctx, p)
}
