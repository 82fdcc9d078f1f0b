package image

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/userdata"
)

type userDataResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*userDataResource)(nil)
	_ resource.ResourceWithModifyPlan = (*userDataResource)(nil)
)

// NewUserData returns the cloudstack_user_data resource.
func NewUserData() resource.Resource {
	return &userDataResource{kit.Resource{Name: "user_data"}}
}

type userDataModel struct {
	ID               types.String `tfsdk:"id"`
	Name             types.String `tfsdk:"name"`
	Content          types.String `tfsdk:"userdata"`
	WriteOnly        types.String `tfsdk:"userdata_wo"`
	WriteOnlyVersion types.Int64  `tfsdk:"userdata_wo_version"`
	Params           types.Set    `tfsdk:"params"`
	kit.AccountModel
	ProjectID types.String `tfsdk:"project_id"`
}

func (r *userDataResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Registered user data, for instances and templates to refer to by ID. The server cannot edit it," +
			" and allows each name and each content once in an account.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.RequiresReplace(attrs.Required("The name.", validate.NotEmpty)),
			"userdata": schema.StringAttribute{
				MarkdownDescription: "The content: plain text, or the base64 of text in any encoding or of gzip data. Changing the content forces a replacement.",
				Optional:            true,
				Validators:          []validator.String{validate.NotEmpty, validate.UserDataSize, stringvalidator.ExactlyOneOf(path.MatchRoot("userdata_wo"))},
				PlanModifiers:       []planmodifier.String{modify.SameUserData},
			},
			"userdata_wo": schema.StringAttribute{
				MarkdownDescription: "The content, kept out of the plan and the state. Needs `userdata_wo_version`.",
				Optional:            true, WriteOnly: true,
				Validators: []validator.String{validate.NotEmpty, validate.UserDataSize, stringvalidator.AlsoRequires(path.MatchRoot("userdata_wo_version"))},
			},
			"userdata_wo_version": schema.Int64Attribute{
				MarkdownDescription: "Change this number to register `userdata_wo` anew, which forces a replacement.",
				Optional:            true, Validators: []validator.Int64{int64validator.AlsoRequires(path.MatchRoot("userdata_wo"))},
			},
			"params": schema.SetAttribute{
				MarkdownDescription: "The variables that instances fill through `userdata_details`. Changing them forces a replacement.",
				ElementType:         types.StringType, Optional: true, Computed: true,
				Validators:    []validator.Set{setvalidator.ValueStringsAre(validate.NotEmpty, validate.NoComma)},
				PlanModifiers: []planmodifier.Set{modify.NullIfOmitted, modify.RequiresReplace},
			},
			"account": sdkv2.Optional("The owning account, if not the caller's. Needs `domain_id`. Another account forces a replacement; a renamed one does not.",
				stringvalidator.AlsoRequires(path.MatchRoot("domain_id")), stringvalidator.ConflictsWith(path.MatchRoot("project_id"))),
			"domain_id":  sdkv2.Optional("The ID of the account's domain. Naming another forces a replacement.", validate.ID),
			"project_id": attrs.RequiresReplace(attrs.OptionalComputed("The ID of the owning project. Defaults to the provider's `project`.", validate.ID)),
		},
	}
}

func (m *userDataModel) fromAPI(data *cloudstack.UserData) {
	m.ID, m.Name = types.StringValue(data.Id), types.StringValue(data.Name)
	m.Params = values.StringSet(m.Params, values.SplitList(data.Params))
	// The owner never changes, and older servers may not name it.
	m.ProjectID = values.String(m.ProjectID, cmp.Or(data.Projectid, m.ProjectID.ValueString()))
	// 0.6.0 took only base64, so the argument may hold that of any bytes.
	if content, err := userdata.Decode(data.Userdata); err == nil && m.WriteOnlyVersion.IsNull() && m.Content.ValueString() != data.Userdata {
		m.Content = values.UserData(m.Content, content)
	}
}

// ModifyPlan compares with the server's object, so that declaring what an
// import left out, or moving the same content to userdata_wo, replaces nothing.
func (r *userDataResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[userDataModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	if r.planContentAndOwner(ctx, p); p.Replacing() {
		p.WarnIfUsed("User data "+p.Prior.Name.String(), r.Client.Images.UserDataUsers(ctx, p.Prior.ProjectID.ValueString(), p.Prior.ID.ValueString()),
			kit.MustBeUnused+" The new one then needs another name.")
	}
}

func (r *userDataResource) planContentAndOwner(ctx context.Context, p *kit.Planner[userDataModel]) {
	if p.Plan.Content.Equal(p.Prior.Content) && p.Plan.WriteOnlyVersion.Equal(p.Prior.WriteOnlyVersion) &&
		p.Plan.Account.Equal(p.Prior.Account) && p.Plan.DomainID.Equal(p.Prior.DomainID) {
		return
	}
	data, err := r.Client.Images.UserData(ctx, p.Prior.ProjectID.ValueString(), p.Prior.ID.ValueString())
	if p.AddError(err) {
		return
	}
	p.RequiresReplaceAccount(ctx, "account", p.Prior.AccountModel, p.Plan.AccountModel, func() (api.Named, error) { return api.Named{ID: data.Domainid, Name: data.Account}, nil })
	if content := p.Config.content(); content.IsUnknown() || userdata.Parse(content.ValueString()).Base64() != data.Userdata {
		p.RequiresReplaceIf(!p.Plan.Content.Equal(p.Prior.Content), "userdata")
		p.RequiresReplaceIf(!p.Plan.WriteOnlyVersion.Equal(p.Prior.WriteOnlyVersion), "userdata_wo_version")
	}
}

func (m *userDataModel) content() types.String {
	return values.Coalesce(m.Content, m.WriteOnly)
}

func (r *userDataResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var config userDataModel
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userDataModel) error { return r.create(ctx, m, config.content()) }, r.read)
	}
}

func (r *userDataResource) create(ctx context.Context, m *userDataModel, content types.String) error {
	p := &cloudstack.RegisterUserDataParams{}
	p.SetName(m.Name.ValueString())
	p.SetUserdata(userdata.Parse(content.ValueString()).Base64())
	values.SetString(m.Account, p.SetAccount)
	values.SetString(m.DomainID, p.SetDomainid)
	if values.IsSet(m.Params) {
		p.SetParams(strings.Join(values.ToSlice(m.Params), ","))
	}
	project := m.ProjectID
	if project.IsUnknown() && values.IsEmpty(m.Account) {
		project = r.DefaultProject
	}
	if _, err := kit.Resolve(ctx, "project_id", project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	creation, err := r.Client.Images.RegisterUserData(ctx, p)
	data, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		projectID, _ := p.GetProjectid()
		m.ProjectID = values.String(m.ProjectID, cmp.Or(data.Projectid, projectID))
	}
	return err
}

func (r *userDataResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *userDataResource) read(ctx context.Context, m *userDataModel) error {
	data, err := r.Client.Images.UserData(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(data)
	}
	return err
}

// Update only records the plan: what reaches it changes nothing on the server.
func (r *userDataResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *userDataResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userDataModel) error {
		data, err := r.Client.Images.UserData(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		if err == nil {
			data.Projectid = cmp.Or(data.Projectid, m.ProjectID.ValueString())
			err = r.Client.Images.DeleteUserData(ctx, data)
		}
		return err
	})
}
