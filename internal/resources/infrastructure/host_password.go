package infrastructure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

const passwordNote = " On KVM and XenServer an edit changes the password that the server logs in with, so change it on the host too." +
	" The hosts of a XenServer pool share one. On other hypervisors an edit changes nothing and gives a warning."

// hostPasswordWriteOnly does not demand a version, as others do, since configurations have it without one.
func hostPasswordWriteOnly() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "Like `password`, but kept out of the plan and the state. To send a new one, change `password_wo_version`.",
		Optional:            true, WriteOnly: true,
		Validators: []validator.String{validate.NotEmpty, stringvalidator.ConflictsWith(path.MatchRoot("password"))},
	}
}

// editsPassword reports a new password in either form. Moving one to the write-only form is no edit.
func (m *hostModel) editsPassword(plan *hostModel, writeOnly types.String) bool {
	if values.IsSet(writeOnly) {
		asked := values.IsSet(m.Password) || values.IsKnown(plan.PasswordVersion) && !plan.PasswordVersion.Equal(m.PasswordVersion)
		return asked && !writeOnly.Equal(m.Password)
	}
	return values.IsSet(plan.Password) && !plan.Password.Equal(m.Password)
}

func planHostPassword(ctx context.Context, p *planning.Planner[hostModel]) {
	prior, plan := &p.Prior, &p.Plan
	switch {
	case !prior.editsPassword(plan, p.Config.PasswordWriteOnly):
	case infrastructure.TakesNewPassword(prior.Hypervisor.ValueString()):
		if values.IsEmpty(prior.Username) && values.IsEmpty(plan.Username) {
			p.AddError(errs.OnAttribute("username", errors.New("the server takes a new password only along with `username`")))
		}
		p.RequireCommand(ctx, p.Diagnostics, path.Root("password"), "updateHostPassword")
	case values.IsEmpty(prior.Password) && private.Trusted(ctx, p.Private, p.Diagnostics):
		// The first password after an import is taken to be the one that the server has.
	case values.IsEmpty(prior.Password) && values.IsSet(plan.Password):
		p.AddError(errs.OnAttribute("password", fmt.Errorf("it cannot be added, since CloudStack takes a password only for a new %s host."+
			" Omit the argument, or taint the host to have it added anew", prior.Hypervisor.ValueString())))
	default:
		if values.IsSet(plan.Password) {
			plan.Password = prior.Password
		}
		p.Diagnostics.AddAttributeWarning(path.Root("password"), "`password` stays as it was at creation",
			"CloudStack can change it only for KVM and XenServer hosts. Undo the edit, or replace the host with -replace.")
	}
}

func updateHostPassword(ctx context.Context, o *kit.Operation, m, plan *hostModel) error {
	if !infrastructure.TakesNewPassword(m.Hypervisor.ValueString()) || !m.editsPassword(plan, o.Secret("password", types.StringNull())) {
		return nil
	}
	password := o.Secret("password", plan.Password).ValueString()
	username := cmp.Or(plan.Username.ValueString(), m.Username.ValueString())
	if err := o.Client.Infrastructure.SetHostPassword(ctx, m.ID.ValueString(), username, password); err != nil {
		return fmt.Errorf("cannot change the password: %w", err)
	}
	m.Password, m.PasswordVersion = plan.Password, plan.PasswordVersion
	return nil
}
