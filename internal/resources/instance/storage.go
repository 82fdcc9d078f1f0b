package instance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

type disks struct {
	RootDiskSize types.Int64  `tfsdk:"root_disk_size"`
	RootVolumeID types.String `tfsdk:"root_volume_id"`
	DataDisks    types.List   `tfsdk:"data_disk"`
	VolumeTags   types.Map    `tfsdk:"volume_tags"`
}

func (s disks) sameDisks(other disks) bool {
	return s.RootDiskSize.Equal(other.RootDiskSize) && s.RootVolumeID.Equal(other.RootVolumeID) &&
		s.DataDisks.Equal(other.DataDisks) && s.VolumeTags.Equal(other.VolumeTags)
}

func offeringOf(volume *cloudstack.Volume) api.Named {
	return api.Named{ID: volume.Diskofferingid, Name: volume.Diskofferingname}
}

// volume reads a volume, which is nil if it is gone.
func (x *machine) volume(ctx context.Context, id types.String) (*cloudstack.Volume, error) {
	if !values.IsSet(id) {
		return nil, nil
	}
	volume, err := x.Client.Storage.Volume(ctx, x.m.Project.ValueString(), id.ValueString())
	if api.IsNotFound(err) {
		return nil, nil
	}
	return volume, err
}

// rootVolume is nil for an instance whose deployment failed. A reinstall gives the instance a new one.
func (x *machine) rootVolume(ctx context.Context) (*cloudstack.Volume, error) {
	isRoot := func(v *cloudstack.Volume) bool {
		return v != nil && v.Type == storage.RootVolume && v.Virtualmachineid == x.vm.Id
	}
	if isRoot(x.root) {
		return x.root, nil
	}
	if volume, err := x.volume(ctx, x.m.RootVolumeID); err != nil || isRoot(volume) {
		return volume, err
	}
	return x.Client.Instances.RootVolumeOf(ctx, x.vm)
}

// managedVolumes returns the root volume and those of the data_disk blocks, as far as they exist.
func (x *machine) managedVolumes(ctx context.Context) (root *cloudstack.Volume, byID map[string]*cloudstack.Volume, err error) {
	if root, err = x.rootVolume(ctx); err != nil {
		return nil, nil, err
	}
	byID = map[string]*cloudstack.Volume{}
	if root != nil {
		byID[root.Id] = root
	}
	for _, disk := range values.Blocks[diskModel](x.m.DataDisks) {
		volume, err := x.volume(ctx, disk.VolumeID)
		if err != nil {
			return nil, nil, err
		}
		if volume != nil {
			byID[volume.Id] = volume
		}
	}
	return root, byID, nil
}

func (x *machine) readStorage(ctx context.Context) error {
	root, volumes, err := x.managedVolumes(ctx)
	if err != nil {
		return err
	}
	if root != nil {
		x.m.RootVolumeID, x.m.RootDiskSize = types.StringValue(root.Id), types.Int64Value(storage.GiB(root))
	}
	var disks []diskModel
	for _, disk := range values.Blocks[diskModel](x.m.DataDisks) {
		if volume := volumes[disk.VolumeID.ValueString()]; volume != nil {
			disks = append(disks, disk.fromAPI(volume, x.vm.Id))
		}
	}
	x.m.DataDisks = values.BlockList(x.m.DataDisks, disks)
	if !values.IsSet(x.m.VolumeTags) {
		return nil
	}
	// A tag that one volume lacks shows as empty, which keeps its key known as ours.
	declared := values.ToMap(x.m.VolumeTags)
	tags := maps.Clone(declared)
	for _, id := range slices.Sorted(maps.Keys(volumes)) {
		held := api.TagMap(volumes[id].Tags)
		for key, value := range declared {
			if held[key] != value {
				tags[key] = held[key]
			}
		}
	}
	x.m.VolumeTags = values.StringMap(tags)
	return nil
}

