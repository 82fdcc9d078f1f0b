package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type vpnKey struct{ base }

// NewRemoteAccessVPNKey returns the cloudstack_remote_access_vpn_key ephemeral resource.
func NewRemoteAccessVPNKey() ephemeral.EphemeralResource {
	return &vpnKey{base{name: "remote_access_vpn_key"}}
}

type vpnKeyModel struct {
	VPNID types.String `tfsdk:"remote_access_vpn_id"`
	Key   types.String `tfsdk:"preshared_key"`
}

func (e *vpnKey) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "The IPsec key of a remote access VPN." +
			" Set `store_preshared_key = false` on the `cloudstack_remote_access_vpn` to keep the key out of state.",
		Attributes: map[string]schema.Attribute{
			"remote_access_vpn_id": requiredID("The ID of the VPN."),
			"preshared_key":        secret("The key that each client needs."),
		},
	}
}

func (e *vpnKey) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	open(ctx, req, resp, "Cannot read the VPN's key", func(m *vpnKeyModel) error {
		held, err := e.Client.VPN.RemoteAccessVPN(ctx, e.DefaultProject.ValueString(), m.VPNID.ValueString())
		if err == nil {
			m.Key = types.StringValue(held.Presharedkey)
		}
		return errs.OnAttribute("remote_access_vpn_id", err)
	})
}
