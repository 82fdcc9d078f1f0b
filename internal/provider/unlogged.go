package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// unlogged serves the calls that come once for each resource without the loggers of their contexts.
//
// The Framework keeps every call's context until the provider ends, and with it the loggers.
// It also copies their fields for each attribute that it visits, even if nothing is logged.
type unlogged struct{ frameworkServer }

func withoutLoggers[Request, Response any](
	ctx context.Context, req *Request, serve func(context.Context, *Request) (*Response, error),
) (*Response, error) {
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return serve(bare, req)
}

func (s unlogged) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.ValidateResourceConfig)
}

func (s unlogged) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.UpgradeResourceState)
}

func (s unlogged) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.UpgradeResourceIdentity)
}

func (s unlogged) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.ReadResource)
}

func (s unlogged) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.PlanResourceChange)
}

func (s unlogged) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.ApplyResourceChange)
}

func (s unlogged) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.ValidateDataResourceConfig)
}

func (s unlogged) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	return withoutLoggers(ctx, req, s.frameworkServer.ReadDataSource)
}
