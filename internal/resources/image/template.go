package image

import (
	"cmp"
	"context"
	"strings"
	"time"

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
		"zones":            {Edit: args.Decided},
		"for_cks":          {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.21"},
		"is_ready_timeout": {Edit: args.Local},
		"userdata_link":    {Edit: args.InPlace},
	}),
	// The zones and the link need what requireTemplateCommands asks for.
	Commands: kit.Commands{
		Create: []string{"listTemplates"}, Delete: []string{"deleteTemplate"},
		With:    map[string][]string{"createTemplate": {"volume_id", "snapshot_id"}},
		Without: map[string][]string{"registerTemplate": {"volume_id", "snapshot_id"}},
		Edit: map[string][]string{
			"updateTemplate":            {"name", "display_text", "os_type", "is_dynamically_scalable", "password_enabled", "format", "for_cks"},
			"updateTemplatePermissions": {"is_public", "is_featured", "is_extractable"},
		},
	},
	Owner:        ownerOf,
	Tags:         &traits.Tagging[cloudstack.Template]{Kind: "Template", Of: tagsOf},
	Timeouts:     traits.Timeouts{Create: time.Hour, Update: time.Hour},
	ReferredToAs: "template",
	Create: func(ctx context.Context, o *kit.Operation, m *templateModel) (*api.Creation[cloudstack.Template], error) {
		if m.isCopy() {
			return copySource(ctx, o, m)
		}
		return registerTemplate(ctx, o, m)
	},
	Finish:   finishTemplate,
	Find:     findTemplate,
	FromAPI:  (*templateModel).fromAPI,
	Complete: readZones,
	Update:   updateTemplate,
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
	prior, plan, current := &p.Prior, &p.Plan, planning.Current[cloudstack.Template](p)
	planZones(ctx, p, current)
	planSource(p)
	planOSType(ctx, p, &prior.imageModel, &plan.imageModel)
	if p.Config.isCopy() {
		planCopy(ctx, p)
	} else {
		planDownload(ctx, p, &p.Config.imageModel, &plan.imageModel)
	}
	planPermissions(ctx, p, &prior.imageModel, &plan.imageModel)
	plan.Link = planLink(prior.Link, plan.Link)
	requireTemplateCommands(ctx, p, current)
}

// requireTemplateCommands asks for the rights that depend on the values of the link and of the zones.
func requireTemplateCommands(ctx context.Context, p *planning.Planner[templateModel], current planning.Lookup[cloudstack.Template]) {
	// A replacement is planned again as a create.
	if p.Replacing() {
		return
	}
	require := func(argument, command string) {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root(argument), command)
	}
	if !linkOf(p.Prior.Link).equal(linkOf(p.Plan.Link)) {
		require("userdata_link", "linkUserDataToTemplate")
	}
	if !values.IsSet(p.Plan.Zones) || p.Plan.Zones.Equal(p.Prior.Zones) {
		return
	}
	// A new template starts in one zone.
	held := make([]api.Named, 1)
	if !p.Creating {
		t, err := current()
		if err == nil {
			held, err = p.Client.Images.TemplateZones(ctx, t.Projectid, t.Id)
		}
		if err != nil {
			return
		}
	}
	if len(p.Plan.Zones.Elements()) > len(held) {
		require("zones", "copyTemplate")
	}
}

func findTemplate(ctx context.Context, o *kit.Operation, m *templateModel) (*cloudstack.Template, error) {
	return o.Client.Images.Template(ctx, m.Project.ValueString(), m.ID.ValueString())
}

// finishTemplate edits the new template. Both create commands ignore some settings in silence; as an edit they are applied or refused.
func finishTemplate(ctx context.Context, o *kit.Operation, m, plan *templateModel, made *cloudstack.Template) error {
	if err := readZones(ctx, o, m, made); err != nil {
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
	if err == nil && values.IsSet(plan.Zones) && !plan.Zones.Equal(m.Zones) {
		m.Zones = plan.Zones
		err = updateZones(ctx, o, m)
	}
	return err
}

func updateSettings(ctx context.Context, o *kit.Operation, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplateParams{}
	p.SetId(m.ID.ValueString())
	edits, err := m.setSettings(ctx, o.Client, &plan.imageModel, p)
	edits.String(m.Format, plan.Format, p.SetFormat)
	edits.Bool(m.ForCKS, plan.ForCKS, p.SetForcks)
	if err != nil || !edits.Any {
		return err
	}
	return o.Client.Images.UpdateTemplate(ctx, p)
}

func updatePermissions(ctx context.Context, o *kit.Operation, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplatePermissionsParams{}
	if p.SetId(m.ID.ValueString()); !m.setPermissions(&plan.imageModel, p) {
		return nil
	}
	return o.Client.Images.UpdateTemplatePermissions(ctx, p)
}
