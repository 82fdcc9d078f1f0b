package network

import (
	"context"
	"fmt"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type certificateModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name         types.String `tfsdk:"name"`
	Certificate  types.String `tfsdk:"certificate"`
	Chain        types.String `tfsdk:"certificate_chain"`
	Key          types.String `tfsdk:"private_key"`
	KeyWriteOnly types.String `tfsdk:"private_key_wo"`
	KeyVersion   types.Int64  `tfsdk:"private_key_wo_version"`
	Fingerprint  types.String `tfsdk:"fingerprint"`
	NotAfter     types.String `tfsdk:"not_after"`
}

var sslCertificate = &lifecycle.Definition[certificateModel, cloudstack.SslCert]{
	Name: "ssl_certificate",
	Schema: func() schema.Schema {
		inPEM := func(attribute schema.StringAttribute) schema.StringAttribute {
			return attrs.WithPlanModifiers(attribute, samePEM)
		}
		return schema.Schema{
			MarkdownDescription: "A TLS certificate for load balancer rules. The server cannot edit one, so give it `create_before_destroy`:" +
				" its rules then move to the new certificate, and stay in place.",
			Attributes: map[string]schema.Attribute{
				"name":              attrs.Required("Name of the certificate, which need not be unique.", validate.NotEmpty),
				"certificate":       inPEM(attrs.Required("The certificate, in PEM form.", validate.NotEmpty, isCertificates)),
				"certificate_chain": inPEM(attrs.Optional("The certificates of its issuers, in PEM form.", isCertificates)),
				"private_key":       inPEM(attrs.Secret("The private key, in PEM form and without a passphrase.", validate.NotEmpty, isPrivateKey)),
				"fingerprint":       attrs.Computed("The fingerprint, as the server gives it."),
				"not_after":         attrs.Computed("When it expires, in RFC 3339 form."),
			},
		}
	},
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "name", "certificate", "certificate_chain"),
		args.Table{"private_key": {Edit: args.Replaces, Unreported: true, WriteOnly: true, Needed: true}},
	),
	Commands: kit.Commands{Create: []string{"uploadSslCert", "listSslCerts"}, Delete: []string{"deleteSslCert"}},
	Owner: func(c *cloudstack.SslCert) traits.Holder {
		return traits.Holder{ProjectID: c.Projectid, Project: c.Project, Account: c.Account, DomainID: c.Domainid}
	},
	Create: uploadCertificate,
	Find: func(ctx context.Context, o *kit.Operation, m *certificateModel) (*cloudstack.SslCert, error) {
		return o.Client.Networks.Certificate(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *certificateModel, c *cloudstack.SslCert) {
		m.ID, m.Name, m.Fingerprint = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Fingerprint)
		m.Certificate, m.Chain = values.Stable(m.Certificate, c.Certificate), values.Stable(m.Chain, c.Certchain)
		if parsed, err := parseCertificates(c.Certificate); err == nil {
			m.NotAfter = types.StringValue(parsed[0].NotAfter.UTC().Format(time.RFC3339))
		}
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *certificateModel) error {
		return o.Client.Networks.DeleteCertificate(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: func(_ context.Context, p *planning.Planner[certificateModel]) {
		switch config := &p.Config; {
		case !p.Creating:
		case config.KeyWriteOnly.IsNull():
			p.AddError(checkUpload(config.Certificate, config.Key, "private_key"))
		default:
			p.AddError(checkUpload(config.Certificate, config.KeyWriteOnly, "private_key_wo"))
		}
	},
	Users: &lifecycle.Users[certificateModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *certificateModel) []string {
			return o.Client.Networks.CertificateUsers(ctx, m.ID.ValueString())
		},
		Consequence: "With `create_before_destroy`, the rules move to the new one. Without it, the server refuses to delete this one, and nothing changes.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.SslCert, error) {
		return o.Client.Networks.SearchCertificates(ctx, s)
	},
}

func uploadCertificate(ctx context.Context, o *kit.Operation, m *certificateModel) (*api.Creation[cloudstack.SslCert], error) {
	p := &cloudstack.UploadSslCertParams{}
	p.SetName(m.Name.ValueString())
	p.SetCertificate(cleanPEM(m.Certificate.ValueString()))
	p.SetPrivatekey(cleanPEM(o.Secret("private_key", m.Key).ValueString()))
	values.SetNonEmpty(cleanPEM(m.Chain.ValueString()), p.SetCertchain)
	creation, err := o.Client.Networks.UploadCertificate(ctx, o.Owner, p)
	if api.IsServerFailure(err) && values.IsSet(m.Chain) {
		return nil, fmt.Errorf("%w\nThe server says so too when `certificate_chain` does not hold the certificate's issuers", err)
	}
	return creation, err
}
