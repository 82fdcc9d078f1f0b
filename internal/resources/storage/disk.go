package storage

import (
	"context"
	"errors"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// reattachGrace lets a disk go back to its instance after a timeout or an interrupt.
const reattachGrace = 30 * time.Second

type diskResource struct{ dataVolumeResource }

var (
	_ kit.NativeResource              = (*diskResource)(nil)
	_ resource.ResourceWithModifyPlan = (*diskResource)(nil)
	_ resource.ResourceWithMoveState  = (*diskResource)(nil)
)

// NewDisk returns the cloudstack_disk resource.
func NewDisk() resource.Resource {
	return &diskResource{newDataVolumeResource("disk")}
}

func (r *diskResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
	recordSize(ctx, req.Config, resp.State, resp.Private, &resp.Diagnostics)
}

func (r *diskResource) create(ctx context.Context, m *diskModel) error {
	plan, begin := *m, r.createEmpty
	if values.IsSet(m.SnapshotID) {
		begin = r.restore
	}
	v, err := begin(ctx, m)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, v)
	if plan.Offering.IsUnknown() {
		plan.Offering = m.Offering
	}
	return r.update(ctx, v, m, &plan)
}

func (r *diskResource) createEmpty(ctx context.Context, m *diskModel) (*cloudstack.Volume, error) {
	project := m.Project
	if !values.IsSet(project) && values.IsSet(m.InstanceID) {
		vm, err := r.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("virtual_machine_id", err)
		}
		project = types.StringValue(vm.Projectid)
		m.InheritAccount(ctx, r.Client, vm.Account, vm.Domainid)
	}
	zoneID, err := kit.Resolve(ctx, "zone", r.ZoneOrDefault(m.Zone), r.Client.Infrastructure.ZoneID, nil)
	if err != nil {
		return nil, err
	}
	offeringID, err := kit.Resolve(ctx, "disk_offering", m.Offering, kit.InZone(zoneID, r.Client.Offerings.DiskOfferingID), nil)
	if err != nil {
		return nil, err
	}
	return r.allocate(ctx, &m.dataVolume, project, zoneID, offeringID)
}

func (r *diskResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	recordEarlierSize(ctx, req, resp)
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *diskResource) read(ctx context.Context, m *diskModel) error {
	v, err := r.volume(ctx, &m.dataVolume)
	if err == nil {
		m.fromAPI(r.Provider, v)
	}
	return err
}

func (r *diskResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *diskModel) error {
		v, err := r.volume(ctx, &m.dataVolume)
		if err != nil {
			return err
		}
		return r.update(ctx, v, m, plan)
	}, r.read)
	recordSize(ctx, req.Config, resp.State, resp.Private, &resp.Diagnostics)
}

func (r *diskResource) update(ctx context.Context, v *cloudstack.Volume, m, plan *diskModel) error {
	defer m.fromAPI(r.Provider, v)
	if values.HasChange(m.Offering, plan.Offering) || values.IsKnown(plan.Size) && !m.Size.Equal(plan.Size) {
		if err := r.resize(ctx, v, m, plan); err != nil {
			return err
		}
	}
	if err := r.relabel(ctx, v, &plan.dataVolume); err != nil || !plan.moves(m) {
		return err
	}
	if !plan.Attach.ValueBool() {
		return detach(ctx, r.Client, v)
	}
	return r.move(ctx, v, plan.InstanceID.ValueString(), plan.DeviceID)
}

func (r *diskResource) resize(ctx context.Context, v *cloudstack.Volume, m, plan *diskModel) (err error) {
	var offeringID string
	// An unchanged name is not looked up: its offering may have been retired.
	if values.HasChange(m.Offering, plan.Offering) {
		if offeringID, err = kit.Resolve(ctx, "disk_offering", plan.Offering, kit.InZone(v.Zoneid, r.Client.Offerings.DiskOfferingID), nil); err != nil {
			return err
		}
	}
	instanceID, deviceID := v.Virtualmachineid, types.Int64Value(v.Deviceid)
	if !plan.Reattach.ValueBool() || instanceID == "" {
		return r.reshape(ctx, v, &plan.dataVolume, offeringID)
	}
	if err := detach(ctx, r.Client, v); err != nil {
		return err
	}
	if err = r.reshape(ctx, v, &plan.dataVolume, offeringID); err == nil && plan.moves(m) {
		return nil
	}
	lingering, cancel := api.WithGracePeriod(ctx, reattachGrace)
	defer cancel()
	return errors.Join(err, attach(lingering, r.Client, v, instanceID, deviceID))
}

func (r *diskResource) move(ctx context.Context, v *cloudstack.Volume, instanceID string, deviceID types.Int64) error {
	if attachedAt(v, instanceID, deviceID) {
		return nil
	}
	// A wrong ID must not take the disk from the instance that has it.
	if v.Virtualmachineid != "" {
		if _, err := r.Client.Instances.Instance(ctx, v.Projectid, instanceID); err != nil {
			return errs.OnAttribute("virtual_machine_id", err)
		}
	}
	if err := detach(ctx, r.Client, v); err != nil {
		return err
	}
	return attach(ctx, r.Client, v, instanceID, deviceID)
}

func (r *diskResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *diskModel) error {
		v, err := r.deletable(ctx, &m.dataVolume)
		if err == nil {
			err = detach(ctx, r.Client, v)
		}
		if err == nil {
			err = r.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id)
		}
		return err
	})
}

// MoveState takes over a cloudstack_volume. The refresh that follows adds the attachment.
func (r *diskResource) MoveState(ctx context.Context) []resource.StateMover {
	return []resource.StateMover{kit.MoveFrom(ctx, NewVolume(), func(from volumeModel) diskModel {
		return diskModel{dataVolume: from.dataVolume, Offering: from.OfferingID, Zone: from.ZoneID}
	})}
}
