package storage

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// States of snapshots and VM snapshots.
const (
	creating       = "Creating"
	backedUp       = "BackedUp"
	snapshotReady  = "Ready"
	snapshotFailed = "Error"
)

const maxRetainedByPolicy = 8

var intervalTypes = []string{"HOURLY", "DAILY", "WEEKLY", "MONTHLY"}

type Snapshot struct {
	cloud.Record
	volume     *instance.Volume
	gib        int
	hypervisor string // of the instance that had the volume, if any
	state      string
	// zones hold its copies. The first is its own, unless that copy has been deleted.
	zones []*cloud.Zone
}

type SnapshotPolicy struct {
	cloud.Record
	volume             *instance.Volume
	interval, retained int
	schedule, timezone string
	zones              []*cloud.Zone
	display            bool
}

var (
	Snapshots = cloud.NewTable[*Snapshot](&cloud.Kind{
		Name: "snapshot", Noun: "snapshot", InstanceType: "Snapshot", TagType: "Snapshot", KeepsRow: true, MissedByJob: true,
	})
	SnapshotPolicies = cloud.NewTable[*SnapshotPolicy](&cloud.Kind{Name: "policy", Noun: "snapshot policy", TagType: "SnapshotPolicy"})
)

func snapshotPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Snapshots.Kind, SnapshotPolicies.Kind},
		Commands: []cloud.Command{
			{Name: "createSnapshot", Class: "snapshot.CreateSnapshotCmd", Begin: createSnapshot,
				Params: cloud.AccountParams + "volumeid:volume! name quiescevm:bool asyncbackup:bool tags:map"},
			{Name: "deleteSnapshot", Class: "snapshot.DeleteSnapshotCmd", Subject: "id", Params: "id:snapshot! zoneid:zone@4.19.0", Run: deleteSnapshot},
			{
				Name:   "listSnapshots",
				Params: cloud.TaggedParams + "id:snapshot ids:[]snapshot@4.9 name volumeid:volume zoneid:zone snapshottype showunique:bool@4.19.0", Run: listSnapshots,
			},
			{Name: "createSnapshotPolicy", Run: createPolicy, Params: `volumeid:volume! intervaltype! maxsnaps:int! schedule! timezone! tags:map
			zoneids:[]zone@4.19 fordisplay:bool@4.4`},
			{Name: "updateSnapshotPolicy", Class: "snapshot.UpdateSnapshotPolicyCmd", Params: "id:policy fordisplay:bool@4.4 customid@4.4", Run: updatePolicy},
			{Name: "deleteSnapshotPolicies", Params: "id:policy ids:[]policy", Run: deletePolicies},
			{Name: "listSnapshotPolicies", Run: listPolicies, Params: cloud.PageParams + `id:policy volumeid:volume fordisplay:bool^@4.4
			account@4.22 domainid:domain@4.22 projectid:project@4.22 isrecursive:bool@4.22 listall:bool@4.22`},
		},
		Replies: cloud.Replies{
			"listSnapshots":        reflect.TypeFor[snapshotReply](),
			"listSnapshotPolicies": reflect.TypeFor[policyReply](),
		},
		Hooks: []cloud.Hook{instance.DeletingVolume.Then(dropPolicies)},
	}
}

func checkSnapshottable(v *instance.Volume) error {
	if v.State != instance.VolumeReady {
		return cloud.Invalid("VolumeId: %d is not in Ready state but %s. Cannot take snapshot.", v.Number, v.State)
	}
	return nil
}

type snapshotReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	State        string           `json:"state"`
	Created      string           `json:"created"`
	SnapshotType string           `json:"snapshottype,omitempty"`
	IntervalType string           `json:"intervaltype"`
	VolumeID     string           `json:"volumeid"`
	VolumeName   string           `json:"volumename"`
	VolumeType   string           `json:"volumetype"`
	VirtualSize  int              `json:"virtualsize"`
	PhysicalSize int              `json:"physicalsize"`
	Tags         []cloud.TagReply `json:"tags"`
}

// describeSnapshot gives the size that the volume has now, and not that of the snapshot.
func describeSnapshot(c *cloud.Cloud, s *Snapshot, zone *cloud.Zone) snapshotReply {
	in := cloud.ZoneFields{ZoneID: zone.ID, ZoneName: cloud.Newer(c, "4.19", zone.Name)}
	return snapshotReply{
		s.Identity(), s.Owner.Fields(), in, s.state, cloud.Stamp(s.Created), "MANUAL", "MANUAL",
		s.volume.ID, s.volume.Name, s.volume.TypeName(), s.volume.GiB * cloud.Gibibyte, s.gib * cloud.Gibibyte, s.TagReplies(),
	}
}

