package vpn

import (
	"context"
	"errors"
	"regexp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
)

type userModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name              types.String `tfsdk:"username"`
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
}

var user = &lifecycle.Definition[userModel, cloudstack.VpnUser]{
	Name: "vpn_user",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A login for every remote access VPN of an account or project.",
			Attributes: map[string]schema.Attribute{
				"username": attrs.Required("Name of the login, unique in the account or project.", isUserName),
				"password": attrs.Secret("The password: 3 to 32 letters, digits and `@+=._-`.", validate.NotEmpty, isPassword),
			},
		}
	},
	Arguments: args.Table{
		"username": {Edit: args.Replaces},
		"password": {Edit: args.Replaces, Unreported: true, WriteOnly: true, Needed: true},
	},
	Commands: kit.Commands{Create: []string{"addVpnUser", "listVpnUsers"}, Delete: []string{"removeVpnUser"}},
	Owner: func(u *cloudstack.VpnUser) traits.Holder {
		return traits.Holder{ProjectID: u.Projectid, Project: u.Project, Account: u.Account, DomainID: u.Domainid}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *userModel) (*api.Creation[cloudstack.VpnUser], error) {
		return o.Client.VPN.AddVPNUser(ctx, o.Owner, m.Name.ValueString(), o.Secret("password", m.Password).ValueString())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *userModel) (*cloudstack.VpnUser, error) {
		return o.Client.VPN.VPNUser(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *userModel, u *cloudstack.VpnUser) {
		m.ID, m.Name = types.StringValue(u.Id), types.StringValue(u.Username)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *userModel) error {
		return o.Client.VPN.RemoveVPNUser(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VpnUser, error) {
		return o.Client.VPN.SearchVPNUsers(ctx, s)
	},
	Label: func(u *cloudstack.VpnUser) string { return u.Username },
}

var (
	userNameSyntax = regexp.MustCompile(`^[[:alnum:]][[:alnum:]@._-]{2,63}$`)
	isUserName     = stringvalidator.RegexMatches(userNameSyntax, "must be 3 to 64 letters, digits and @._-, and begin with a letter or digit")

	passwordSyntax = regexp.MustCompile(`^[[:alnum:]][[:alnum:]@+=._-]{2,31}$`)
	// RegexMatches would print the password.
	isPassword = validate.String("must be a password that the server takes", func(password string) error {
		if !passwordSyntax.MatchString(password) {
			return errors.New("the password must be 3 to 32 letters, digits and @+=._-, and begin with a letter or digit; check for a line end")
		}
		return nil
	})
)
