package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"terraform-provider-cloudstack/internal/legacy"
)

// NewServer muxes the native types with those sent back to 0.6.0's code. getenv
// stands for the environment, so that tests can run side by side.
func NewServer(ctx context.Context, version string, getenv func(string) string, options ...Option) (tfprotov6.ProviderServer, error) {
	// Configure reports an unknown name, since only it can show an error.
	sentBack, _ := legacy.Choose(getenv(legacy.Variable))
	native, err := newNativeServer(ctx, &cloudStack{version: version, getenv: getenv, native: nativeTypesWithout(sentBack), legacy: legacy.New(sentBack)})
	if err != nil {
		return nil, err
	}
	for _, option := range options {
		option(native)
	}
	remaining, err := native.provider.legacy.Server(ctx)
	if err != nil {
		return nil, err
	}
	mux, err := tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return native }, func() tfprotov6.ProviderServer { return remaining })
	if err != nil {
		return nil, err
	}
	return mux.ProviderServer(), nil
}

// Option changes how the native types are served.
type Option func(*nativeServer)

// Unlogged makes a large plan need far less memory and time, and leaves its calls out of the log.
func Unlogged(s *nativeServer) { s.frameworkServer = unlogged{s.frameworkServer} }
