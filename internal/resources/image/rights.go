package image

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
)

// changedPermission names the first of the arguments that only the permissions call changes, and in which plan differs from m.
func (m *imageModel) changedPermission(plan *imageModel) string {
	differs := func(held, wanted types.Bool) bool {
		return values.IsKnown(wanted) && held.ValueBool() != wanted.ValueBool()
	}
	switch {
	case differs(m.Public, plan.Public):
		return "is_public"
	case differs(m.Featured, plan.Featured):
		return "is_featured"
	case differs(m.Extractable, plan.Extractable):
		return "is_extractable"
	}
	return ""
}

// planPermissions refuses an edit that the server would. It goes after all that may replace the image.
func planPermissions[M any](ctx context.Context, p *planning.Planner[M], prior, plan *imageModel) {
	argument := prior.changedPermission(plan)
	if p.Creating || p.Replacing() || argument == "" || !values.IsSet(prior.Project) {
		return
	}
	if err := p.Client.Images.CheckProjectImagePermissions(ctx); err != nil {
		const advice = "Undo the edit, or have the image made anew with `terraform taint`"
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("`%s` cannot be edited: %w. %s", argument, err, advice)))
	}
}

// checkNewInProject refuses a project's new image that would need the permissions call, if that is closed.
// made is what the image holds before that call.
func (m *imageModel) checkNewInProject(ctx context.Context, client *service.Client, made imageModel) error {
	argument := made.changedPermission(m)
	if argument == "" {
		return nil
	}
	if err := client.Images.CheckProjectImagePermissions(ctx); err != nil {
		return errs.OnAttribute(argument, fmt.Errorf("the server does not take this `%s` for the new image, and %w; omit it", argument, err))
	}
	return nil
}

// planDownload refuses a registration that cannot give what is planned. zone is null for an image that has `zones`.
func planDownload[M any](ctx context.Context, p *planning.Planner[M], config, plan *imageModel) {
	// An omitted project is unknown in the plan, and then means none.
	if !p.Creating || config.Project.IsUnknown() || config.Account.IsUnknown() || config.DomainID.IsUnknown() || p.DefaultProject.IsUnknown() {
		return
	}
	inProject := values.IsSet(plan.Project)
	if !plan.Zone.IsNull() && inAllZones(p.ZoneOrDefault(plan.Zone)) {
		p.AddError(errs.OnAttribute("zone", p.Client.Images.CheckImageInAllZones(ctx, inProject, plan.Named())))
	}
	if inProject {
		// Registering features only what a root administrator's account owns.
		p.AddError(plan.checkNewInProject(ctx, p.Client, imageModel{Public: plan.Public, Extractable: plan.Extractable}))
	}
}

func inAllZones(zone types.String) bool {
	return values.IsEmpty(zone) || zone.ValueString() == allZones || zone.ValueString() == allZonesID
}
