package instance

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

func osTypeOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Ostypeid, Name: vm.Osdisplayname}
}

// planOSType goes after the plan of a reinstall, which brings the new template's OS type.
func (p planner) planOSType(ctx context.Context) {
	if !p.removed("os_type", p.Config.OSType) {
		if !p.Config.OSType.IsNull() {
			p.ReferenceChanged(p.Prior.OSType, &p.Plan.OSType, p.live.Named(osTypeOf))
		}
		return
	}
	template := p.currentTemplate(ctx)
	if byDefault := (api.Named{ID: template.Ostypeid, Name: template.Ostypename}); byDefault.ID != "" && !p.Plan.OSType.IsUnknown() {
		p.Plan.OSType = values.NameOrID(p.Prior.OSType, byDefault)
	}
}

// editOSType adds another OS type to an update, and reports whether there is one.
func (e *updater) editOSType(ctx context.Context, u *instance.InstanceUpdate) (edited bool, _ error) {
	if !e.changesOSType() {
		return false, nil
	}
	_, err := kit.Resolve(ctx, "os_type", e.config.OSType, e.Client.Images.OSTypeID, u.SetOstypeid)
	return err == nil, err
}

func (e *updater) changesOSType() bool {
	return values.IsSet(e.config.OSType) && !osTypeOf(e.vm).Is(e.config.OSType.ValueString())
}

// applyFirstOSType goes before a new instance's first start, since a deployment takes no OS type.
func (e *updater) applyFirstOSType(ctx context.Context) error {
	u := &instance.InstanceUpdate{}
	if edited, err := e.editOSType(ctx, u); !edited {
		return err
	}
	return e.updateKeepingUserData(ctx, u)
}
