package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

func attachedAt(v *cloudstack.Volume, instanceID string, deviceID types.Int64) bool {
	return v.Virtualmachineid == instanceID && (!values.IsKnown(deviceID) || deviceID.ValueInt64() == v.Deviceid)
}

func attach(ctx context.Context, client *service.Client, v *cloudstack.Volume, instanceID string, deviceID types.Int64) error {
	var slot *int64
	if values.IsKnown(deviceID) {
		slot = deviceID.ValueInt64Pointer()
	}
	err := keep(v)(client.Storage.AttachVolume(ctx, v, instanceID, slot))
	if _, refused := errors.AsType[*api.Error](err); refused {
		if vm, lookErr := client.Instances.Instance(ctx, v.Projectid, instanceID); lookErr == nil && vm.Projectid != v.Projectid {
			err = fmt.Errorf("%w. The volume's project is %q and the instance's is %q; they must be the same", err, v.Project, vm.Project)
		}
	}
	return err
}

// detach does nothing to a detached volume, and never stops the instance.
func detach(ctx context.Context, client *service.Client, v *cloudstack.Volume) error {
	if v.Virtualmachineid == "" {
		return nil
	}
	err := keep(v)(client.Storage.DetachVolume(ctx, v))
	if _, refused := errors.AsType[*api.Error](err); !refused {
		return err
	}
	// Destroying the instance detaches its volumes too.
	if keep(v)(client.Storage.Volume(ctx, v.Projectid, v.Id)) == nil && v.Virtualmachineid == "" {
		return nil
	}
	if v.Vmstate == instance.StateRunning && !api.IsRefusal(err, "snapshot") {
		return fmt.Errorf("%w. If the guest does not let the disk go, unmount it or stop instance %s", err, instanceOf(v))
	}
	return err
}
