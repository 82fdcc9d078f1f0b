package offering

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Service is a service offering. What its size leaves at 0, each instance chooses.
type Service struct {
	cloud.Record
	Size
	least, most Size
	RootGiB     int
	HA          bool
	Static      bool // dynamic scaling is off

	root                                    Disk
	linked                                  *Disk
	limitCPU, volatile, encrypt, strictDisk bool
	hostTags, planner                       string
	networkRate                             int
	details                                 map[string]string
	systemKind                              string // empty for an offering of instances
	gpu                                     *vgpuProfile
	lease                                   leaseFields
	gpuCount                                int
	gpuDisplay                              *bool // nil for the offerings that a cloud is installed with
}

func (o *Service) Custom() bool { return o.CPUs == 0 || o.Speed == 0 || o.Memory == 0 }

func (o *Service) disk() *Disk { return cmp.Or(o.linked, &o.root) }

var ServiceOfferings = cloud.NewTable[*Service](&cloud.Kind{Name: "offering", Noun: "service offering", KeepsRow: true})

func serviceOfferingPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{ServiceOfferings.Kind},
		Commands: []cloud.Command{
			{Name: "listServiceOfferings", Params: listParams + "id:offering issystem:bool vgpuprofileid:vgpuprofile@4.21.0", Run: listOfferings},
			{Name: "createServiceOffering", AnyAdmin: true, Run: createOffering, Params: createScope + diskParams +
				`name! displaytext!<4.19 cpunumber:int cpuspeed:int memory:int
			customized:bool@4.13 mincpunumber:int@4.13 maxcpunumber:int@4.13 minmemory:int@4.13 maxmemory:int@4.13 offerha:bool
			rootdisksize:int@4.15 dynamicscalingenabled:bool@4.16 limitcpuuse:bool isvolatile:bool hosttags tags deploymentplanner networkrate:int
			diskofferingid:diskoffering@4.17 diskofferingstrictness:bool@4.17 encryptroot:bool@4.18 serviceofferingdetails:map
			customizediops:bool@4.4 miniops:int@4.4 maxiops:int@4.4 hypervisorsnapshotreserve:int@4.4
			issystem:bool systemvmtype vgpuprofileid:vgpuprofile@4.21 gpucount:int@4.21 gpudisplay:bool@4.21
			leaseduration:int@4.21.0 leaseexpiryaction@4.21.0`},
			{Name: "updateServiceOffering", AnyAdmin: true, Run: updateOffering,
				Params: "id:offering! hosttags@4.16 storagetags@4.16 domainid#4096 zoneid@4.13 purgeresources:bool@4.20" + updateText},
			{Name: "deleteServiceOffering", AnyAdmin: true, TakesRemoved: true, Params: "id:offering!", Run: func(r *cloud.Request) (cloud.Body, error) {
				o := cloud.Arg[*Service](r, "id")
				if err := checkManager(r, &o.Record); err != nil {
					return nil, err
				}
				ServiceOfferings.Remove(r, o)
				return cloud.Success()
			}},
		},
		Replies: cloud.Replies{"listServiceOfferings": reflect.TypeFor[offeringReply]()},
		Stock:   stockOfferings,
		Hooks:   []cloud.Hook{goesWithItsDomain(ServiceOfferings)},
	}
}

type leaseFields struct {
	LeaseDays   int    `json:"leaseduration,omitempty"`
	LeaseAction string `json:"leaseexpiryaction,omitempty"`
}

// leaseOf drops a lease while leases are turned off.
func leaseOf(r *cloud.Request) (leaseFields, error) {
	const maxDays = 36500
	lease := leaseFields{r.Integer("leaseduration"), cloud.OneOf(r.Text("leaseexpiryaction"), "STOP", "DESTROY")}
	switch {
	case !r.HasAny("leaseduration", "leaseexpiryaction") || !r.SettingOn(cloud.SettingLeases):
		return leaseFields{}, nil
	case lease.LeaseAction == "" || lease.LeaseDays < 1 || lease.LeaseDays > maxDays:
		return lease, cloud.Invalid("Provide values for both: leaseduration, from 1 to %d, and leaseexpiryaction", maxDays)
	}
	return lease, nil
}

