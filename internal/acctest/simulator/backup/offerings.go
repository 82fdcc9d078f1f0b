package backup

import (
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// The offerings of the initial inventory, all in the main zone.
const (
	KeepingOffering  = "NAS backups"       // its backups outlast it
	DeletingOffering = "Veeam backups"     // before 4.21, it lets go of an instance only by force, which deletes the backups
	FixedOffering    = "Managed backups"   // as that, and it takes no schedules
	ErasingOffering  = "NetWorker backups" // it deletes an instance's backups with the offering, and asks for no force
)

// The providers. Each zone's is dummy, as on a stock server, which lists two policies and takes any external ID.
const nas, veeam, networker, dummy = "nas", "veeam", "networker", "dummy"

type backupOffering struct {
	cloud.Record
	provider, externalID string
	userDriven           bool
}

var offerings = cloud.NewTable[*backupOffering](&cloud.Kind{Name: "backupoffering", Noun: "backup offering", KeepsRow: true})

// offeringOf is for an instance that has an offering, which then cannot be deleted.
func offeringOf(r *cloud.Request, vm *instance.VM) *backupOffering {
	o, _ := cloud.Lookup[*backupOffering](r.Cloud, vm.BackupOffering.ID)
	return o
}

func offeringPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{offerings.Kind},
		Commands: []cloud.Command{
			{Name: "listBackupOfferings", Params: cloud.PageParams + "id:backupoffering zoneid:zone", Run: listOfferings},
			{Name: "listBackupProviderOfferings", Admin: true, Params: cloud.PageParams + "zoneid:zone!", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Page(r, "backupoffering", []string{"gold-policy", "silver-policy"}, func(id string) offeringReply {
					return (&backupOffering{cloud.Record{ID: id, Name: id, DisplayText: id, Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, dummy, id, true}).reply(r.Cloud)
				})
			}},
			{
				Name: "importBackupOffering", Admin: true, Class: "backup.ImportBackupOfferingCmd", Run: importOffering,
				Params: "name! description! externalid! zoneid:zone! allowuserdrivenbackups:bool!",
			},
			{Name: "updateBackupOffering", Since: "4.16.0", Admin: true, Params: "id:backupoffering! name description allowuserdrivenbackups:bool", Run: updateOffering},
			{Name: "deleteBackupOffering", Admin: true, TakesRemoved: true, Params: "id:backupoffering!", Run: deleteOffering},
		},
		Replies: cloud.Replies{"listBackupOfferings": reflect.TypeFor[offeringReply]()},
		Extensions: []cloud.Extension{{
			Command: "listVirtualMachines", Params: "backupofferingid:backupoffering@4.17",
			Filters: map[string]cloud.Filter{"backupofferingid": func(r *cloud.Request, o cloud.Object) bool {
				vm, isVM := o.(*instance.VM)
				return isVM && cloud.IDOf(vm.BackupOffering) == r.Text("backupofferingid")
			}},
		}},
		Stock: func(c *cloud.Cloud) {
			zone := infrastructure.Zones.Named(c, nil, infrastructure.MainZone)
			for _, o := range [][2]string{{KeepingOffering, nas}, {DeletingOffering, veeam}, {FixedOffering, veeam}, {ErasingOffering, networker}} {
				name, provider := o[0], o[1]
				offerings.Insert(c, &backupOffering{cloud.Record{Name: name, DisplayText: name, Zone: zone}, provider, "policy of " + name, name != FixedOffering})
			}
		},
	}
}

type offeringReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	Description    string `json:"description"`
	ExternalID     string `json:"externalid"`
	TakesSchedules bool   `json:"allowuserdrivenbackups"`
	Provider       string `json:"provider,omitempty"`
}

func (o *backupOffering) reply(c *cloud.Cloud) offeringReply {
	return offeringReply{o.Identity(), o.Zone.Fields(), o.DisplayText, o.externalID, o.userDriven, cloud.Newer(c, "4.21", o.provider)}
}

func listOfferings(r *cloud.Request) (cloud.Body, error) {
	if o := cloud.Arg[*backupOffering](r, "id"); o != nil && o.Removed {
		return nil, cloud.APIError(cloud.CodeInternal, "Offering ID %d does not exist", o.Number)
	}
	return cloud.Listing[*backupOffering, offeringReply]{
		Key: "backupoffering", Rows: offerings.All(r), Reply: func(o *backupOffering) offeringReply { return o.reply(r.Cloud) },
	}.Answer(r)
}

func importOffering(r *cloud.Request) (cloud.Body, error) {
	o := &backupOffering{
		cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		dummy, r.Text("externalid"), r.Flag("allowuserdrivenbackups"),
	}
	if offerings.Any(r, func(other *backupOffering) bool {
		return other.Zone == o.Zone && (strings.EqualFold(other.Name, o.Name) || strings.EqualFold(other.externalID, o.externalID))
	}) {
		return nil, cloud.APIError(cloud.CodeInternal, "A backup offering with the same name or external ID already exists in this zone")
	}
	return cloud.Wrap("backupoffering", offerings.Insert(r, o).reply(r.Cloud))
}

func updateOffering(r *cloud.Request) (cloud.Body, error) {
	if r.Text("name") == "" && r.Text("description") == "" && !r.Has("allowuserdrivenbackups") {
		return nil, cloud.Invalid("Can't update Backup Offering because there are no parameters to be updated")
	}
	o := cloud.Arg[*backupOffering](r, "id")
	r.SetText("name", &o.Name)
	r.SetText("description", &o.DisplayText)
	r.SetFlag("allowuserdrivenbackups", &o.userDriven)
	return cloud.Wrap("backupoffering", o.reply(r.Cloud))
}

func (o *backupOffering) hasBackups(r *cloud.Request) bool {
	return backups.Any(r, func(b *backup) bool { return b.offering == o.Row() })
}

func deleteOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*backupOffering](r, "id")
	switch {
	case o.Removed:
		return nil, cloud.Uncaught("Could not find a backup offering with id: %d", o.Number)
	case r.Knows("4.21") && o.hasBackups(r):
		return nil, cloud.Uncaught("Backup Offering cannot be removed as it has backups associated with it.")
	case instance.VMs.Any(r, func(vm *instance.VM) bool { return vm.BackupOffering == o.Row() }):
		return nil, cloud.Uncaught("Backup offering is assigned to VMs, remove the assignment(s) in order to remove the offering.")
	}
	offerings.Remove(r, o)
	return cloud.Success()
}