func createSnapshot(r *cloud.Request) (cloud.Work, error) {
	v := cloud.Arg[*instance.Volume](r, "volumeid")
	tags, err := r.NewTags()
	if err := cmp.Or(checkSnapshottable(v), err); err != nil {
		return cloud.Work{}, err
	}
	prefix := "detached"
	if v.VM != nil {
		prefix = v.VM.Name
	}
	name := cmp.Or(r.Text("name"), prefix+"_"+v.Name+"_"+r.Now().UTC().Format("20060102150405"))
	s := Snapshots.Insert(r, &Snapshot{cloud.Record{Name: name, Owner: v.Owner, Zone: v.Zone, Tags: tags}, v, v.GiB, "", creating, []*cloud.Zone{v.Zone}})
	if v.VM != nil {
		s.hypervisor = v.VM.Hypervisor
	}
	return cloud.Work{Created: s, Abandon: func() { s.state = snapshotFailed }, Finish: func() (cloud.Body, error) {
		err := checkKVMVolumeSnapshot(r.Cloud, v)
		if err == nil && r.Flag("quiescevm") {
			err = cloud.Uncaught("can't handle quiescevm equal true for volume snapshot")
		}
		if err != nil {
			s.state = snapshotFailed
			return nil, err
		}
		s.state = backedUp
		return cloud.Wrap("snapshot", describeSnapshot(r.Cloud, s, s.Zone))
	}}, nil
}

func deleteSnapshot(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*Snapshot](r, "id")
	if s.state == creating {
		return nil, cloud.Uncaught("Failed to delete snapshot: it is in state %s", s.state)
	}
	zone := cloud.Arg[*cloud.Zone](r, "zoneid")
	if zone != nil && !slices.Contains(s.zones, zone) {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to delete Snapshot")
	}
	if s.zones = cloud.Without(s.zones, zone); zone == nil || len(s.zones) == 0 {
		Snapshots.Remove(r, s)
	}
	return cloud.Success()
}

// listSnapshots has a row for each copy, unless showunique keeps only one.
func listSnapshots(r *cloud.Request) (cloud.Body, error) {
	found, err := cloud.Listing[*Snapshot, snapshotReply]{Rows: Snapshots.All(r), Scope: cloud.ByOwner, Fields: cloud.Fields[*Snapshot]{
		"volumeid":     func(s *Snapshot) string { return s.volume.ID },
		"snapshottype": func(*Snapshot) string { return "MANUAL" },
		"zoneid":       func(s *Snapshot) string { return cloud.IDOf(cloud.First(s.zones, listedIn(r))) },
	}}.Matches(r)
	if err != nil {
		return nil, err
	}
	var rows []snapshotReply
	for _, s := range found {
		for _, zone := range cloud.Where(s.zones, listedIn(r)) {
			reply := describeSnapshot(r.Cloud, s, zone)
			if r.Knows("4.19") {
				reply.SnapshotType = ""
			}
			if r.FlagOr("showunique", r.Knows("4.19")) {
				reply.Tags = cloud.UniqueRowTags(reply.Tags)
				rows = append(rows, reply)
				break
			}
			rows = append(rows, reply)
		}
	}
	return cloud.Page(r, "snapshot", rows, func(row snapshotReply) snapshotReply { return row })
}

func listedIn(r *cloud.Request) func(*cloud.Zone) bool {
	return func(zone *cloud.Zone) bool { return !r.Has("zoneid") || zone.ID == r.Text("zoneid") }
}

type policyReply struct {
	ID           string                `json:"id"`
	VolumeID     string                `json:"volumeid"`
	Schedule     string                `json:"schedule"`
	IntervalType int                   `json:"intervaltype"`
	MaxSnaps     int                   `json:"maxsnaps"`
	Timezone     string                `json:"timezone"`
	Display      bool                  `json:"fordisplay"`
	Zones        []cloud.IdentityReply `json:"zone,omitempty"`
	Tags         []cloud.TagReply      `json:"tags"`
}

func describePolicy(c *cloud.Cloud, p *SnapshotPolicy) policyReply {
	zones := cloud.Newer(c, "4.19", cloud.Each(p.zones, (*cloud.Zone).Identity))
	return policyReply{p.ID, p.volume.ID, p.schedule, p.interval, p.retained, p.timezone, p.display, zones, p.TagReplies()}
}