type offeringReply struct {
	offeringFields
	leaseFields
	CPUNumber      int               `json:"cpunumber,omitempty"`
	CPUSpeed       int               `json:"cpuspeed,omitempty"`
	Memory         int               `json:"memory,omitempty"`
	OfferHA        bool              `json:"offerha"`
	LimitCPUUse    bool              `json:"limitcpuuse"`
	Volatile       bool              `json:"isvolatile"`
	System         bool              `json:"issystem"`
	SystemKind     string            `json:"systemvmtype,omitempty"`
	ProfileID      string            `json:"vgpuprofileid,omitempty"`
	GPUCount       int               `json:"gpucount,omitempty"`
	GPUDisplay     *bool             `json:"gpudisplay,omitempty"`
	RootDiskSize   int               `json:"rootdisksize"`
	DynamicScaling bool              `json:"dynamicscalingenabled"`
	EncryptRoot    bool              `json:"encryptroot"`
	StrictDisk     bool              `json:"diskofferingstrictness"`
	DiskOfferingID string            `json:"diskofferingid,omitempty"`
	HostTags       string            `json:"hosttags,omitempty"`
	StorageTags    string            `json:"storagetags,omitempty"`
	Planner        string            `json:"deploymentplanner,omitempty"`
	NetworkRate    int               `json:"networkrate,omitempty"`
	Details        map[string]string `json:"serviceofferingdetails,omitempty"`
}

func describeOffering(r *cloud.Request, o *Service) offeringReply {
	reply := offeringReply{
		offeringFields: commonFields(r.Cloud, &o.Record, o.disk(), o.Custom()), CPUNumber: o.CPUs, CPUSpeed: o.Speed, Memory: o.Memory,
		OfferHA: o.HA, LimitCPUUse: o.limitCPU, Volatile: o.volatile, RootDiskSize: o.RootGiB, DynamicScaling: !o.Static, EncryptRoot: o.encrypt,
		StrictDisk: o.strictDisk, DiskOfferingID: cloud.IDOf(o.linked), HostTags: o.hostTags, StorageTags: o.disk().tags, Planner: o.planner,
		NetworkRate: o.networkRate, Details: map[string]string{},
		System: o.systemKind != "", SystemKind: o.systemKind, ProfileID: cloud.IDOf(o.gpu),
		GPUCount: o.gpuCount, GPUDisplay: cloud.Newer(r.Cloud, "4.21", o.gpuDisplay),
	}
	if r.Knows("4.21") {
		reply.DiskOfferingID = o.disk().ID
	}
	if r.Knows("4.21") && r.SettingOn(cloud.SettingLeases) {
		reply.leaseFields = o.lease
	}
	// The policy is among the offering's own details, even if it is linked.
	reply.Policy = o.root.policy
	if o.most.CPUs > 0 {
		reply.Details = map[string]string{
			"mincpunumber": strconv.Itoa(o.least.CPUs), "maxcpunumber": strconv.Itoa(o.most.CPUs),
			"minmemory": strconv.Itoa(o.least.Memory), "maxmemory": strconv.Itoa(o.most.Memory),
		}
	}
	maps.Copy(reply.Details, o.details)
	// The scope is stored among the details, by the database's numbers.
	if r.Caller.Admin && len(o.Zones) > 0 {
		reply.Details["zoneid"] = strconv.Itoa(o.Zones[0].Number)
	}
	if r.Caller.Admin && len(o.Domains) > 0 {
		reply.Details["domainid"] = strconv.Itoa(o.Domains[0].Number)
	}
	return reply
}

func listOfferings(r *cloud.Request) (cloud.Body, error) {
	listed, err := sizesListed(r)
	if err != nil {
		return nil, err
	}
	return cloud.Listing[*Service, offeringReply]{
		Key: "serviceoffering", Rows: ServiceOfferings.All(r), Reply: cloud.With(r, describeOffering),
		Keep:   func(o *Service) bool { return r.Flag("issystem") == (o.systemKind != "") && listed(&o.Record) },
		Fields: cloud.Fields[*Service]{"vgpuprofileid": func(o *Service) string { return cloud.IDOf(o.gpu) }},
	}.Answer(r)
}

