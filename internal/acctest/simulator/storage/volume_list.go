package storage

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

type volumeReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	Type             string           `json:"type"`
	State            string           `json:"state"`
	Created          string           `json:"created"`
	Size             int              `json:"size"`
	MinIOPS          int              `json:"miniops,omitempty"`
	MaxIOPS          int              `json:"maxiops,omitempty"`
	StorageType      string           `json:"storagetype,omitempty"`
	PoolID           string           `json:"storageid,omitempty"`
	PoolName         string           `json:"storage,omitempty"`
	ProvisioningType string           `json:"provisioningtype"`
	Destroyed        bool             `json:"destroyed"`
	Display          bool             `json:"displayvolume"`
	DeleteProtection *bool            `json:"deleteprotection,omitempty"`
	DeviceID         *int             `json:"deviceid,omitempty"`
	VMID             string           `json:"virtualmachineid,omitempty"`
	VMName           string           `json:"vmname,omitempty"`
	VMDisplayName    string           `json:"vmdisplayname,omitempty"`
	VMState          string           `json:"vmstate,omitempty"`
	Attached         string           `json:"attached,omitempty"`
	DiskOfferingID   string           `json:"diskofferingid,omitempty"`
	DiskOfferingName string           `json:"diskofferingname,omitempty"`
	DiskOfferingText string           `json:"diskofferingdisplaytext,omitempty"`
	OfferingID       string           `json:"serviceofferingid,omitempty"`
	OfferingName     string           `json:"serviceofferingname,omitempty"`
	TemplateID       string           `json:"templateid,omitempty"`
	SnapshotID       string           `json:"snapshotid,omitempty"` // only in the result of createVolume
	Tags             []cloud.TagReply `json:"tags"`
}

func describeVolume(r *cloud.Request, v *instance.Volume) volumeReply {
	reply := volumeReply{
		IdentityReply: v.Identity(), OwnerFields: v.Owner.Fields(), ZoneFields: v.Zone.Fields(), Type: v.TypeName(), State: v.State,
		Created: cloud.Stamp(v.Created), Size: v.GiB * cloud.Gibibyte, MinIOPS: v.MinIOPS, MaxIOPS: v.MaxIOPS,
		ProvisioningType: "thin", Destroyed: v.State == instance.VolumeDestroyed, Display: true, DeleteProtection: cloud.Newer(r.Cloud, "4.20", &v.Protected),
		TemplateID: cloud.IDOf(v.Template), Tags: v.TagReplies(),
	}
	if r.Caller.Admin {
		reply.StorageType = "shared"
		if pool := poolOf(r.Cloud, v); pool != nil {
			reply.PoolID, reply.PoolName = pool.ID, pool.Name
		}
	}
	if o := v.Offering; o != nil {
		reply.DiskOfferingID, reply.DiskOfferingName, reply.DiskOfferingText = o.ID, o.Name, o.DisplayText
	}
	if vm := v.VM; vm != nil {
		reply.DeviceID, reply.VMID, reply.VMName, reply.VMState = &v.Device, vm.ID, vm.Name, vm.State
		reply.VMDisplayName, reply.Attached = cmp.Or(vm.DisplayText, vm.Name), cloud.Stamp(v.Attached)
		if v.Root {
			reply.OfferingID, reply.OfferingName = vm.Offering.ID, vm.Offering.Name
		}
	}
	return reply
}

func listVolumes(r *cloud.Request) (cloud.Body, error) {
	rows, typePart, anyState := instance.Volumes.All(r), r.Text("type"), r.Has("state")
	if vm := cloud.Arg[*instance.VM](r, "virtualmachineid"); vm != nil {
		rows = vm.Volumes
	}
	return cloud.Listing[*instance.Volume, volumeReply]{
		Key: "volume", Rows: rows, Reply: cloud.With(r, describeVolume), Scope: cloud.ByOwner,
		Keep: func(v *instance.Volume) bool {
			return (anyState || v.State != instance.VolumeDestroyed) && (typePart == "" || cloud.ContainsFold(v.TypeName(), typePart))
		},
		Fields: cloud.Fields[*instance.Volume]{
			"virtualmachineid": func(v *instance.Volume) string { return cloud.IDOf(v.VM) },
			"diskofferingid":   func(v *instance.Volume) string { return cloud.IDOf(v.Offering) },
			"storageid":        func(v *instance.Volume) string { return cloud.IDOf(poolOf(r.Cloud, v)) },
			"state":            func(v *instance.Volume) string { return v.State },
		},
	}.Answer(r)
}
