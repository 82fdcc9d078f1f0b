package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// frameworkServer is all that the Framework serves.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// nativeServer wraps the Framework for the little that only the protocol can express.
type nativeServer struct {
	frameworkServer
	once       sync.Once
	stateTypes map[string]tftypes.Type
}

// stateType is nil for a resource that is not native.
func (s *nativeServer) stateType(ctx context.Context, name string) tftypes.Type {
	s.once.Do(func() {
		s.stateTypes = map[string]tftypes.Type{}
		for i, name := range NativeResources(ctx) {
			var described resource.SchemaResponse
			resources[i]().Schema(ctx, resource.SchemaRequest{}, &described)
			s.stateTypes[name] = described.Schema.Type().TerraformType(ctx)
		}
	})
	return s.stateTypes[name]
}
