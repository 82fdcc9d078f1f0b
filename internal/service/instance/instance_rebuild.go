package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

// RootVolumeOf returns an instance's root volume, which is nil if its deployment failed.
func (c *Client) RootVolumeOf(ctx context.Context, vm *cloudstack.VirtualMachine) (*cloudstack.Volume, error) {
	isRoot := func(v *cloudstack.Volume) bool { return v.Type == storage.RootVolume }
	attached, err := c.Storage.InstanceVolumes(ctx, vm, func(listed []*cloudstack.Volume) bool { return slices.ContainsFunc(listed, isRoot) })
	if at := slices.IndexFunc(attached, isRoot); at >= 0 {
		return attached[at], nil
	}
	return nil, err
}

// RebuildInstance gives an instance a new root volume from a template, at least as large as the old and with its tags.
// With expunge, the old volume is erased at once where the server allows asking for that.
func (c *Client) RebuildInstance(ctx context.Context, vm *cloudstack.VirtualMachine, templateID string, expunge bool) error {
	old, err := c.RootVolumeOf(ctx, vm)
	if err != nil || old == nil {
		return cmp.Or(err, fmt.Errorf("instance %q has no root volume", vm.Name))
	}
	// The server would find out only after stopping the instance.
	if vm.Deleteprotection || old.Deleteprotection {
		return fmt.Errorf("instance %q or its root volume has delete protection enabled", vm.Name)
	}
	req, err := c.restoration(ctx, vm, templateID, storage.GiB(old), expunge)
	if err != nil {
		return err
	}
	_, err = c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
		root, err := c.RootVolumeOf(ctx, vm)
		return root != nil && root.Id != old.Id, err
	})
	if err != nil {
		return err
	}
	// The new volume has no tags. Older servers take no size either, and fall back on the template's.
	root, err := c.RootVolumeOf(ctx, vm)
	if root == nil {
		return err
	}
	_, err = c.SetTags(ctx, core.Tagged{Type: "Volume", ID: root.Id, Project: root.Projectid}, api.TagMap(root.Tags), api.TagMap(old.Tags))
	if root.Size < old.Size {
		_, resizeErr := c.Storage.ReshapeVolume(ctx, root, storage.VolumeShape{GiB: storage.GiB(old)}, false)
		err = errors.Join(err, resizeErr)
	}
	return err
}

func (c *Client) restoration(ctx context.Context, vm *cloudstack.VirtualMachine, templateID string, rootGiB int64, expunge bool) (api.Request, error) {
	p := api.SDK.VirtualMachine.NewRestoreVirtualMachineParams(vm.Id)
	p.SetTemplateid(templateID)
	server, serverErr := c.Capabilities(ctx)
	template, err := c.Images.CachedTemplate(ctx, vm.Projectid, templateID)
	if serverErr == nil && server.AtLeast("4.19.1") {
		p.SetExpunge(expunge)
		// The server refuses a size below the template's.
		if template != nil && template.Size <= rootGiB<<30 {
			p.SetRootdisksize(rootGiB)
		}
	}
	return api.Write(api.SDK.VirtualMachine.RestoreVirtualMachine, p), err
}
