package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/kit/validate"
)

// validating tells validators whether the values may come from a mock.
func (s *nativeServer) validating(ctx context.Context) context.Context {
	if s.provider.configured.Load() == nil {
		return validate.Unconfigured(ctx)
	}
	return ctx
}

func (s *nativeServer) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	r := s.resource(req.TypeName)
	ctx = s.validating(ctx)
	if r.fastPath != nil && r.fastPath.Validate(ctx, req) {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	resp, err := s.frameworkServer.ValidateResourceConfig(ctx, req)
	if err != nil {
		return nil, err
	}
	dropSetIndexes(resp.Diagnostics, r.sets)
	return resp, nil
}

func (s *nativeServer) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return s.frameworkServer.ValidateDataResourceConfig(s.validating(ctx), req)
}

func (s *nativeServer) ValidateEphemeralResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return s.frameworkServer.ValidateEphemeralResourceConfig(s.validating(ctx), req)
}
