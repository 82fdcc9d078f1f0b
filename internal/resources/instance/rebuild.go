package instance

import (
	"cmp"
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

func templateOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Templateid, Name: vm.Templatename}
}

// planRebuild goes after all that may replace the instance.
func (p planner) planRebuild(ctx context.Context) {
	vm := p.current()
	if vm == nil {
		return
	}
	if vm.Deleteprotection {
		p.AddError(planning.ProtectedError(vm.Name))
		return
	}
	if p.Plan.RootVolumeID, p.Plan.Arch = unknown, unknown; values.IsEmpty(p.Config.OSType) {
		p.Plan.OSType = unknown
	}
	// The new template may be larger.
	if p.Config.RootDiskSize.IsNull() {
		p.Plan.RootDiskSize = types.Int64Unknown()
	}
	detail := "The instance is reinstalled from the new template. Its ID, addresses, rules, data disks and root disk size stay."
	if snapshots := p.Client.Storage.SnapshotsOfInstance(ctx, vm); len(snapshots) > 0 {
		detail += " The server refuses that while it has " + core.Enumerate(snapshots) + "."
	}
	p.Response.Diagnostics.AddAttributeWarning(path.Root("template"), "The root disk of "+vm.Name+" will be erased", detail)
}

// rebuilds needs an edit in the plan, so that a template changed elsewhere never brings an unannounced reinstall.
func (e *updater) rebuilds() bool {
	return e.plan.Rebuild.ValueBool() && values.HasChange(e.m.Template, e.plan.Template) && !templateOf(e.vm).Is(e.plan.Template.ValueString())
}

// prepareRebuild resolves the template and waits for it before anything is touched, and returns the step to take while the instance is stopped.
func (e *updater) prepareRebuild(ctx context.Context) (func(context.Context) error, error) {
	if !e.rebuilds() {
		e.m.Template = e.plan.Template
		return func(context.Context) error { return nil }, nil
	}
	templateID, err := kit.Resolve(ctx, "template", e.plan.Template, templateResolver(e.Client, e.vm.Zoneid, ownerOf(ctx, e.Client, e.vm)), nil)
	if err == nil {
		err = errs.OnAttribute("template", e.Client.Images.AwaitTemplateIn(ctx, e.vm.Projectid, e.vm.Zoneid, templateID))
	}
	return func(ctx context.Context) error {
		// The new root volume will look as if the instance had never run.
		if old, _ := e.rootVolume(ctx); old != nil && old.State != storage.VolumeAllocated {
			e.hasRun = true
		}
		err := e.Client.Instances.RebuildInstance(ctx, e.vm, templateID, e.plan.Expunge.ValueBool())
		if fetchErr := e.fetch(ctx); e.vm.Templateid != templateID {
			return errs.OnAttribute("template", cmp.Or(err, fetchErr, errors.New("the server ignored `template`")))
		}
		// The new system has had no password.
		e.m.Template, e.m.PasswordVersion = e.plan.Template, types.Int64Null()
		return errs.OnAttribute("template", cmp.Or(err, inOrder(ctx, e.applyRootDisk, e.applyVolumeTags)))
	}, err
}
