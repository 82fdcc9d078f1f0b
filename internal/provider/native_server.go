package provider

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/resources/instance"
	"terraform-provider-cloudstack/internal/resources/instance/fastpath"
)

// fastPathVariable, when false, leaves every call to the Framework.
const fastPathVariable = "CLOUDSTACK_FAST_PATH"

// frameworkServer is all that the Framework serves.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// nativeServer wraps the Framework for what it cannot express, or not fast enough.
type nativeServer struct {
	frameworkServer
	provider  *cloudStack
	resources map[string]*nativeResource
}

type nativeResource struct {
	stateType   func() tftypes.Type
	sets        []kit.SetPath
	ungenerated []string
	commands    kit.Commands
	// fastPath is nil for all but the instance.
	fastPath fastpath.Server
}

func newNativeServer(ctx context.Context, p *cloudStack) (*nativeServer, error) {
	framework, complete := providerserver.NewProtocol6(p)().(frameworkServer)
	if !complete {
		return nil, errors.New("the Framework's server lacks lists or actions")
	}
	s := &nativeServer{frameworkServer: framework, provider: p, resources: map[string]*nativeResource{}}
	for name, construct := range p.native.resources {
		r := construct()
		native := &nativeResource{commands: p.native.commands[name], ungenerated: p.native.ungenerated[name], stateType: sync.OnceValue(func() tftypes.Type {
			var described resource.SchemaResponse
			r.Schema(ctx, resource.SchemaRequest{}, &described)
			return described.Schema.Type().TerraformType(ctx)
		})}
		if long, ok := r.(kit.ResourceWithListsServedAsSets); ok {
			native.sets = long.ListsServedAsSets()
		}
		s.resources[name] = native
	}
	// Configure reports a value that is neither true nor false.
	if fast, _ := p.fastPathEnabled(); fast {
		s.resources[kit.TypeName(ctx, instance.New())].fastPath = instance.NewFastPath(ctx)
	}
	return s, nil
}

// fastPathEnabled reads only the environment, since validation comes before the provider's configuration.
func (p *cloudStack) fastPathEnabled() (bool, error) {
	if strings.TrimSpace(p.getenv(fastPathVariable)) == "" {
		return true, nil
	}
	return p.flag(types.BoolNull(), fastPathVariable)
}

// resource has only zero fields for a legacy type that the Framework serves.
func (s *nativeServer) resource(name string) *nativeResource {
	return cmp.Or(s.resources[name], &nativeResource{})
}

func (s *nativeServer) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.frameworkServer.GetProviderSchema(ctx, req)
	if err == nil {
		for name, served := range resp.ResourceSchemas {
			serveAsSets(served, s.resource(name).sets)
		}
	}
	return resp, err
}

func (s *nativeServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if fast := s.resource(req.TypeName).fastPath; fast != nil {
		if resp := fast.UpgradeState(req); resp != nil {
			return resp, nil
		}
	}
	return s.frameworkServer.UpgradeResourceState(ctx, req)
}

func (s *nativeServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if fast, data := s.resource(req.TypeName).fastPath, s.provider.configured.Load(); fast != nil && data != nil {
		if resp := fast.Read(ctx, data, req); resp != nil {
			return resp, nil
		}
	}
	return s.frameworkServer.ReadResource(ctx, req)
}

func (s *nativeServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	r, data := s.resource(req.TypeName), s.provider.configured.Load()
	if r.fastPath != nil && data != nil {
		if resp := r.fastPath.Plan(ctx, data, req); resp != nil {
			return resp, nil
		}
	}
	resp, err := s.frameworkServer.PlanResourceChange(ctx, req)
	// The elements of a set cannot be paired by position. Its resource keeps the prior ones itself.
	if err == nil && r.stateType != nil && r.sets == nil && mayHoldNullForEmpty(req.TypeName, req.PriorPrivate) {
		err = keepPriorEmptiness(r.stateType(), req, resp)
	}
	if err == nil && r.stateType != nil && data != nil {
		err = r.checkRights(ctx, data, req, resp)
	}
	return resp, err
}

func mayHoldNullForEmpty(resourceType string, private []byte) bool {
	return legacy.HasResource(resourceType) || !sdkv2.IsStrict(private)
}

func (s *nativeServer) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return sdkv2.Apply(ctx, s.frameworkServer, req)
}

func keepPriorEmptiness(kind tftypes.Type, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) error {
	if req.PriorState == nil || resp.PlannedState == nil || bytes.Equal(req.PriorState.MsgPack, resp.PlannedState.MsgPack) {
		return nil
	}
	prior, priorErr := req.PriorState.Unmarshal(kind)
	planned, plannedErr := resp.PlannedState.Unmarshal(kind)
	if err := errors.Join(priorErr, plannedErr); err != nil {
		return err
	}
	kept := sdkv2.KeepPriorEmptiness(prior, planned)
	if kept.Equal(planned) {
		return nil
	}
	encoded, err := tfprotov6.NewDynamicValue(kind, kept)
	resp.PlannedState = &encoded
	sdkv2.UseLegacyTypeSystem(resp)
	return err
}

func (s *nativeServer) GenerateResourceConfig(
	ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest,
) (*tfprotov6.GenerateResourceConfigResponse, error) {
	r := s.resource(req.TypeName)
	resp, err := s.frameworkServer.GenerateResourceConfig(ctx, req)
	if err != nil || resp.Config == nil || r.ungenerated == nil {
		return resp, err
	}
	var arguments map[string]tftypes.Value
	config, err := resp.Config.Unmarshal(r.stateType())
	if err != nil || config.As(&arguments) != nil {
		return nil, fmt.Errorf("the generated configuration of %s is not an object: %w", req.TypeName, err)
	}
	for _, name := range r.ungenerated {
		arguments[name] = tftypes.NewValue(arguments[name].Type(), nil)
	}
	*resp.Config, err = tfprotov6.NewDynamicValue(r.stateType(), tftypes.NewValue(r.stateType(), arguments))
	return resp, err
}
