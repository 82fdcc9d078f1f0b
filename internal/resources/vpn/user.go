package vpn

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type userResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*userResource)(nil)
	_ resource.ResourceWithModifyPlan = (*userResource)(nil)
)

// NewUser returns the cloudstack_vpn_user resource.
func NewUser() resource.Resource {
	return &userResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "vpn_user"}}}
}

type userModel struct {
	kit.TimeoutsModel
	ID                types.String `tfsdk:"id"`
	Name              types.String `tfsdk:"username"`
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
	Project           types.String `tfsdk:"project"`
}

var (
	isUserName = stringvalidator.RegexMatches(regexp.MustCompile(`^[[:alnum:]][[:alnum:]@._-]{2,63}$`), "must be 3 to 64 letters, digits and @._-, and begin with a letter or digit")

	passwordSyntax = regexp.MustCompile(`^[[:alnum:]][[:alnum:]@+=._-]{2,31}$`)
	// RegexMatches would print the password.
	isPassword = validate.String("must be a password that the server takes", func(password string) error {
		if !passwordSyntax.MatchString(password) {
			return errors.New("the password must be 3 to 32 letters, digits and @+=._-, and begin with a letter or digit; check for a line end")
		}
		return nil
	})
)

func (r *userResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A login for every remote access VPN of an account or project.",
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"username":            attrs.RequiresReplace(attrs.Required("The name, unique in the account or project.", isUserName)),
			"password":            sdkv2.Secret("The password: 3 to 32 letters, digits and `@+=._-`."+kit.Unreported, validate.NotEmpty, isPassword),
			"password_wo":         attrs.WriteOnly("password", isPassword),
			"password_wo_version": attrs.WriteOnlyVersion("password", "forces a replacement"),
			"project":             attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *userModel) password() kit.Secret {
	return kit.Secret{Value: m.Password, Version: m.PasswordVersion}
}

func (m *userModel) fromAPI(u *cloudstack.VpnUser) {
	m.ID, m.Name = types.StringValue(u.Id), types.StringValue(u.Username)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: u.Projectid, Name: u.Project})
}

func (r *userResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[userModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.VPN.VPNUser, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(func(u *cloudstack.VpnUser) (string, string) { return u.Projectid, u.Project }))
	p.RequireSecret("password", p.Config.Password, p.Config.PasswordWriteOnly)
	p.RequiresReplaceSecret(ctx, "password", prior.password(), plan.password(), p.Config.PasswordWriteOnly)
	p.Save(ctx)
}

func (r *userResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "password_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userModel) error {
		return r.create(ctx, m, values.Coalesce(writeOnly, m.Password))
	}, r.read)
}

// create leaves the model to the read, since the job's result lacks the project.
func (r *userResource) create(ctx context.Context, m *userModel, password types.String) error {
	projectID, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, nil)
	if err != nil {
		return err
	}
	release, err := r.Client.VPN.LockVPNUsers(ctx, projectID)
	if err != nil {
		return err
	}
	defer release()
	creation, err := r.Client.VPN.AddVPNUser(ctx, projectID, m.Name.ValueString(), password.ValueString())
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); api.IsRefusal(err, "Failed to add vpn user") {
		return fmt.Errorf("%w. The router of one of the owner's remote access VPNs has refused it, or is down", err)
	}
	return err
}

func (r *userResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *userResource) read(ctx context.Context, m *userModel) error {
	u, err := r.Client.VPN.VPNUser(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(u)
	}
	return err
}

func (r *userResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *userResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *userModel) error {
		return r.Client.VPN.RemoveVPNUser(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
