package provider

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/resources/instance/fastpath"
)

const instanceType = "cloudstack_instance"

func allNative(ctx context.Context, getenv func(string) string) (*nativeServer, error) {
	return newNativeServer(ctx, &cloudStack{getenv: getenv, native: nativeTypesWithout(legacy.Choice{}), legacy: legacy.New(legacy.Choice{})})
}

// Audit holds every answer of the instance's fast path against the Framework's.
type Audit struct {
	T *testing.T
	// Answered has the names of the fast path's methods that gave an answer.
	Answered sync.Map
}

// Server returns the native types, with the fast path under audit.
func (a *Audit) Server(getenv func(string) string) (tfprotov6.ProviderServer, error) {
	native, err := allNative(a.T.Context(), getenv)
	if err == nil {
		native.resources[instanceType].fastPath = auditedFastPath{a, native, native.resources[instanceType].fastPath}
	}
	return native, err
}

// HasFastPath reports whether a provider in this environment uses the fast path.
func HasFastPath(t *testing.T, getenv func(string) string) bool {
	native, err := allNative(t.Context(), getenv)
	if err != nil {
		t.Fatal(err)
	}
	return native.resources[instanceType].fastPath != nil
}

type auditedFastPath struct {
	*Audit
	native *nativeServer
	fast   fastpath.Server
}

func (a auditedFastPath) agree(method string, ours, theirs *tfprotov6.DynamicValue, alike bool) {
	a.Answered.Store(method, true)
	kind := a.native.resources[instanceType].stateType()
	got, gotErr := ours.Unmarshal(kind)
	want, wantErr := theirs.Unmarshal(kind)
	if !alike || gotErr != nil || wantErr != nil || !got.Equal(want) {
		a.T.Errorf("%s: the fast path answered %v (%v), the Framework %v (%v); all else alike: %t", method, got, gotErr, want, wantErr, alike)
	}
}

func (a auditedFastPath) UpgradeState(req *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse {
	resp := a.fast.UpgradeState(req)
	if want, err := a.native.frameworkServer.UpgradeResourceState(a.T.Context(), req); resp != nil {
		a.agree("UpgradeState", resp.UpgradedState, want.UpgradedState, err == nil)
	}
	return resp
}

func (a auditedFastPath) Validate(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) bool {
	valid := a.fast.Validate(ctx, req)
	if want, err := a.native.frameworkServer.ValidateResourceConfig(ctx, req); valid {
		a.agree("Validate", req.Config, req.Config, err == nil && len(want.Diagnostics) == 0)
	}
	return valid
}

func (a auditedFastPath) Read(ctx context.Context, data *kit.Provider, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse {
	resp := a.fast.Read(ctx, data, req)
	if want, err := a.native.frameworkServer.ReadResource(ctx, req); resp != nil {
		a.agree("Read", resp.NewState, want.NewState, err == nil && len(resp.Diagnostics) == len(want.Diagnostics) && bytes.Equal(resp.Private, want.Private) &&
			bytes.Equal(resp.NewIdentity.IdentityData.MsgPack, want.NewIdentity.IdentityData.MsgPack))
	}
	return resp
}

func (a auditedFastPath) Plan(ctx context.Context, data *kit.Provider, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	resp := a.fast.Plan(ctx, data, req)
	if want, err := a.native.frameworkServer.PlanResourceChange(ctx, req); resp != nil {
		err = errors.Join(err, keepPriorEmptiness(a.native.resources[instanceType].stateType(), req, want))
		a.agree("Plan", resp.PlannedState, want.PlannedState, err == nil && len(want.Diagnostics)+len(want.RequiresReplace) == 0 &&
			bytes.Equal(resp.PlannedPrivate, want.PlannedPrivate))
	}
	return resp
}
