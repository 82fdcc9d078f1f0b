package simulator

import "cmp"

type volumeReply struct {
	identityReply
	ownerFields
	zoneFields
	Type               string     `json:"type"`
	State              string     `json:"state"`
	Created            string     `json:"created"`
	Size               int        `json:"size"`
	MinIOPS            int        `json:"miniops,omitempty"`
	MaxIOPS            int        `json:"maxiops,omitempty"`
	StorageType        string     `json:"storagetype"`
	ProvisioningType   string     `json:"provisioningtype"`
	Destroyed          bool       `json:"destroyed"`
	Display            bool       `json:"displayvolume"`
	DeleteProtection   *bool      `json:"deleteprotection,omitempty"`
	DeviceID           *int       `json:"deviceid,omitempty"`
	MachineID          string     `json:"virtualmachineid,omitempty"`
	MachineName        string     `json:"vmname,omitempty"`
	MachineDisplayName string     `json:"vmdisplayname,omitempty"`
	MachineState       string     `json:"vmstate,omitempty"`
	Attached           string     `json:"attached,omitempty"`
	DiskOfferingID     string     `json:"diskofferingid,omitempty"`
	DiskOfferingName   string     `json:"diskofferingname,omitempty"`
	DiskOfferingText   string     `json:"diskofferingdisplaytext,omitempty"`
	OfferingID         string     `json:"serviceofferingid,omitempty"`
	OfferingName       string     `json:"serviceofferingname,omitempty"`
	TemplateID         string     `json:"templateid,omitempty"`
	SnapshotID         string     `json:"snapshotid,omitempty"`
	Tags               []tagReply `json:"tags"`
}

func (c *cloud) volumeReply(v *volume) volumeReply {
	reply := volumeReply{
		identityReply: v.identity(), ownerFields: v.owner.fields(), zoneFields: v.zone.fields(), Type: v.typeName(), State: v.state,
		Created: stamp(v.created), Size: v.gib * gibibyte, MinIOPS: v.minIOPS, MaxIOPS: v.maxIOPS, StorageType: "shared",
		ProvisioningType: "thin", Destroyed: v.state == discarded, Display: true, DeleteProtection: newer(c, "4.20", &v.protected),
		TemplateID: idOf(v.template), SnapshotID: idOf(v.source), Tags: v.tagReplies(),
	}
	if o := v.offering; o != nil {
		reply.DiskOfferingID, reply.DiskOfferingName, reply.DiskOfferingText = o.id, o.name, o.displayText
	}
	if m := v.machine; m != nil {
		reply.DeviceID, reply.MachineID, reply.MachineName, reply.MachineState = &v.device, m.id, m.name, m.state
		reply.MachineDisplayName, reply.Attached = cmp.Or(m.displayText, m.name), stamp(v.attached)
		if v.root {
			reply.OfferingID, reply.OfferingName = m.offering.id, m.offering.name
		}
	}
	return reply
}

func listVolumes(r *request) (body, error) {
	rows, typePart, anyState := r.volumes, r.text("type"), r.has("state")
	if m := arg[*machine](r, "virtualmachineid"); m != nil {
		rows = m.volumes
	}
	return listing[*volume, volumeReply]{
		key: "volume", rows: rows, reply: r.volumeReply, scope: byOwner,
		keep: func(v *volume) bool {
			return (anyState || v.state != discarded) && (typePart == "" || containsFold(v.typeName(), typePart))
		},
		fields: fields[*volume]{
			"virtualmachineid": func(v *volume) string { return idOf(v.machine) },
			"diskofferingid":   func(v *volume) string { return idOf(v.offering) },
			"state":            func(v *volume) string { return v.state },
		},
	}.answer(r)
}
