package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/image"
)

type osTypeModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.TimeoutsModel
	Description types.String `tfsdk:"description"`
	Category    types.String `tfsdk:"category"`
}

var osType = &lifecycle.Definition[osTypeModel, cloudstack.OsType]{
	Name:      "os_type",
	Schema:    osTypeSchema,
	Arguments: args.Table{"description": {Edit: args.InPlace}, "category": {Edit: args.Decided}},
	Commands: kit.Commands{
		Create: []string{"addGuestOs", "listOsTypes"}, Delete: []string{"removeGuestOs"},
		Edit: map[string][]string{"updateGuestOs": {"description", "category"}},
	},
	ReferredToAs: image.OSTypeKind,
	NameArgument: "description",
	Create: func(ctx context.Context, o *kit.Operation, m *osTypeModel) (*api.Creation[cloudstack.OsType], error) {
		categoryID, err := kit.Resolve(ctx, "category", m.Category, o.Client.Images.OSCategoryID, nil)
		if err != nil {
			return nil, err
		}
		return o.Client.Images.AddOSType(ctx, categoryID, m.Description.ValueString())
	},
	Find: findOSType,
	FromAPI: func(m *osTypeModel, t *cloudstack.OsType) {
		m.ID, m.Description = types.StringValue(t.Id), types.StringValue(t.Description)
	},
	Complete: readCategory,
	Update:   updateOSType,
	Delete: func(ctx context.Context, o *kit.Operation, m *osTypeModel) error {
		return o.Client.Images.RemoveOSType(ctx, m.ID.ValueString())
	},
	Plan: planOwnOSType,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *osTypeModel) ([]string, error) {
		// A type that is gone already leaves nothing to guard.
		if _, err := findOSType(ctx, o, m); err != nil {
			return nil, err
		}
		return o.Client.Images.OSTypeDependants(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.OsType, error) {
		found, err := o.Client.Images.SearchOSTypes(ctx, s)
		return slices.DeleteFunc(found, func(t *cloudstack.OsType) bool { return !t.Isuserdefined }), err
	},
	Label: func(t *cloudstack.OsType) string { return t.Description },
}

func osTypeSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A guest OS type of your own, for the `os_type` of templates, ISOs and instances." +
			" `cloudstack_os_mapping` tells the hypervisor what it is." +
			" The server would remove a type that is in use, and no instance could then be made from its images." +
			" So the provider refuses that, unless `force_destroy` is set. To drop a type and give its images another in one apply, it needs `create_before_destroy`." +
			" Built-in types cannot be removed, and the list resource leaves them out.",
		Attributes: map[string]schema.Attribute{
			"description": attrs.Required("The name that the OS type goes by. No other type may have it, in any letter case.", notBlank, validate.FitsParameter),
			"category": attrs.Required("The name or ID of the category, such as `Debian`, `Windows` or `Other`."+
				" It can be changed in place from CloudStack 4.21. On older servers, a change is an error.", validate.NotEmpty),
		},
	}
}

func findOSType(ctx context.Context, o *kit.Operation, m *osTypeModel) (*cloudstack.OsType, error) {
	return o.Client.Images.OSType(ctx, m.ID.ValueString())
}

// categoryOf asks for the name where the reply lacks it, as on 4.18.
func categoryOf(ctx context.Context, o *kit.Operation, t *cloudstack.OsType) (api.Named, error) {
	if t.Oscategoryname != "" {
		return api.Named{ID: t.Oscategoryid, Name: t.Oscategoryname}, nil
	}
	category, err := o.Client.Images.OSCategory(ctx, t.Oscategoryid)
	if err != nil {
		return api.Named{}, err
	}
	return api.Named{ID: category.Id, Name: category.Name}, nil
}

func readCategory(ctx context.Context, o *kit.Operation, m *osTypeModel, t *cloudstack.OsType) error {
	category, err := categoryOf(ctx, o, t)
	if err == nil {
		m.Category = values.NameOrID(m.Category, category)
	}
	return err
}

func planOwnOSType(ctx context.Context, p *planning.Planner[osTypeModel]) {
	prior, plan := &p.Prior, &p.Plan
	replaced := p.Predecessor(ctx, prior.ID, types.StringNull())
	category := planning.Reference{
		Argument: "category", Prior: prior.Category, Planned: &plan.Category, Resolve: p.Client.Images.OSCategoryID,
		Current: func() (api.Named, error) {
			t, err := planning.Current[cloudstack.OsType](p)()
			if err != nil {
				return api.Named{}, err
			}
			return categoryOf(ctx, p.Operation, t)
		},
	}
	if p.Creating {
		p.CheckName(ctx, category)
	} else if p.Moves(ctx, category) && values.IsKnown(plan.Category) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("category"), "4.21")
	}
	if !p.Creating && !plan.Description.Equal(prior.Description) && strings.EqualFold(plan.Description.ValueString(), prior.Description.ValueString()) {
		p.AddError(errs.OnAttribute("description", errors.New("the server cannot change only the letter case of a description; apply another description first")))
	}
	if replaced == nil || !values.IsSet(plan.Description) {
		return
	}
	namesakes, _ := p.Client.Images.SearchOSTypes(ctx, api.Search{Name: plan.Description.ValueString()})
	if len(namesakes) > 0 && namesakes[0].Id != replaced.ID {
		p.AddError(errs.OnAttribute("description", fmt.Errorf("OS type %s has this description already", namesakes[0].Id)))
	}
}

// updateOSType compares with the server, since a category that was renamed is no other category.
func updateOSType(ctx context.Context, o *kit.Operation, m, plan *osTypeModel) error {
	p := &cloudstack.UpdateGuestOsParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Description, plan.Description, p.SetOsdisplayname)
	if !plan.Category.Equal(m.Category) {
		held, findErr := findOSType(ctx, o, m)
		categoryID, err := kit.Resolve(ctx, "category", plan.Category, o.Client.Images.OSCategoryID, nil)
		if err = cmp.Or(findErr, err); err != nil {
			return err
		}
		edits.String(types.StringValue(held.Oscategoryid), types.StringValue(categoryID), p.SetOscategoryid)
	}
	if !edits.Any {
		return nil
	}
	return o.Client.Images.UpdateOSType(ctx, p)
}
