package instance

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

func isoOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Isoid, Name: vm.Isoname}
}

// isoFromAPI leaves an undeclared ISO alone.
func (m *model) isoFromAPI(vm *cloudstack.VirtualMachine) {
	if values.IsSet(m.ISO) {
		m.ISO = values.NameOrID(m.ISO, isoOf(vm))
	}
}

func (p planner) planISO() {
	p.ReferenceChanged(p.Prior.ISO, &p.Plan.ISO, p.live.Named(isoOf))
}

// readyISO resolves the planned ISO, if there is one, and waits for its download.
func (e *updater) readyISO(ctx context.Context, owner api.Owner, zoneID string) (string, error) {
	id, err := e.Client.Instances.AttachableISOID(ctx, zoneID, owner, e.plan.ISO.ValueString())
	if id != "" && err == nil {
		err = e.Client.Images.AwaitTemplateIn(ctx, owner.ProjectID, zoneID, id)
	}
	return id, errs.OnAttribute("iso", err)
}

func (e *updater) applyISO(ctx context.Context) error {
	if values.HasChange(e.m.ISO, e.plan.ISO) {
		id, err := e.readyISO(ctx, ownerOf(ctx, e.Client, e.vm), e.vm.Zoneid)
		if err != nil {
			return err
		}
		if id != e.vm.Isoid {
			if err := e.Client.Instances.SetISO(ctx, e.vm, id); err != nil {
				return errs.OnAttribute("iso", err)
			}
		}
	}
	e.m.ISO = e.plan.ISO
	return nil
}

// deployRootDisk sizes the root disk. That of an installation from an ISO is described as a data disk would be.
func (e *updater) deployRootDisk(ctx context.Context, d *instance.Deployment, projectID, imageID string) error {
	size := e.plan.RootDiskSize.ValueInt64()
	image, err := e.Client.Images.CachedTemplate(ctx, projectID, imageID)
	if err != nil || image == nil || image.Format != instance.ISOFormat {
		if size > 0 {
			d.SetRootdisksize(size)
		}
		return err
	}
	if !values.IsSet(e.config.Hypervisor) {
		return errs.OnAttribute("hypervisor", fmt.Errorf("%q is an ISO, which fits any hypervisor: set `hypervisor`", image.Name))
	}
	offeringID, chosen := d.GetDiskofferingid()
	if !chosen || size == 0 {
		return nil
	}
	fixed, err := e.Client.Storage.FixedDiskSize(ctx, storage.VolumeShape{OfferingID: offeringID, GiB: size})
	if fixed == 0 {
		d.SetSize(size)
	} else if size > fixed {
		err = fmt.Errorf("`disk_offering` gives the root disk %d GiB: omit `root_disk_size` at first, or take a custom offering", fixed)
	}
	return errs.OnAttribute("root_disk_size", err)
}
