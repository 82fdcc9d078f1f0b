package ephemeral

import (
	"context"
	"crypto/rsa"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/instance"
)

type instancePassword struct{ base }

var _ ephemeral.EphemeralResourceWithConfigure = (*instancePassword)(nil)

// NewInstancePassword returns the cloudstack_instance_password ephemeral resource.
func NewInstancePassword() ephemeral.EphemeralResource {
	return &instancePassword{base{name: "instance_password"}}
}

type instancePasswordModel struct {
	MachineID  types.String `tfsdk:"virtual_machine_id"`
	PrivateKey types.String `tfsdk:"private_key"`
	Password   types.String `tfsdk:"password"`
}

func (e *instancePassword) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "The password of an instance that has a password-enabled template and an RSA key pair. The server" +
			" keeps it encrypted with the public key, and the provider decrypts it.",
		Attributes: map[string]schema.Attribute{
			"virtual_machine_id": schema.StringAttribute{
				MarkdownDescription: "The ID of the instance.", Required: true, Validators: []validator.String{validate.NotEmpty, validate.ID},
			},
			"private_key": schema.StringAttribute{
				MarkdownDescription: "The key pair's private key, in PEM or OpenSSH form, without a passphrase. It is not sent to the server.",
				Required:            true, Sensitive: true,
				Validators: []validator.String{validate.String("must be an RSA private key", func(text string) error {
					_, err := parseKey(text)
					return err
				})},
			},
			"password": secret("The password."),
		},
	}
}

// parseKey does not pass the parser's errors on, lest they quote the key.
func parseKey(text string) (*rsa.PrivateKey, error) {
	parsed, err := ssh.ParseRawPrivateKey([]byte(text))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, errors.New("the private key has a passphrase; give it without one")
	}
	if err != nil {
		return nil, errors.New("the value is not a private key in PEM or OpenSSH form; to read a key file, use file()")
	}
	key, isRSA := parsed.(*rsa.PrivateKey)
	if !isRSA {
		return nil, errors.New("the private key is not an RSA key, the only kind for which the server keeps a password")
	}
	return key, nil
}

func (e *instancePassword) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m instancePasswordModel
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) && !errs.Add(&resp.Diagnostics, "Cannot read the instance's password", e.open(ctx, &m)) {
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
	}
}

func (e *instancePassword) open(ctx context.Context, m *instancePasswordModel) error {
	key, err := parseKey(m.PrivateKey.ValueString())
	if err != nil {
		return errs.OnAttribute("private_key", err)
	}
	password, err := e.Client.Instances.InstancePassword(ctx, m.MachineID.ValueString(), key)
	if errors.Is(err, instance.ErrWrongKey) {
		return errs.OnAttribute("private_key", err)
	}
	m.Password = types.StringValue(password)
	return errs.OnAttribute("virtual_machine_id", err)
}
