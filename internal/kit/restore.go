package kit

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/service/instance"
)

// PlanRestoration checks the caller's rights for a restore, and says what it will overwrite.
func (p *Provider) PlanRestoration(ctx context.Context, diags *diag.Diagnostics, r *instance.Restoration) {
	for _, command := range r.Commands() {
		p.RequireCommand(ctx, diags, path.Empty(), command)
	}
	detail := fmt.Sprintf("The %s takes its place, and all later changes are lost.", r.Source)
	if r.Stops() {
		detail += fmt.Sprintf(" Instance %q is stopped for that, and then started again.", r.VM.Name)
	}
	diags.AddWarning("The data on "+r.Overwrites+" will be overwritten", detail)
}
