package simulator

import (
	"cmp"
	"strconv"
)

// size is a machine's CPU count, CPU speed in MHz and memory in MB.
type size struct{ cpus, speed, memory int }

// offering is a service offering. What its size leaves at 0, each machine chooses.
type offering struct {
	record
	size
	least, most size
	rootGiB     int
	ha          bool
	static      bool // dynamic scaling is off
}

func (o *offering) custom() bool { return o.cpus == 0 || o.speed == 0 || o.memory == 0 }

type diskOffering struct {
	record
	gib        int // 0 for a custom size
	customIOPS bool
	strictSize bool
}

func offeringCommands() []command {
	const listParams = pageParams + "name domainid:domain isrecursive:bool listall:bool account projectid:project zoneid:zone@4.13 state@4.19 "
	return []command{
		{name: "listServiceOfferings", params: listParams + "id:offering issystem:bool", run: listOfferings},
		{name: "listDiskOfferings", params: listParams + "id:diskoffering", run: listDiskOfferings},
		{name: "createServiceOffering", admin: true, run: createOffering, params: `name! displaytext cpunumber:int cpuspeed:int memory:int
			customized:bool@4.13 mincpunumber:int@4.13 maxcpunumber:int@4.13 minmemory:int@4.13 maxmemory:int@4.13 offerha:bool
			rootdisksize:int@4.15 dynamicscalingenabled:bool@4.16 limitcpuuse:bool storagetype`},
		{name: "createDiskOffering", admin: true, run: createDiskOffering, params: `name! displaytext#4096 disksize:int customized:bool
			customizediops:bool disksizestrictness:bool@4.17`},
		{name: "deleteServiceOffering", admin: true, params: "id:offering!", run: func(r *request) (body, error) {
			remove(r.cloud, &r.offerings, arg[*offering](r, "id"))
			return success()
		}},
		{name: "deleteDiskOffering", admin: true, params: "id:diskoffering!", run: func(r *request) (body, error) {
			remove(r.cloud, &r.diskOfferings, arg[*diskOffering](r, "id"))
			return success()
		}},
	}
}

// offeringFields are common to service and disk offerings.
type offeringFields struct {
	identityReply
	DisplayText      string `json:"displaytext"`
	Created          string `json:"created"`
	State            string `json:"state,omitempty"`
	StorageType      string `json:"storagetype"`
	ProvisioningType string `json:"provisioningtype"`
	Customized       bool   `json:"iscustomized"`
	ZoneID           string `json:"zoneid,omitempty"`
	Zone             string `json:"zone,omitempty"`
}

func (c *cloud) offeringFields(row *record, custom bool) offeringFields {
	in := row.zone.fields()
	return offeringFields{
		row.identity(), row.displayText, stamp(row.created), newer(c, "4.19", "Active"), "shared", "thin", custom, in.ZoneID, in.ZoneName,
	}
}

type offeringReply struct {
	offeringFields
	CPUNumber      int               `json:"cpunumber,omitempty"`
	CPUSpeed       int               `json:"cpuspeed,omitempty"`
	Memory         int               `json:"memory,omitempty"`
	OfferHA        bool              `json:"offerha"`
	LimitCPUUse    bool              `json:"limitcpuuse"`
	System         bool              `json:"issystem"`
	RootDiskSize   int               `json:"rootdisksize"`
	DynamicScaling bool              `json:"dynamicscalingenabled"`
	Details        map[string]string `json:"serviceofferingdetails,omitempty"`
}

func (c *cloud) offeringReply(o *offering) offeringReply {
	reply := offeringReply{
		offeringFields: c.offeringFields(&o.record, o.custom()), CPUNumber: o.cpus, CPUSpeed: o.speed, Memory: o.memory,
		OfferHA: o.ha, RootDiskSize: o.rootGiB, DynamicScaling: !o.static,
	}
	if o.most.cpus > 0 {
		reply.Details = map[string]string{
			"mincpunumber": strconv.Itoa(o.least.cpus), "maxcpunumber": strconv.Itoa(o.most.cpus),
			"minmemory": strconv.Itoa(o.least.memory), "maxmemory": strconv.Itoa(o.most.memory),
		}
	}
	return reply
}

// wantsActive reports whether a list of offerings, which are all active, can have matches.
func (r *request) wantsActive() bool {
	return !r.has("state") || oneOf(r.text("state"), "Active", "all") != ""
}

func listOfferings(r *request) (body, error) {
	return listing[*offering, offeringReply]{
		key: "serviceoffering", rows: r.offerings, reply: r.offeringReply,
		keep: func(*offering) bool { return r.wantsActive() && !r.flag("issystem") },
	}.answer(r)
}

// described is the record of a new object whose display text defaults to its name.
func (r *request) described() record {
	return record{name: r.text("name"), displayText: cmp.Or(r.text("displaytext"), r.text("name"))}
}

func createOffering(r *request) (body, error) {
	o := &offering{
		record:  r.described(),
		size:    size{r.integer("cpunumber"), r.integer("cpuspeed"), r.integer("memory")},
		least:   size{cpus: r.integer("mincpunumber"), memory: r.integer("minmemory")},
		most:    size{cpus: r.integer("maxcpunumber"), memory: r.integer("maxmemory")},
		rootGiB: r.integer("rootdisksize"), ha: r.flag("offerha"), static: !r.flagOr("dynamicscalingenabled", true),
	}
	if o.custom() && o.size != (size{}) && o.most.cpus == 0 {
		return nil, invalid("For creating a custom compute offering cpu and memory all should be null")
	}
	return wrap("serviceoffering", r.offeringReply(insert(r.cloud, &r.offerings, "offering", o)))
}

type diskOfferingReply struct {
	offeringFields
	DiskSize       int  `json:"disksize"`
	CustomizedIOPS bool `json:"iscustomizediops,omitempty"`
	StrictSize     bool `json:"disksizestrictness"`
	Display        bool `json:"displayoffering"`
}

func (c *cloud) diskOfferingReply(o *diskOffering) diskOfferingReply {
	return diskOfferingReply{c.offeringFields(&o.record, o.gib == 0), o.gib, o.customIOPS, o.strictSize, true}
}

func listDiskOfferings(r *request) (body, error) {
	return listing[*diskOffering, diskOfferingReply]{
		key: "diskoffering", rows: r.diskOfferings, reply: r.diskOfferingReply,
		keep: func(*diskOffering) bool { return r.wantsActive() },
	}.answer(r)
}

func createDiskOffering(r *request) (body, error) {
	if r.flag("customized") == (r.integer("disksize") > 0) {
		return nil, invalid("Disksize is required for a non-customized disk offering, and not allowed for a customized one")
	}
	o := &diskOffering{r.described(), r.integer("disksize"), r.flag("customizediops"), r.flag("disksizestrictness")}
	return wrap("diskoffering", r.diskOfferingReply(insert(r.cloud, &r.diskOfferings, "diskoffering", o)))
}
