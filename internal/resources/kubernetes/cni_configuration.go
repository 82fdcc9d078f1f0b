package kubernetes

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/userdata"
)

type cniResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*cniResource)(nil)
	_ resource.ResourceWithModifyPlan = (*cniResource)(nil)
)

// NewCNIConfiguration returns the cloudstack_cni_configuration resource.
func NewCNIConfiguration() resource.Resource {
	return &cniResource{kit.Resource{Name: "cni_configuration"}}
}

type cniModel struct {
	kit.TimeoutsModel
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	Content types.String `tfsdk:"cni_config"`
	Params  types.Set    `tfsdk:"params"`
	kit.AccountModel
	ProjectID types.String `tfsdk:"project_id"`
}

func (r *cniResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Cloud-init commands that install a Kubernetes cluster's network plugin. Needs CloudStack 4.21.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.RequiresReplace(attrs.Required("The name, which none of the owner's user data may have.", validate.NotEmpty)),
			"cni_config": attrs.RequiresReplace(attrs.WithPlanModifiers(
				attrs.Required("The content, as text or in base64.", validate.NotEmpty, validate.UserDataSize), modify.SameUserData)),
			"params": schema.SetAttribute{
				MarkdownDescription: "The variables that clusters fill through `cni_config_details`. Changing them forces a replacement.",
				ElementType:         types.StringType, Optional: true, Computed: true,
				Validators:    []validator.Set{setvalidator.ValueStringsAre(validate.NotEmpty, validate.NoComma)},
				PlanModifiers: []planmodifier.Set{modify.NullIfOmitted, modify.RequiresReplace},
			},
			"account":    attrs.Account(),
			"domain_id":  attrs.DomainID(),
			"project_id": attrs.ProjectID(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *cniModel) fromAPI(c *cloudstack.UserData) {
	m.ID, m.Name, m.Params = types.StringValue(c.Id), types.StringValue(c.Name), values.StringSet(m.Params, values.SplitList(c.Params))
	m.Content = values.Stable(m.Content, c.Userdata)
	m.Account, m.DomainID, m.ProjectID = values.Stable(m.Account, c.Account), values.Stable(m.DomainID, c.Domainid), values.Stable(m.ProjectID, c.Projectid)
}

func (r *cniResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[cniModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	p.CheckOwner("account", p.Config.ProjectID, p.Config.Account, p.Config.DomainID)
	p.RequiresReplaceAccount(ctx, "account", p.Prior.AccountModel, p.Plan.AccountModel,
		kit.FindOnce(ctx, r.Client.Kubernetes.CNIConfiguration, p.Prior.ProjectID, p.Prior.ID).Field(func(c *cloudstack.UserData) (string, string) { return c.Domainid, c.Account }))
	if p.Creating {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("cni_config"), "4.21")
	} else if p.Replacing() {
		p.WarnIfUsed("CNI configuration "+p.Prior.Name.String(), r.Client.Kubernetes.CNIConfigurationUsers(ctx, p.Prior.ID.ValueString()),
			"A cluster cannot change its configuration, so each must be replaced too, with all its nodes.")
	}
}

func (r *cniResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *cniResource) create(ctx context.Context, m *cniModel) error {
	owner, err := r.Owner(ctx, "project_id", m.ProjectID, m.Account, m.DomainID)
	if err != nil {
		return err
	}
	creation, err := r.Client.Kubernetes.RegisterCNIConfiguration(ctx, owner, m.Name.ValueString(), userdata.Parse(m.Content.ValueString()).Base64(), values.ToSlice(m.Params))
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *cniResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *cniResource) read(ctx context.Context, m *cniModel) error {
	held, err := r.Client.Kubernetes.CNIConfiguration(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *cniResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *cniResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *cniModel) error {
		return r.Client.Kubernetes.DeleteCNIConfiguration(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	})
}
