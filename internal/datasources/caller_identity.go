package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
)

type callerSource struct{ kit.DataSource }

// NewCallerIdentity returns the cloudstack_caller_identity data source.
func NewCallerIdentity() datasource.DataSource {
	return &callerSource{kit.DataSource{Name: "caller_identity"}}
}

type callerModel struct {
	AccountID   types.String `tfsdk:"account_id"`
	Account     types.String `tfsdk:"account"`
	AccountType types.Int64  `tfsdk:"account_type"`
	DomainID    types.String `tfsdk:"domain_id"`
	Domain      types.String `tfsdk:"domain"`
	RoleID      types.String `tfsdk:"role_id"`
	Role        types.String `tfsdk:"role"`
	Version     types.String `tfsdk:"cloudstack_version"`
}

func (d *callerSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Computed: true}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Tells which account the provider's keys belong to, and which release the server runs.",
		Attributes: map[string]schema.Attribute{
			"account_id":         text("The ID of the account, as the provider's `allowed_account_ids` takes it."),
			"account":            text("Name of the account."),
			"account_type":       schema.Int64Attribute{MarkdownDescription: "0 for a user, 1 for a root administrator, 2 for a domain administrator.", Computed: true},
			"domain_id":          text("The ID of the account's domain."),
			"domain":             text("Name of the account's domain."),
			"role_id":            text("The ID of the account's role."),
			"role":               text("Name of the account's role."),
			"cloudstack_version": text("The server's release, such as `4.22.1.0`. It is empty if the role may not call `listCapabilities`."),
		},
	}
}

func (d *callerSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	report(ctx, req, resp, "caller", func(ctx context.Context, m *callerModel) error {
		user, err := d.Client.KnownCaller(ctx)
		if err != nil {
			return err
		}
		server, err := d.Client.Capabilities(ctx)
		if err != nil {
			return err
		}
		text := types.StringValue
		*m = callerModel{
			AccountID: text(user.Accountid), Account: text(user.Account), AccountType: types.Int64Value(int64(user.Accounttype)),
			DomainID: text(user.Domainid), Domain: text(user.Domain), RoleID: text(user.Roleid), Role: text(user.Rolename),
			Version: text(server.Cloudstackversion),
		}
		return nil
	})
}
