package storage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// tidyingGrace lets a step that others rely on end after a timeout or an interrupt, such as a disk's return to its instance.
const tidyingGrace = 30 * time.Second

var disk = &lifecycle.Definition[diskModel, cloudstack.Volume]{
	Name:   "disk",
	Schema: diskSchema,
	Arguments: args.Join(dataVolumeArguments, args.Table{
		"disk_offering": {Edit: args.InPlace, Omitted: args.Planned},
		"snapshot_id":   {Edit: args.Replaces, Omitted: args.Planned, Unreported: true},
		"url":           {Edit: args.Replaces, Omitted: args.Planned, Unreported: true},
		"format":        {Edit: args.Fixed, Unreported: true},
		"checksum":      {Edit: args.Fixed, Unreported: true},
		// The zone is not the trait, since a restored disk takes its snapshot's and needs no other.
		"zone":               {Edit: args.Decided, Omitted: args.Planned},
		"attach":             {Edit: args.InPlace, Default: types.BoolValue(false)},
		"virtual_machine_id": {Edit: args.InPlace, Omitted: args.Planned},
		"device_id":          {Edit: args.InPlace, Omitted: args.ServerChooses},
		"reattach_on_change": {Edit: args.Local},
	}),
	// The attachment needs what requireAttachmentCommands asks for.
	Commands: kit.Commands{
		Create: []string{"createVolume", "listVolumes"}, Delete: []string{"deleteVolume"},
		With: map[string][]string{"updateVolume": {"delete_protection"}, "listSnapshots": {"snapshot_id"}, "uploadVolume": {"url"}},
		Edit: map[string][]string{"updateVolume": {"name", "delete_protection"}, "resizeVolume": {"size", "disk_offering", "min_iops", "max_iops"}},
	},
	Owner: volumeOwner,
	Tags:  volumeTags,
	// A restore copies the whole snapshot, and a download the whole image.
	Timeouts: traits.Timeouts{Create: time.Hour},
	Create: func(ctx context.Context, o *kit.Operation, m *diskModel) (*api.Creation[cloudstack.Volume], error) {
		if values.IsSet(m.SnapshotID) {
			return restore(ctx, o, m)
		}
		return createInZone(ctx, o, m)
	},
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *diskModel, v *cloudstack.Volume) error {
		if !values.IsSet(plan.Offering) {
			plan.Offering = m.Offering
		}
		return editDisk(ctx, o, m, plan, v)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *diskModel) (*cloudstack.Volume, error) {
		return m.find(ctx, o)
	},
	FromAPI: (*diskModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *diskModel) error {
		v, err := m.find(ctx, o)
		if err != nil {
			return err
		}
		defer m.fromAPI(v)
		var leave func() error
		if plan.moves(m) {
			leave = func() error { return release(ctx, o, v, plan) }
		}
		if err := transfer(ctx, o, v, &m.dataVolume, &plan.dataVolume, leave); err != nil {
			return err
		}
		return editDisk(ctx, o, m, plan, v)
	},
	Delete: deleteDisk,
	Plan:   planDisk,
	PlanDestroy: func(ctx context.Context, p *planning.Planner[diskModel]) {
		planDestruction(ctx, p, &p.Prior.dataVolume)
	},
	Search:      searchDataVolumes,
	Narrows:     listing.WithinZone,
	Ungenerated: []string{"storage_id"},
	// The refresh that follows a move adds the attachment.
	Movers: func(ctx context.Context) []resource.StateMover {
		return []resource.StateMover{lifecycle.MoveFrom(ctx, volume.NewResource(), func(from volumeModel) diskModel {
			return diskModel{dataVolume: from.dataVolume, Offering: from.OfferingID, Zone: from.ZoneID}
		})}
	},
}