// createOffering silently drops the settings of the root disk where it is given a disk offering.
func createOffering(r *cloud.Request) (cloud.Body, error) {
	o := &Service{
		Record:  r.Described(),
		Size:    Size{r.Integer("cpunumber"), r.Integer("cpuspeed"), r.Integer("memory")},
		least:   Size{CPUs: r.Integer("mincpunumber"), Memory: r.Integer("minmemory")},
		most:    Size{CPUs: r.Integer("maxcpunumber"), Memory: r.Integer("maxmemory")},
		RootGiB: r.Integer("rootdisksize"), HA: r.Flag("offerha"), Static: !r.FlagOr("dynamicscalingenabled", true),
		root: *newDisk(r), linked: cloud.Arg[*Disk](r, "diskofferingid"), strictDisk: r.Flag("diskofferingstrictness"),
		limitCPU: r.Flag("limitcpuuse"), volatile: r.Flag("isvolatile"), encrypt: r.Flag("encryptroot"),
		hostTags: r.Text("hosttags"), planner: r.Text("deploymentplanner"), networkRate: r.Integer("networkrate"), details: map[string]string{},
	}
	for _, entry := range r.Entries("serviceofferingdetails") {
		o.details[entry["key"]] = entry["value"]
	}
	if r.Flag("issystem") {
		o.systemKind = r.Text("systemvmtype")
	}
	if o.gpu = cloud.Arg[*vgpuProfile](r, "vgpuprofileid"); o.gpu != nil {
		o.gpuCount = r.IntegerOr("gpucount", 1)
	}
	display := o.gpu != nil && r.Flag("gpudisplay")
	o.gpuDisplay = &display
	if o.linked != nil {
		o.RootGiB = o.linked.GiB
	}
	bounds := []int{o.least.CPUs, o.least.Memory, o.most.CPUs, o.most.Memory}
	switch {
	case slices.Max(bounds) > 0 && slices.Min(bounds) == 0:
		return nil, cloud.Invalid("For creating a custom compute offering min/max cpu and min/max memory/cpu speed should all be null or all specified")
	case o.Custom() && o.Size != (Size{}) && o.most.CPUs == 0:
		return nil, cloud.Invalid("For creating a custom compute offering cpu and memory all should be null")
	case o.linked != nil && o.linked.private:
		return nil, cloud.Invalid("Please specify a valid disk offering.")
	case o.systemKind != "" && o.systemKind != routerKind && o.networkRate > 0:
		return nil, cloud.Invalid(`Network rate can be specified only for non-System offering and system offerings having "domainrouter" systemvmtype`)
	case o.HA && o.root.local:
		return nil, cloud.Invalid("HA offering with local storage is not supported. ")
	}
	var err error
	if o.lease, err = leaseOf(r); err == nil {
		err = cmp.Or(o.checkDisk(r), setScope(r, &o.Record), checkManager(r, &o.Record), checkTags(r))
	}
	if err != nil {
		return nil, err
	}
	return cloud.Wrap("serviceoffering", describeOffering(r, addOffering(r.Cloud, o)))
}

func (o *Service) checkDisk(r *cloud.Request) error {
	switch {
	case o.linked == nil:
		return checkIOPS(r)
	case o.linked.policy != "" && o.root.policy != "":
		return cloud.Invalid("Storage policy cannot be defined on both compute and disk offering")
	}
	return nil
}

// addOffering gives the private disk offering an ID, which no list of disk offerings has.
func addOffering(c *cloud.Cloud, o *Service) *Service {
	o.root.private = true
	cloud.Register(c, DiskOfferings.Kind, &o.root)
	return ServiceOfferings.Insert(c, o)
}

// updateOffering saves storage tags first, and then fails if the offering's own row has nothing to change.
func updateOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*Service](r, "id")
	if err := checkScopeEdit(r, &o.Record); err != nil {
		return nil, err
	}
	if checkTags(r) == nil && r.Has("storagetags") && !r.HasAny("name", "displaytext", "hosttags") {
		o.disk().tags = tidyTags(r.Text("storagetags"))
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to update service offering")
	}
	if err := edit(r, &o.Record); err != nil {
		return nil, err
	}
	for name, tags := range map[string]*string{"hosttags": &o.hostTags, "storagetags": &o.disk().tags} {
		if r.Has(name) {
			*tags = tidyTags(r.Text(name))
		}
	}
	return cloud.Wrap("serviceoffering", describeOffering(r, o))
}
