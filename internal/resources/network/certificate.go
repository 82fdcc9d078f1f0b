package network

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type certificateResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*certificateResource)(nil)
	_ resource.ResourceWithModifyPlan = (*certificateResource)(nil)
)

// NewCertificate returns the cloudstack_ssl_certificate resource.
func NewCertificate() resource.Resource {
	return &certificateResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "ssl_certificate"}}}
}

type certificateModel struct {
	kit.TimeoutsModel
	ID           types.String `tfsdk:"id"`
	Name         types.String `tfsdk:"name"`
	Certificate  types.String `tfsdk:"certificate"`
	Chain        types.String `tfsdk:"certificate_chain"`
	Key          types.String `tfsdk:"private_key"`
	KeyWriteOnly types.String `tfsdk:"private_key_wo"`
	KeyVersion   types.Int64  `tfsdk:"private_key_wo_version"`
	Fingerprint  types.String `tfsdk:"fingerprint"`
	NotAfter     types.String `tfsdk:"not_after"`
	Project      types.String `tfsdk:"project"`
}

func (r *certificateResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A TLS certificate for load balancer rules. The server cannot edit one, so give it `create_before_destroy`:" +
			" its rules then move to the new certificate, and stay in place.",
		Attributes: map[string]schema.Attribute{
			"id":                     attrs.ID(),
			"name":                   attrs.RequiresReplace(attrs.Required("The name, which need not be unique.", validate.NotEmpty)),
			"certificate":            attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.Required("The certificate, in PEM form.", validate.NotEmpty, isCertificates), samePEM)),
			"certificate_chain":      attrs.RequiresReplace(attrs.WithPlanModifiers(sdkv2.Optional("The certificates of its issuers, in PEM form.", isCertificates), samePEM)),
			"private_key":            attrs.WithPlanModifiers(sdkv2.Secret("The private key, in PEM form and without a passphrase."+kit.Unreported, validate.NotEmpty, isPrivateKey), samePEM),
			"private_key_wo":         attrs.WriteOnly("private_key", isPrivateKey),
			"private_key_wo_version": attrs.WriteOnlyVersion("private_key", "forces a replacement. A new `certificate` does that too"),
			"fingerprint":            attrs.Computed("The fingerprint, as the server gives it."),
			"not_after":              attrs.Computed("When it expires, in RFC 3339 form."),
			"project":                attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *certificateModel) key() kit.Secret { return kit.Secret{Value: m.Key, Version: m.KeyVersion} }

func (m *certificateModel) fromAPI(c *cloudstack.SslCert) {
	m.ID, m.Name, m.Fingerprint = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Fingerprint)
	m.Certificate, m.Chain = values.Stable(m.Certificate, c.Certificate), values.Stable(m.Chain, c.Certchain)
	if parsed, err := parseCertificates(c.Certificate); err == nil {
		m.NotAfter = types.StringValue(parsed[0].NotAfter.UTC().Format(time.RFC3339))
	}
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: c.Projectid, Name: c.Project})
}

func (r *certificateResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[certificateModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan, config := &p.Prior, &p.Plan, &p.Config
	current := kit.FindOnce(ctx, r.Client.Networks.Certificate, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, config.Project, current.Field(func(c *cloudstack.SslCert) (string, string) { return c.Projectid, c.Project }))
	p.RequireSecret("private_key", config.Key, config.KeyWriteOnly)
	p.RequiresReplaceSecret(ctx, "private_key", prior.key(), plan.key(), config.KeyWriteOnly)
	switch {
	case p.Creating && config.KeyWriteOnly.IsNull():
		p.AddError(checkUpload(config.Certificate, config.Key, "private_key"))
	case p.Creating:
		p.AddError(checkUpload(config.Certificate, config.KeyWriteOnly, "private_key_wo"))
	case p.Replacing():
		p.WarnIfUsed("Certificate "+prior.Name.String(), r.Client.Networks.CertificateUsers(ctx, prior.ID.ValueString()),
			"With `create_before_destroy`, the rules move to the new one. Without it, the server refuses to delete this one, and nothing changes.")
	}
	p.Save(ctx)
}

func (r *certificateResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "private_key_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *certificateModel) error {
		return r.create(ctx, m, values.Coalesce(writeOnly, m.Key))
	}, r.read)
}

func (r *certificateResource) create(ctx context.Context, m *certificateModel, key types.String) error {
	projectID, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, nil)
	if err != nil {
		return err
	}
	p := &cloudstack.UploadSslCertParams{}
	p.SetName(m.Name.ValueString())
	p.SetCertificate(cleanPEM(m.Certificate.ValueString()))
	p.SetPrivatekey(cleanPEM(key.ValueString()))
	values.SetNonEmpty(cleanPEM(m.Chain.ValueString()), p.SetCertchain)
	creation, err := r.Client.Networks.UploadCertificate(ctx, projectID, p)
	if api.IsServerFailure(err) && values.IsSet(m.Chain) {
		return fmt.Errorf("%w\nThe server says so too when `certificate_chain` does not hold the certificate's issuers", err)
	}
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *certificateResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *certificateResource) read(ctx context.Context, m *certificateModel) error {
	certificate, err := r.Client.Networks.Certificate(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(certificate)
	}
	return err
}

func (r *certificateResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *certificateResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *certificateModel) error {
		return r.Client.Networks.DeleteCertificate(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
