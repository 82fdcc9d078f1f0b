package acctest

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/provider"
)

// Schemas returns those that the provider serves. They are shared, so a caller must not change them.
var Schemas = sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
	server, err := provider.NewServer(context.Background(), "test", func(string) string { return "" })
	if err != nil {
		return nil, err
	}
	return server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
})

// narrowed is a provider that declares only some of its resources and data sources, and nothing else.
type narrowed struct {
	tfprotov6.ProviderServer
	types []string
}

func only[V any](all map[string]V, names []string) map[string]V {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(name string, _ V) bool { return !slices.Contains(names, name) })
	return kept
}

func (n narrowed) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	all, err := Schemas()
	if err != nil {
		return nil, err
	}
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities: all.ServerCapabilities, Diagnostics: all.Diagnostics, Provider: all.Provider,
		ResourceSchemas: only(all.ResourceSchemas, n.types), DataSourceSchemas: only(all.DataSourceSchemas, n.types),
	}, nil
}

func (n narrowed) GetResourceIdentitySchemas(
	ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp, err := n.ProviderServer.GetResourceIdentitySchemas(ctx, req)
	if err == nil {
		resp.IdentitySchemas = only(resp.IdentitySchemas, n.types)
	}
	return resp, err
}
