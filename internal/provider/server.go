package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"terraform-provider-cloudstack/internal/datasources"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/legacy"
)

// NewServer muxes the native types with the legacy ones that remain. getenv
// stands for the environment, so that tests can run side by side.
func NewServer(ctx context.Context, version string, getenv func(string) string) (tfprotov6.ProviderServer, error) {
	native, err := newNativeServer(ctx, &cloudStack{version: version, getenv: getenv, legacy: legacy.New()})
	if err != nil {
		return nil, err
	}
	remaining, err := native.provider.legacy.Server(ctx, NativeResources(ctx), NativeDataSources(ctx))
	if err != nil {
		return nil, err
	}
	mux, err := tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return native }, func() tfprotov6.ProviderServer { return remaining })
	if err != nil {
		return nil, err
	}
	return mux.ProviderServer(), nil
}

// NativeResources names the resources that are written on the Framework here.
func NativeResources(ctx context.Context) (names []string) {
	for _, construct := range nativeResources() {
		names = append(names, kit.TypeName(ctx, construct()))
	}
	return names
}

// NativeDataSources names the data sources that are written on the Framework here.
func NativeDataSources(ctx context.Context) (names []string) {
	for _, construct := range datasources.All {
		var metadata datasource.MetadataResponse
		construct().Metadata(ctx, datasource.MetadataRequest{ProviderTypeName: kit.ProviderName}, &metadata)
		names = append(names, metadata.TypeName)
	}
	return names
}