// CheckSchedule wants MM, MM:HH or MM:HH:DD. The server's calendar is lenient about ranges.
func CheckSchedule(schedule, intervalType string) error {
	interval := slices.Index(intervalTypes, strings.ToUpper(intervalType))
	if interval < 0 {
		return cloud.Invalid("Unsupported interval type %s", intervalType)
	}
	parts, needed := strings.Split(schedule, ":"), min(interval+1, 3)
	notNumber := func(part string) bool {
		_, err := strconv.Atoi(part)
		return err != nil
	}
	if len(parts) < needed || slices.ContainsFunc(parts[:needed], notNumber) || intervalTypes[interval] == "MONTHLY" && cloud.Atoi(parts[2]) > 28 {
		return cloud.Invalid("Invalid schedule: %s for interval type: %s", schedule, intervalTypes[interval])
	}
	return nil
}

func createPolicy(r *cloud.Request) (cloud.Body, error) {
	v, interval := cloud.Arg[*instance.Volume](r, "volumeid"), slices.Index(intervalTypes, strings.ToUpper(r.Text("intervaltype")))
	tags, err := r.NewTags()
	if err := cmp.Or(checkSnapshottable(v), CheckSchedule(r.Text("schedule"), r.Text("intervaltype")), err); err != nil {
		return nil, err
	}
	if retained := r.Integer("maxsnaps"); retained <= 0 {
		return nil, cloud.Invalid("maxSnaps should be greater than 0")
	} else if retained > maxRetainedByPolicy {
		return nil, cloud.Invalid("maxSnaps exceeds limit: %d for interval type: %s", maxRetainedByPolicy, r.Text("intervaltype"))
	}
	// A volume has one policy for each interval, and a second create overwrites it.
	p := SnapshotPolicies.First(r, func(p *SnapshotPolicy) bool { return p.volume == v && p.interval == interval })
	if p == nil {
		p = SnapshotPolicies.Insert(r, &SnapshotPolicy{Record: cloud.Record{Owner: v.Owner}, volume: v, interval: interval})
	}
	p.retained, p.schedule, p.timezone = r.Integer("maxsnaps"), r.Text("schedule"), cloud.TimeZone(r.Text("timezone")).String()
	p.display, p.Tags = r.FlagOr("fordisplay", true), tags
	// Naming no zones keeps those that the policy had, and the volume's own is always reported.
	if zones := cloud.Args[*cloud.Zone](r, "zoneids"); len(zones) > 0 {
		p.zones = zones
	}
	if !slices.Contains(p.zones, v.Zone) {
		p.zones = append(p.zones, v.Zone)
	}
	return cloud.Wrap("snapshotpolicy", describePolicy(r.Cloud, p))
}

func updatePolicy(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*SnapshotPolicy](r, "id")
	if p == nil {
		return nil, cloud.Invalid("Unable to find snapshot policy")
	}
	id, err := r.CustomID()
	if err != nil {
		return nil, err
	}
	if id != "" {
		r.ChangeID(p, id)
	}
	r.SetFlag("fordisplay", &p.display)
	return cloud.Wrap("snapshotpolicy", describePolicy(r.Cloud, p))
}

func deletePolicies(r *cloud.Request) (cloud.Body, error) {
	doomed := slices.Concat(cloud.Args[*SnapshotPolicy](r, "id"), cloud.Args[*SnapshotPolicy](r, "ids"))
	if len(doomed) == 0 {
		return nil, cloud.Invalid("No policy id (or list of ids) specified.")
	}
	SnapshotPolicies.Drop(r, func(p *SnapshotPolicy) bool { return slices.Contains(doomed, p) })
	return cloud.Success()
}

func listPolicies(r *cloud.Request) (cloud.Body, error) {
	scope, rows := cloud.Unscoped, SnapshotPolicies.All(r)
	if r.Knows("4.22") {
		scope, rows = cloud.ByOwner, cloud.NewestFirst(rows)
	} else if v := cloud.Arg[*instance.Volume](r, "volumeid"); !r.Has("id") && (v == nil || v.Removed) {
		return nil, cloud.Invalid("Unable to find a volume with id %s", r.Text("volumeid"))
	} else if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	return cloud.Listing[*SnapshotPolicy, policyReply]{
		Key: "snapshotpolicy", Rows: rows, Reply: cloud.With(r.Cloud, describePolicy), Scope: scope,
		Keep:   func(p *SnapshotPolicy) bool { return p.display == r.FlagOr("fordisplay", true) },
		Fields: cloud.Fields[*SnapshotPolicy]{"volumeid": func(p *SnapshotPolicy) string { return p.volume.ID }},
	}.Answer(r)
}

func dropPolicies(c *cloud.Cloud, v *instance.Volume) {
	SnapshotPolicies.Drop(c, func(p *SnapshotPolicy) bool { return p.volume == v })
}
