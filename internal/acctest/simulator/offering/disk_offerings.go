package offering

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Disk is a disk offering. A service offering that is linked to none has a private one for its root disk.
type Disk struct {
	cloud.Record
	GiB        int // 0 for a custom size
	CustomIOPS bool
	StrictSize bool

	local, hidden, private, encrypt       bool
	provisioning, cacheMode, tags, policy string
	rates                                 rateFields
}

var DiskOfferings = cloud.NewTable[*Disk](&cloud.Kind{Name: "diskoffering", Noun: "disk offering", KeepsRow: true})

const (
	listParams = cloud.PageParams + "name domainid:domain isrecursive:bool listall:bool account@4.19 projectid:project@4.19 zoneid:zone@4.13 state@4.19.1 "
	diskParams = rateParams + "storagetype provisioningtype cachemode@4.14 storagepolicy:storagepolicy@4.15 "
)

func diskOfferingPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{DiskOfferings.Kind},
		Commands: []cloud.Command{
			{Name: "listDiskOfferings", Params: listParams + "id:diskoffering", Run: listDiskOfferings},
			{Name: "createDiskOffering", AnyAdmin: true, Run: createDiskOffering, Params: createScope + diskParams +
				`name! displaytext!<4.19#4096 disksize:int customized:bool
			customizediops:bool disksizestrictness:bool@4.17 displayoffering:bool tags#4096
			miniops:int maxiops:int hypervisorsnapshotreserve:int encrypt:bool@4.18`},
			{Name: "updateDiskOffering", AnyAdmin: true, Run: updateDiskOffering, Params: strings.ReplaceAll(rateParams, ":int", ":int@4.15") +
				"id:diskoffering! displayoffering:bool tags@4.15 cachemode@4.15 domainid@4.13#4096 zoneid@4.13" + updateText + "#4096"},
			{Name: "deleteDiskOffering", AnyAdmin: true, TakesRemoved: true, Params: "id:diskoffering!", Run: func(r *cloud.Request) (cloud.Body, error) {
				o := cloud.Arg[*Disk](r, "id")
				if err := checkManager(r, &o.Record); err != nil {
					return nil, err
				}
				DiskOfferings.Remove(r, o)
				return cloud.Success()
			}},
		},
		Replies: cloud.Replies{"listDiskOfferings": reflect.TypeFor[diskOfferingReply]()},
		Hooks:   []cloud.Hook{goesWithItsDomain(DiskOfferings)},
	}
}

// newDisk drops the IOPS unless customizediops is sent as false.
func newDisk(r *cloud.Request) *Disk {
	o := &Disk{
		Record: r.Described(), CustomIOPS: r.Flag("customizediops"), local: strings.EqualFold(r.Text("storagetype"), "local"),
		provisioning: strings.ToLower(r.Text("provisioningtype")), cacheMode: strings.ToLower(r.Text("cachemode")), tags: tidyTags(r.Text("tags")),
		rates: rateFields{Reserve: r.Integer("hypervisorsnapshotreserve")}, policy: policyNamedIn(r),
	}
	o.rates.setRates(r)
	if !r.FlagOr("customizediops", true) {
		o.rates.MinIOPS, o.rates.MaxIOPS = r.Integer("miniops"), r.Integer("maxiops")
	}
	return o
}

// offeringFields are common to service and disk offerings.
type offeringFields struct {
	cloud.IdentityReply
	scopeFields
	rateFields
	DisplayText      string `json:"displaytext"`
	Created          string `json:"created"`
	State            string `json:"state,omitempty"`
	StorageType      string `json:"storagetype"`
	ProvisioningType string `json:"provisioningtype"`
	CacheMode        string `json:"cacheMode,omitempty"`
	Customized       bool   `json:"iscustomized"`
	CustomizedIOPS   bool   `json:"iscustomizediops,omitempty"`
	Policy           string `json:"vspherestoragepolicy,omitempty"`
}

func commonFields(c *cloud.Cloud, row *cloud.Record, disk *Disk, custom bool) offeringFields {
	storage := "shared"
	if disk.local {
		storage = "local"
	}
	return offeringFields{
		row.Identity(), scopeOf(row), disk.rates, row.DisplayText, cloud.Stamp(row.Created), cloud.Newer(c, "4.19.1", "Active"),
		storage, cmp.Or(disk.provisioning, "thin"), disk.cacheMode, custom, disk.CustomIOPS, disk.policy,
	}
}

// wantsActive reports whether a list of offerings, which are all active, can have matches.
func wantsActive(r *cloud.Request) bool {
	return !r.Has("state") || cloud.OneOf(r.Text("state"), "Active", "all") != ""
}

type diskOfferingReply struct {
	offeringFields
	DiskSize   int    `json:"disksize"`
	StrictSize bool   `json:"disksizestrictness"`
	Display    bool   `json:"displayoffering"`
	Tags       string `json:"tags,omitempty"`
	Encrypt    bool   `json:"encrypt"`
}

func describeDiskOffering(c *cloud.Cloud, o *Disk) diskOfferingReply {
	return diskOfferingReply{commonFields(c, &o.Record, o, o.GiB == 0), o.GiB, o.StrictSize, !o.hidden, o.tags, o.encrypt}
}

func listDiskOfferings(r *cloud.Request) (cloud.Body, error) {
	listed, err := sizesListed(r)
	if err != nil {
		return nil, err
	}
	if o := cloud.Arg[*Disk](r, "id"); o != nil && o.Removed && !o.private && strings.EqualFold(r.Text("state"), "all") && listed(&o.Record) {
		inactive := describeDiskOffering(r.Cloud, o)
		inactive.State = "Inactive"
		return cloud.Page(r, "diskoffering", []*Disk{o}, func(*Disk) diskOfferingReply { return inactive })
	}
	return cloud.Listing[*Disk, diskOfferingReply]{
		Key: "diskoffering", Rows: DiskOfferings.All(r), Reply: cloud.With(r.Cloud, describeDiskOffering),
		Keep: func(o *Disk) bool { return !o.private && listed(&o.Record) && (r.Caller.AnyAdmin() || !o.hidden) },
	}.Answer(r)
}

func createDiskOffering(r *cloud.Request) (cloud.Body, error) {
	if r.Flag("customized") == (r.Integer("disksize") > 0) {
		return nil, cloud.Invalid("Disksize is required for a non-customized disk offering, and not allowed for a customized one")
	}
	o := newDisk(r)
	o.GiB, o.StrictSize, o.hidden = r.Integer("disksize"), r.Flag("disksizestrictness"), !r.FlagOr("displayoffering", true)
	o.encrypt = r.Flag("encrypt")
	if err := cmp.Or(checkCacheMode(r), checkBursts(r), checkIOPS(r), setScope(r, &o.Record), checkManager(r, &o.Record), checkTags(r)); err != nil {
		return nil, err
	}
	return cloud.Wrap("diskoffering", describeDiskOffering(r.Cloud, DiskOfferings.Insert(r, o)))
}

func updateDiskOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*Disk](r, "id")
	if err := cmp.Or(checkScopeEdit(r, &o.Record), checkBursts(r), checkCacheMode(r)); err != nil {
		return nil, err
	}
	if err := edit(r, &o.Record); err != nil {
		return nil, err
	}
	o.rates.setRates(r)
	o.cacheMode = strings.ToLower(cmp.Or(r.Text("cachemode"), o.cacheMode))
	r.SetText("tags", &o.tags)
	o.tags, o.hidden = tidyTags(o.tags), !r.FlagOr("displayoffering", !o.hidden)
	return cloud.Wrap("diskoffering", describeDiskOffering(r.Cloud, o))
}
