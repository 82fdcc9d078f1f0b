package provider

import (
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/resources/instance"
	"terraform-provider-cloudstack/internal/resources/instance/fastpath"
)

// frameworkServer is all that the Framework serves.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// nativeServer wraps the Framework for what it cannot express, or not fast enough.
type nativeServer struct {
	frameworkServer
	provider   *cloudStack
	lanes      map[string]fastpath.Server
	once       sync.Once
	stateTypes map[string]tftypes.Type
}

func newNativeServer(ctx context.Context, p *cloudStack) (*nativeServer, error) {
	framework, complete := providerserver.NewProtocol6(p)().(frameworkServer)
	if !complete {
		return nil, errors.New("the Framework's server lacks lists or actions")
	}
	return &nativeServer{frameworkServer: framework, provider: p, lanes: map[string]fastpath.Server{"cloudstack_instance": instance.NewFastPath(ctx)}}, nil
}

func (s *nativeServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if lane := s.lanes[req.TypeName]; lane != nil {
		if resp := lane.UpgradeState(req); resp != nil {
			return resp, nil
		}
	}
	return s.frameworkServer.UpgradeResourceState(ctx, req)
}

func (s *nativeServer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if lane := s.lanes[req.TypeName]; lane != nil && lane.Validate(ctx, req) {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return s.frameworkServer.ValidateResourceConfig(ctx, req)
}

func (s *nativeServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if lane, data := s.lanes[req.TypeName], s.provider.configured.Load(); lane != nil && data != nil {
		if resp := lane.Read(ctx, data, req); resp != nil {
			return resp, nil
		}
	}
	return s.frameworkServer.ReadResource(ctx, req)
}

func (s *nativeServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if lane, data := s.lanes[req.TypeName], s.provider.configured.Load(); lane != nil && data != nil {
		if resp := lane.Plan(ctx, data, req); resp != nil {
			return resp, nil
		}
	}
	resp, err := s.frameworkServer.PlanResourceChange(ctx, req)
	if kind := s.stateType(ctx, req.TypeName); err == nil && kind != nil {
		forgiveEmptiness(kind, req, resp)
	}
	return resp, err
}

// stateType is nil for a resource that is not native.
func (s *nativeServer) stateType(ctx context.Context, name string) tftypes.Type {
	s.once.Do(func() {
		s.stateTypes = map[string]tftypes.Type{}
		for i, name := range NativeResources(ctx) {
			var described resource.SchemaResponse
			nativeResources()[i]().Schema(ctx, resource.SchemaRequest{}, &described)
			s.stateTypes[name] = described.Schema.Type().TerraformType(ctx)
		}
	})
	return s.stateTypes[name]
}