func (p planner) planRootDisk() {
	prior, planned := p.Prior.RootDiskSize, p.Plan.RootDiskSize
	if p.Creating || !values.IsKnown(prior) || !values.IsKnown(planned) || planned.ValueInt64() >= prior.ValueInt64() {
		return
	}
	if size := planned.ValueInt64(); size != 0 && size < cmp.Or(p.private.RootSize, prior.ValueInt64()) {
		p.RequiresReplaceIf(true, "root_disk_size")
		return
	}
	if p.Plan.RootDiskSize = prior; planned.ValueInt64() != 0 {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("root_disk_size"), "The root disk of "+p.Prior.Name.ValueString()+" is larger than configured",
			fmt.Sprintf("It has been grown to %d GiB elsewhere, and cannot shrink. Set `root_disk_size` to that, or use -replace.", prior.ValueInt64()))
	}
}

func (e *updater) applyRootDisk(ctx context.Context) error {
	size := e.plan.RootDiskSize.ValueInt64()
	if size > e.m.RootDiskSize.ValueInt64() {
		root, err := e.rootVolume(ctx)
		if err == nil && root == nil {
			err = fmt.Errorf("%s has no root disk", e.vm.Name)
		}
		if err == nil && size > storage.GiB(root) {
			p := &cloudstack.ResizeVolumeParams{}
			p.SetSize(size)
			_, err = e.Client.Storage.ResizeVolume(ctx, root, p)
		}
		if err != nil {
			return errs.OnAttribute("root_disk_size", err)
		}
		e.m.RootDiskSize = e.plan.RootDiskSize
	}
	e.private.RootSize = e.config.RootDiskSize.ValueInt64()
	return nil
}

// applyVolumeTags sets the declared keys and removes those no longer declared.
func (e *updater) applyVolumeTags(ctx context.Context) error {
	prior, planned := values.ToMap(e.m.VolumeTags), values.ToMap(e.plan.VolumeTags)
	if len(prior)+len(planned) > 0 {
		_, volumes, err := e.managedVolumes(ctx)
		if err != nil {
			return err
		}
		// After a failure, state must know every key that some volume may have.
		touched := maps.Clone(prior)
		for key := range planned {
			touched[key] = prior[key]
		}
		e.m.VolumeTags = values.StringMap(touched)
		for _, id := range slices.Sorted(maps.Keys(volumes)) {
			if err := e.retagVolume(ctx, volumes[id], prior, planned); err != nil {
				return errs.OnAttribute("volume_tags", err)
			}
		}
	}
	e.m.VolumeTags = e.plan.VolumeTags
	return nil
}

func (p planner) refuseIgnoredVolumeTags() {
	for _, key := range slices.Sorted(maps.Keys(values.ToMap(p.Config.VolumeTags))) {
		if p.Client.IgnoredTags.Has(key) {
			p.AddError(errs.OnAttribute("volume_tags", fmt.Errorf("the provider's `ignore_tags` covers the key %q, so a resource cannot manage it", key)))
		}
	}
}

func (x *machine) retagVolume(ctx context.Context, volume *cloudstack.Volume, remove, set map[string]string) error {
	return x.changeTags(ctx, core.Tagged{Type: "Volume", ID: volume.Id, Project: volume.Projectid}, api.TagMap(volume.Tags), remove, set)
}

// markVolume gives a volume these of the keptTags, and no others.
func (x *machine) markVolume(ctx context.Context, volume *cloudstack.Volume, marks map[string]string) error {
	return x.changeTags(ctx, core.Tagged{Type: "Volume", ID: volume.Id, Project: volume.Projectid, Marks: true}, api.TagMap(volume.Tags), keptTags, marks)
}

func (x *machine) changeTags(ctx context.Context, object core.Tagged, have, remove, set map[string]string) error {
	want := maps.Clone(have)
	maps.DeleteFunc(want, func(key, _ string) bool { _, ours := remove[key]; return ours })
	maps.Copy(want, set)
	_, err := x.Client.SetTags(ctx, object, have, want)
	return err
}