// createInZone makes an empty disk, or one from an image.
func createInZone(ctx context.Context, o *kit.Operation, m *diskModel) (*api.Creation[cloudstack.Volume], error) {
	if o.Owner.ProjectID == "" && values.IsSet(m.InstanceID) {
		vm, err := o.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("virtual_machine_id", err)
		}
		m.InheritAccount(ctx, o.Client, vm.Account, vm.Domainid)
		o.Owner = cmp.Or(m.Named(), api.Owner{ProjectID: vm.Projectid})
	}
	zoneID, err := kit.Resolve(ctx, "zone", o.ZoneOrDefault(m.Zone), o.Client.Infrastructure.ZoneID, nil)
	if err != nil {
		return nil, err
	}
	offeringID, err := kit.Resolve(ctx, "disk_offering", m.Offering, kit.InZone(zoneID, o.Client.Offerings.DiskOfferingID), nil)
	if err != nil {
		return nil, err
	}
	if values.IsSet(m.URL) {
		return upload(ctx, o, m, zoneID, offeringID)
	}
	return m.allocate(ctx, o, zoneID, offeringID)
}

func editDisk(ctx context.Context, o *kit.Operation, m, plan *diskModel, v *cloudstack.Volume) error {
	// The server resizes an uploaded volume only once an attachment has brought it to a pool.
	if v.State == storage.VolumeUploaded && plan.Attach.ValueBool() {
		if err := move(ctx, o, v, plan); err != nil {
			return err
		}
	}
	if values.HasChange(m.Offering, plan.Offering) || values.IsKnown(plan.Size) && !m.Size.Equal(plan.Size) || !m.sameIOPS(&plan.dataVolume) {
		if err := resize(ctx, o, v, m, plan); err != nil {
			return err
		}
	}
	recordSize(ctx, o, storage.GiB(v))
	if err := relabel(ctx, o, v, &plan.dataVolume); err != nil || !plan.moves(m) {
		return err
	}
	return move(ctx, o, v, plan)
}

func resize(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, m, plan *diskModel) (err error) {
	var offeringID string
	// An unchanged name is not looked up: its offering may have been retired.
	if values.HasChange(m.Offering, plan.Offering) {
		if offeringID, err = kit.Resolve(ctx, "disk_offering", plan.Offering, kit.InZone(v.Zoneid, o.Client.Offerings.DiskOfferingID), nil); err != nil {
			return err
		}
	}
	instanceID, deviceID := v.Virtualmachineid, types.Int64Value(v.Deviceid)
	if !plan.Reattach.ValueBool() || instanceID == "" {
		return reshape(ctx, o, v, &m.dataVolume, &plan.dataVolume, offeringID)
	}
	if err := detach(ctx, o.Client, v); err != nil {
		return err
	}
	if err = reshape(ctx, o, v, &m.dataVolume, &plan.dataVolume, offeringID); err == nil && plan.moves(m) {
		return nil
	}
	lingering, cancel := api.WithGracePeriod(ctx, tidyingGrace)
	defer cancel()
	return errors.Join(err, attach(lingering, o.Client, v, instanceID, deviceID))
}

// move gives the disk the planned attachment, or none.
func move(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, plan *diskModel) error {
	instanceID := plan.InstanceID.ValueString()
	if plan.Attach.ValueBool() && attachedAt(v, instanceID, plan.DeviceID) {
		return nil
	}
	if err := release(ctx, o, v, plan); err != nil || !plan.Attach.ValueBool() {
		return err
	}
	return attach(ctx, o.Client, v, instanceID, plan.DeviceID)
}

// release detaches the disk. A wrong ID must not take the disk from the instance that has it.
func release(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, plan *diskModel) error {
	if v.Virtualmachineid != "" && plan.Attach.ValueBool() {
		if _, err := o.Client.Instances.Instance(ctx, v.Projectid, plan.InstanceID.ValueString()); err != nil {
			return errs.OnAttribute("virtual_machine_id", err)
		}
	}
	return detach(ctx, o.Client, v)
}

func deleteDisk(ctx context.Context, o *kit.Operation, m *diskModel) error {
	v, err := deletable(ctx, o, &m.dataVolume)
	if err == nil {
		err = detach(ctx, o.Client, v)
	}
	if err == nil {
		err = o.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id)
	}
	return err
}
