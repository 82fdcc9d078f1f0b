package provider

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

// checkRights refuses a finished plan whose commands the caller may not send. It stands outside the
// Framework because only here is every reason for a replacement known.
func (r *nativeResource) checkRights(
	ctx context.Context, p *kit.Provider, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse,
) error {
	refused := slices.ContainsFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError })
	if refused || req.PriorState == nil || resp.PlannedState == nil || bytes.Equal(req.PriorState.MsgPack, resp.PlannedState.MsgPack) {
		return nil
	}
	prior, priorErr := req.PriorState.Unmarshal(r.stateType())
	planned, plannedErr := resp.PlannedState.Unmarshal(r.stateType())
	if err := errors.Join(priorErr, plannedErr); err != nil || prior.Equal(planned) {
		return err
	}
	needs := r.commands.Needs(prior, planned, len(resp.RequiresReplace) > 0)
	// The answers are remembered, so asking side by side first saves a round trip for each command.
	var asking sync.WaitGroup
	for _, need := range needs {
		asking.Go(func() { p.Client.Denies(ctx, need.Command) })
	}
	asking.Wait()
	for _, need := range needs {
		var at path.Path
		var attribute *tftypes.AttributePath
		if need.Argument != "" {
			at, attribute = path.Root(need.Argument), tftypes.NewAttributePath().WithAttributeName(need.Argument)
		}
		var diags diag.Diagnostics
		p.RequireCommand(ctx, &diags, at, need.Command)
		for _, d := range diags {
			served := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: d.Summary(), Detail: d.Detail(), Attribute: attribute}
			if d.Severity() == diag.SeverityWarning {
				served.Severity, served.Attribute = tfprotov6.DiagnosticSeverityWarning, nil
			}
			if !slices.ContainsFunc(resp.Diagnostics, func(said *tfprotov6.Diagnostic) bool { return said.Summary == served.Summary }) {
				resp.Diagnostics = append(resp.Diagnostics, served)
			}
		}
	}
	return nil
}
