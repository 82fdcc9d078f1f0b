package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
)

type userKeys struct{ base }

var _ ephemeral.EphemeralResourceWithConfigure = (*userKeys)(nil)

// NewUserKeys returns the cloudstack_user_keys ephemeral resource.
func NewUserKeys() ephemeral.EphemeralResource {
	return &userKeys{base{name: "user_keys"}}
}

type userKeysModel struct {
	UserID    types.String `tfsdk:"user_id"`
	APIKey    types.String `tfsdk:"api_key"`
	SecretKey types.String `tfsdk:"secret_key"`
}

func (e *userKeys) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A user's existing API keys. It never generates any, which would revoke those in use.",
		Attributes: map[string]schema.Attribute{
			"user_id": schema.StringAttribute{
				MarkdownDescription: "The ID of the user. Defaults to the one whose keys the provider uses.",
				Optional:            true, Computed: true, Validators: []validator.String{validate.NotEmpty, validate.ID},
			},
			"api_key":    secret("The API key."),
			"secret_key": secret("The secret key."),
		},
	}
}

func (e *userKeys) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	open(ctx, req, resp, "Cannot read the user's keys", func(m *userKeysModel) error { return errs.OnAttribute("user_id", e.open(ctx, m)) })
}

func (e *userKeys) open(ctx context.Context, m *userKeysModel) error {
	if m.UserID.IsNull() {
		id, err := e.Client.Identity.CallerID(ctx)
		if err != nil {
			return err
		}
		m.UserID = types.StringValue(id)
	}
	keys, err := e.Client.Identity.UserKeys(ctx, m.UserID.ValueString())
	if err == nil {
		m.APIKey, m.SecretKey = types.StringValue(keys.Apikey), types.StringValue(keys.Secretkey)
	}
	return err
}
