package legacy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	old "github.com/terraform-providers/terraform-provider-cloudstack/cloudstack"
)

// Unmodified returns the whole 0.6.0 provider, untouched, for tests to compare with.
func Unmodified(ctx context.Context) (tfprotov6.ProviderServer, error) {
	upgraded, err := tf5to6server.UpgradeServer(ctx, old.Provider().GRPCProvider)
	if err != nil {
		return nil, err
	}
	mux, err := tf6muxserver.NewMuxServer(ctx, providerserver.NewProtocol6(old.New()), func() tfprotov6.ProviderServer { return upgraded })
	if err != nil {
		return nil, err
	}
	return mux.ProviderServer(), nil
}
