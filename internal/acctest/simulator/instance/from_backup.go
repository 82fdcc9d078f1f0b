package instance

import (
	"encoding/json"
	"maps"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// savedVM is what a backup notes of its instance.
type savedVM struct {
	template *image.Template
	disks    []Volume
	details  map[string]string
	networks []*network.Network
}

func fromBackupPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{{
			Name: "createVMFromBackup", Since: "4.21.0", Needs: "backup.framework.enabled", Class: "vm.CreateVMFromBackupCmd", Power: true, Begin: deployFromBackup,
			Params: deployParams + "backupid:backup! serviceofferingid:offering templateid:template clusterid:cluster^@4.21 podid:pod^@4.21",
		}},
		Extensions: []cloud.Extension{
			{Command: "createBackup", Around: noteBackup},
			{Command: "listBackups", Params: "listvmdetails:bool@4.21.0", Around: describeBackups},
		},
	}
}

func noteBackup(r *cloud.Request, run cloud.Handler) (cloud.Body, error) {
	reply, err := run(r)
	if err != nil {
		return nil, err
	}
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	if vm.backups == nil {
		vm.backups = map[string]*savedVM{}
	}
	vm.backups[cloud.NewestFirst(BackupsOf.Ask(r, vm))[0].ID] = &savedVM{
		template: vm.template, details: maps.Clone(vm.details), disks: cloud.Each(vm.Volumes, func(v *Volume) Volume { return *v }),
		networks: cloud.Each(vm.nics, func(card *NIC) *network.Network { return card.network }),
	}
	return reply, nil
}

// savedIn finds the notes of a backup, whose instance may have been expunged.
func savedIn(c *cloud.Cloud, backupID string) (*VM, *savedVM) {
	for o := range c.Objects() {
		if vm, isVM := o.(*VM); isVM && vm.backups[backupID] != nil {
			return vm, vm.backups[backupID]
		}
	}
	return nil, nil
}

type savedDiskReply struct {
	ID       string `json:"uuid"`
	Type     string `json:"type"`
	Size     int    `json:"size"`
	DeviceID int    `json:"deviceId"`
}

// describeBackups adds to each row what a new instance would be made from.
func describeBackups(r *cloud.Request, run cloud.Handler) (cloud.Body, error) {
	reply, err := run(r)
	var page struct {
		Count int                     `json:"count"`
		Rows  []map[string]cloud.Body `json:"backup"`
	}
	if err != nil || !r.Flag("listvmdetails") {
		return reply, err
	}
	if err := json.Unmarshal(reply, &page); err != nil || len(page.Rows) == 0 {
		return reply, err
	}
	for _, row := range page.Rows {
		id, _ := strconv.Unquote(string(row["id"]))
		if vm, saved := savedIn(r.Cloud, id); saved != nil {
			disks := cloud.Each(saved.disks, func(v Volume) savedDiskReply {
				return savedDiskReply{v.ID, v.TypeName(), v.GiB * cloud.Gibibyte, v.Device}
			})
			row["volumes"], row["zoneid"] = cloud.Encode(string(cloud.Encode(disks))), cloud.Encode(vm.Zone.ID)
			row["vmdetails"] = cloud.Encode(map[string]string{"templateid": saved.template.ID})
		}
	}
	return cloud.Encode(page), nil
}

// deployFromBackup expunges an instance whose restore fails. Its data disks are left detached.
func deployFromBackup(r *cloud.Request) (cloud.Work, error) {
	original, saved := savedIn(r.Cloud, r.Text("backupid"))
	switch {
	case saved == nil:
		return cloud.Work{}, cloud.Uncaught("The backup does not list its volumes")
	case original.Zone.ID != r.Text("zoneid"):
		return cloud.Work{}, cloud.Uncaught("This provider cannot make an instance from a backup in another zone")
	case r.Has("userdata"):
		return cloud.Work{}, cloud.Invalid("An instance that is made from a backup takes no user data")
	case r.Has("diskofferingid"):
		return cloud.Work{}, cloud.Invalid("diskofferingid is only for the backup of an instance that was installed from an ISO")
	}
	d := &deployment{Request: r, saved: saved, offering: original.Offering}
	work, err := d.begin()
	if err != nil {
		return work, err
	}
	d.vm.userData = UserData{}
	for key, value := range saved.details {
		if _, own := d.vm.details[key]; !own {
			d.vm.details[key] = value
		}
	}
	finish := work.Finish
	work.Abandon = func() { Expunge(r.Cloud, d.vm) }
	work.Finish = func() (cloud.Body, error) {
		for _, v := range d.vm.Volumes {
			v.State = VolumeReady
		}
		return finish()
	}
	return work, nil
}

// restoredDisks returns new volumes for the data disks of the backup, if there is one.
func (d *deployment) restoredDisks() (disks []*Volume) {
	if d.saved == nil {
		return nil
	}
	for _, v := range d.saved.disks {
		if !v.Root {
			disks = append(disks, &Volume{Offering: v.Offering, GiB: v.GiB, MinIOPS: v.MinIOPS, MaxIOPS: v.MaxIOPS, Device: v.Device})
		}
	}
	return disks
}
