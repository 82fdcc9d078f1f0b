package image

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/userdata"
)

type userDataModel struct {
	lifecycle.IDModel
	traits.OwnerByIDModel
	Name             types.String `tfsdk:"name"`
	Content          types.String `tfsdk:"userdata"`
	WriteOnly        types.String `tfsdk:"userdata_wo"`
	WriteOnlyVersion types.Int64  `tfsdk:"userdata_wo_version"`
	Params           types.Set    `tfsdk:"params"`
}

var userData = &lifecycle.Definition[userDataModel, cloudstack.UserData]{
	Name:      "user_data",
	Schema:    userDataSchema,
	Arguments: args.Table{"name": {Edit: args.Replaces}, "userdata": {Edit: args.Decided, WriteOnly: true}, "params": {Edit: args.Decided}},
	Commands:  kit.Commands{Create: []string{"registerUserData", "listUserData"}, Delete: []string{"deleteUserData"}},
	Owner: func(data *cloudstack.UserData) traits.Holder {
		return traits.Holder{ProjectID: data.Projectid, Project: data.Project, Account: data.Account, DomainID: data.Domainid}
	},
	Create:  registerUserData,
	Find:    findUserData,
	FromAPI: (*userDataModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *userDataModel) error {
		data, err := findUserData(ctx, o, m)
		if err != nil {
			return err
		}
		data.Projectid = cmp.Or(data.Projectid, m.ProjectID.ValueString())
		return o.Client.Images.DeleteUserData(ctx, data)
	},
	Validate: func(config *userDataModel, diags *diag.Diagnostics) {
		if config.content().IsNull() {
			diags.AddAttributeError(path.Root("userdata"), "Missing content", "`userdata` or `userdata_wo` must be set.")
		}
	},
	Plan: func(_ context.Context, p *planning.Planner[userDataModel]) {
		planContent(p)
		planParams(p)
	},
	Users: &lifecycle.Users[userDataModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *userDataModel) []string {
			return o.Client.Images.UserDataUsers(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused + " The new one then needs another name.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.UserData, error) {
		return o.Client.Images.SearchUserData(ctx, s)
	},
}

func userDataSchema() schema.Schema {
	content := attrs.Optional("The content: plain text, or the base64 of text in any encoding or of gzip data. Changing the content forces a replacement.",
		validate.NotEmpty, validate.UserDataSize)
	return schema.Schema{
		MarkdownDescription: "Registered user data, for instances and templates to refer to by ID. The server cannot edit it," +
			" and allows each name and each content once in an account.",
		Attributes: map[string]schema.Attribute{
			"name":     attrs.Required("Name of the user data.", validate.NotEmpty),
			"userdata": attrs.WithPlanModifiers(content, modify.SameUserData),
			"params": schema.SetAttribute{
				MarkdownDescription: "The variables that instances fill through `userdata_details`. Changing them, also to `[]`, forces a replacement." +
					" Removing the argument is an error.",
				ElementType: types.StringType, Optional: true, Computed: true,
				Validators:    []validator.Set{setvalidator.ValueStringsAre(validate.NotEmpty, validate.NoComma)},
				PlanModifiers: []planmodifier.Set{modify.NullIfOmitted},
			},
		},
	}
}

func (m *userDataModel) fromAPI(data *cloudstack.UserData) {
	m.ID, m.Name = types.StringValue(data.Id), types.StringValue(data.Name)
	params, writeOnly := userdata.Unmarked(values.SplitList(data.Params))
	m.Params = values.StringSet(m.Params, params)
	// 0.6.0 took only base64, so the argument may hold that of any bytes.
	if content, err := userdata.Decode(data.Userdata); err == nil && !writeOnly && m.WriteOnlyVersion.IsNull() && m.Content.ValueString() != data.Userdata {
		m.Content = values.UserData(m.Content, content)
	}
}

func (m *userDataModel) content() types.String {
	return values.Coalesce(m.Content, m.WriteOnly)
}

// planContent compares with the server's content, so that moving the same to userdata_wo replaces nothing.
func planContent(p *planning.Planner[userDataModel]) {
	edited, resent := !p.Plan.Content.Equal(p.Prior.Content), !p.Plan.WriteOnlyVersion.Equal(p.Prior.WriteOnlyVersion)
	if p.Creating || !edited && !resent {
		return
	}
	data, err := planning.Current[cloudstack.UserData](p)()
	if p.AddError(err) {
		return
	}
	held, _ := userdata.Decode(data.Userdata)
	if content := p.Config.content(); content.IsUnknown() || !userdata.Parse(content.ValueString()).Equal(held) {
		p.RequiresReplaceIf(edited, "userdata")
		p.RequiresReplaceIf(resent, "userdata_wo_version")
	}
}

func planParams(p *planning.Planner[userDataModel]) {
	if values.IsSet(p.Prior.Params) && p.Config.Params.IsNull() && !p.Replacing() {
		p.AddError(errs.OnAttribute("params", errors.New("`params` cannot be removed, since the server cannot edit user data."+
			" Put it back to keep the user data, or set it to [] to replace the user data")))
	}
	p.RequiresReplaceIf(values.HasChange(p.Prior.Params, p.Plan.Params), "params")
}

func registerUserData(ctx context.Context, o *kit.Operation, m *userDataModel) (*api.Creation[cloudstack.UserData], error) {
	p := &cloudstack.RegisterUserDataParams{}
	p.SetName(m.Name.ValueString())
	p.SetUserdata(userdata.Parse(o.Secret("userdata", m.Content).ValueString()).Base64())
	params := values.ToSlice(m.Params)
	if !m.WriteOnlyVersion.IsNull() {
		params = append(params, userdata.WriteOnlyMark)
	}
	values.SetNonEmpty(strings.Join(params, ","), p.SetParams)
	o.Owner.Set(p)
	// Older servers do not name the project in their reply.
	m.ProjectID = values.Stable(m.ProjectID, o.Owner.ProjectID)
	return o.Client.Images.RegisterUserData(ctx, p)
}

func findUserData(ctx context.Context, o *kit.Operation, m *userDataModel) (*cloudstack.UserData, error) {
	return o.Client.Images.UserData(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
}
