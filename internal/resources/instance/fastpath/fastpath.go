// Package fastpath answers the calls of a plan without changes, for a resource
// that comes in thousands.
//
// The Framework's cost grows with the square of a schema's size, and for the
// instance it is several times that of the CLI and the API together. A Server
// runs the resource's own validators, plan modifiers and methods on its typed
// model, without the Framework's walks. It answers a validation or a plan only
// if it finds nothing to say; all else goes to the Framework.
package fastpath

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// Resource has the parts of ValidateConfig, Read and ModifyPlan that work on the model.
// A Server runs only part of what the Framework would: TestTheInstanceNeedsNothingThatIsSkipped holds the schema to that part.
type Resource[M any] interface {
	resource.Resource
	ValidateModel(config *M, diags *diag.Diagnostics)
	ReadModel(ctx context.Context, provider *kit.Provider, m *M, state private.State, diags *diag.Diagnostics) error
	PlanModel(ctx context.Context, p *planning.Planner[M])
}

// Server serves one resource type. A nil or false result leaves the call to the Framework.
type Server interface {
	UpgradeState(req *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse
	Validate(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) bool
	Read(ctx context.Context, provider *kit.Provider, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse
	Plan(ctx context.Context, provider *kit.Provider, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse
}

type server[M any] struct {
	resource  Resource[M]
	arguments args.Table
	layout[M]
}

// New returns a resource's Server.
func New[M any](ctx context.Context, r Resource[M], arguments args.Table) Server {
	return &server[M]{r, arguments, newLayout[M](ctx, r)}
}

func (l *server[M]) Validate(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) bool {
	config, _ := l.decode(ctx, req.Config)
	if config == nil {
		return false
	}
	for _, f := range l.fields {
		if value := f.get(config); !value.IsNull() && !f.accepts(ctx, value) {
			return false
		}
	}
	var diags diag.Diagnostics
	l.resource.ValidateModel(config, &diags)
	return len(diags) == 0
}

func (l *server[M]) Plan(ctx context.Context, provider *kit.Provider, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	prior, _ := l.decode(ctx, req.PriorState)
	notes, ours := parsePrivate(req.PriorPrivate)
	if prior == nil || !ours {
		return nil
	}
	plan := prior
	if !sameBytes(req.PriorState, req.ProposedNewState) {
		plan, _ = l.decode(ctx, req.ProposedNewState)
	}
	config, _ := l.decode(ctx, req.Config)
	if plan == nil || config == nil {
		return nil
	}
	modified := &resource.ModifyPlanResponse{}
	o := &kit.Operation{Provider: provider, Diagnostics: &modified.Diagnostics, Private: notes}
	p := &planning.Planner[M]{Operation: o, Config: *config, Prior: *prior, Plan: *plan, Response: modified}
	for _, f := range l.fields {
		before := f.get(prior)
		// Stopping at the first edit keeps PlanModel from asking the server twice.
		planned, quiet := f.modified(ctx, f.get(config), before, f.get(plan))
		if !quiet || values.HasChange(before, planned) {
			return nil
		}
		f.set(&p.Plan, planned)
	}
	if l.restores(ctx, p) {
		return nil
	}
	l.resource.PlanModel(ctx, p)
	plannedPrivate, err := json.Marshal(notes)
	if err != nil || len(p.Response.Diagnostics) > 0 || len(p.Response.RequiresReplace) > 0 {
		return nil
	}
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: plannedPrivate, PlannedIdentity: req.PriorIdentity}
	for _, f := range l.fields {
		if before, planned := f.get(prior), f.get(&p.Plan); values.HasChange(before, planned) {
			return nil
		} else if !before.Equal(planned) {
			sdkv2.UseLegacyTypeSystem(resp)
		}
	}
	return resp
}

func (l *server[M]) Read(ctx context.Context, provider *kit.Provider, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse {
	m, values := l.decode(ctx, req.CurrentState)
	notes, ours := parsePrivate(req.Private)
	var id string
	identity, err := msgpack.Marshal(wire{"id": values["id"]})
	if m == nil || !ours || err != nil || msgpack.Unmarshal(values["id"], &id) != nil {
		return nil
	}
	resp := &tfprotov6.ReadResourceResponse{NewIdentity: &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: identity}}}
	var diags diag.Diagnostics
	before := *m
	if err = l.resource.ReadModel(ctx, provider, m, notes, &diags); api.IsGone(err, id) {
		resp.NewState, err = &tfprotov6.DynamicValue{MsgPack: null}, nil
	} else if err == nil {
		resp.NewState, err = l.encode(ctx, values, &before, m)
	}
	resp.NewState = cmp.Or(resp.NewState, req.CurrentState)
	if err == nil {
		resp.Private, err = json.Marshal(notes)
	}
	errs.Add(&diags, "Cannot read "+req.TypeName, err)
	for _, d := range diags {
		resp.Diagnostics = append(resp.Diagnostics, onTheWire(d))
	}
	return resp
}

func onTheWire(d diag.Diagnostic) *tfprotov6.Diagnostic {
	converted := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: d.Summary(), Detail: d.Detail()}
	if d.Severity() == diag.SeverityError {
		converted.Severity = tfprotov6.DiagnosticSeverityError
	}
	if located, ok := d.(diag.DiagnosticWithPath); ok && len(located.Path().Steps()) > 0 {
		converted.Attribute = tftypes.NewAttributePath().WithAttributeName(located.Path().Steps()[0].String())
	}
	return converted
}

// privateState is private state in the Framework's own format.
type privateState map[string][]byte

// parsePrivate reports false if the Framework has left itself a note, as it does during an import.
func parsePrivate(data []byte) (privateState, bool) {
	var p privateState
	// What does not parse is SDKv2's, which the Framework discards too.
	if json.Unmarshal(data, &p) != nil || p == nil {
		return privateState{}, true
	}
	for key := range p {
		if strings.HasPrefix(key, ".") {
			return nil, false
		}
	}
	return p, true
}

func (p privateState) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) {
	return p[key], nil
}

func (p privateState) SetKey(_ context.Context, key string, value []byte) diag.Diagnostics {
	if p[key] = value; len(value) == 0 {
		delete(p, key)
	}
	return nil
}
