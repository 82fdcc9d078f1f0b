// Package image holds what machines are made from: templates and registered user data.
package image

import (
	"cmp"
	"context"
	"strings"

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
	"terraform-provider-cloudstack/internal/userdata"
)

type userDataResource struct{ kit.Resource }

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
	Account          types.String `tfsdk:"account"`
	DomainID         types.String `tfsdk:"domain_id"`
	ProjectID        types.String `tfsdk:"project_id"`
}

func (r *userDataResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Registered user data, for machines and templates to refer to by ID. The server cannot edit it," +
			" and allows each name and each content once in an account.",
		Attributes: map[string]schema.Attribute{
			"id":   kit.ID(),
			"name": kit.Immutable(kit.Required("The name.", kit.NotEmpty)),
			"userdata": schema.StringAttribute{
				MarkdownDescription: "The content: plain text, or the base64 of text or of gzip data. Changing the content forces a replacement.",
				Optional:            true,
				Validators:          []validator.String{kit.NotEmpty, kit.UserDataFits, stringvalidator.ExactlyOneOf(path.MatchRoot("userdata_wo"))},
				PlanModifiers:       []planmodifier.String{kit.SameUserData},
			},
			"userdata_wo": schema.StringAttribute{
				MarkdownDescription: "The content, kept out of the plan and the state. Needs `userdata_wo_version`.",
				Optional:            true, WriteOnly: true,
				Validators: []validator.String{kit.NotEmpty, kit.UserDataFits, stringvalidator.AlsoRequires(path.MatchRoot("userdata_wo_version"))},
			},
			"userdata_wo_version": schema.Int64Attribute{
				MarkdownDescription: "Change this number to register `userdata_wo` anew, which forces a replacement.",
				Optional:            true, Validators: []validator.Int64{int64validator.AlsoRequires(path.MatchRoot("userdata_wo"))},
			},
			"params": schema.SetAttribute{
				MarkdownDescription: "The variables that machines fill through `userdata_details`. Changing them forces a replacement.",
				ElementType:         types.StringType, Optional: true, Computed: true,
				Validators:    []validator.Set{setvalidator.ValueStringsAre(kit.NotEmpty, kit.NoComma)},
				PlanModifiers: []planmodifier.Set{kit.Clearable, kit.Replace},
			},
			"account": kit.Optional("The owning account, if not the caller's. Needs `domain_id`. Naming another forces a replacement.",
				stringvalidator.AlsoRequires(path.MatchRoot("domain_id")), stringvalidator.ConflictsWith(path.MatchRoot("project_id"))),
			"domain_id":  kit.Optional("The ID of the account's domain. Naming another forces a replacement.", kit.IsID),
			"project_id": kit.Immutable(kit.Chosen("The ID of the owning project. Defaults to the provider's `project`.", kit.IsID)),
		},
	}
}

func (m *userDataModel) fill(data *cloudstack.UserData) {
	m.ID, m.Name = types.StringValue(data.Id), types.StringValue(data.Name)
	m.Params = kit.SetOf(m.Params, kit.SplitList(data.Params))
	m.ProjectID = kit.Text(m.ProjectID, data.Projectid)
	// 0.6.0 took only base64, so the argument may hold that of any bytes.
	if content, err := userdata.Decode(data.Userdata); err == nil && m.WriteOnlyVersion.IsNull() && m.Content.ValueString() != data.Userdata {
		m.Content = kit.UserDataSpelling(m.Content, content)
	}
}

// ModifyPlan compares with the server's object, so that declaring what an
// import left out, or moving the same content to userdata_wo, replaces nothing.
func (r *userDataResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[userDataModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	if p.Plan.Content.Equal(p.Prior.Content) && p.Plan.WriteOnlyVersion.Equal(p.Prior.WriteOnlyVersion) &&
		p.Plan.Account.Equal(p.Prior.Account) && p.Plan.DomainID.Equal(p.Prior.DomainID) {
		return
	}
	data, err := r.Client.UserData(ctx, p.Prior.ProjectID.ValueString(), p.Prior.ID.ValueString())
	if p.Fail(err) {
		return
	}
	differs := func(planned types.String, held string) bool {
		return !kit.Empty(planned) && planned.ValueString() != held
	}
	p.ReplaceIf(differs(p.Plan.Account, data.Account), "account")
	p.ReplaceIf(differs(p.Plan.DomainID, data.Domainid), "domain_id")
	if content := p.Config.content(); content.IsUnknown() || userdata.Parse(content.ValueString()).Base64() != data.Userdata {
		p.ReplaceIf(!p.Plan.Content.Equal(p.Prior.Content), "userdata")
		p.ReplaceIf(!p.Plan.WriteOnlyVersion.Equal(p.Prior.WriteOnlyVersion), "userdata_wo_version")
	}
}

func (m *userDataModel) content() types.String {
	return kit.Or(m.Content, m.WriteOnly)
}

func (r *userDataResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m, config userDataModel
	if !kit.Invalid(&resp.Diagnostics, req.Plan.Get(ctx, &m), req.Config.Get(ctx, &config)) {
		r.Created(ctx, req, resp, &m, r.create(ctx, &m, config.content()))
	}
}

func (r *userDataResource) create(ctx context.Context, m *userDataModel, content types.String) error {
	p := &cloudstack.RegisterUserDataParams{}
	p.SetName(m.Name.ValueString())
	p.SetUserdata(userdata.Parse(content.ValueString()).Base64())
	kit.SetString(m.Account, p.SetAccount)
	kit.SetString(m.DomainID, p.SetDomainid)
	if kit.Given(m.Params) {
		p.SetParams(strings.Join(kit.Strings(m.Params), ","))
	}
	project := m.ProjectID
	if project.IsUnknown() && kit.Empty(m.Account) {
		project = r.DefaultProject
	}
	if _, err := kit.Resolve(ctx, "project_id", project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	creation, err := r.Client.RegisterUserData(ctx, p)
	data, err := kit.Await(ctx, &m.ID, creation, err)
	if err == nil {
		projectID, _ := p.GetProjectid()
		m.ProjectID = kit.Text(m.ProjectID, cmp.Or(data.Projectid, projectID))
	}
	return err
}

func (r *userDataResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userDataModel) error {
		data, err := r.Client.UserData(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		if err == nil {
			m.fill(data)
		}
		return err
	})
}

// Update only records the plan: what reaches it changes nothing on the server.
func (r *userDataResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NothingToSend[userDataModel])
}

func (r *userDataResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userDataModel) error {
		data, err := r.Client.UserData(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		if err == nil {
			err = r.Client.DeleteUserData(ctx, data)
		}
		return err
	})
}
