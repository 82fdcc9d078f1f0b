package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	creating            = "Creating"
	backedUp            = "BackedUp"
	maxRetainedByPolicy = 8
)

var intervalTypes = []string{"HOURLY", "DAILY", "WEEKLY", "MONTHLY"}

type snapshot struct {
	record
	volume *volume
	gib    int
	state  string
}

type snapshotPolicy struct {
	record
	volume             *volume
	interval, retained int
	schedule, timezone string
	zones              []*zone
	display            bool
}

func snapshotCommands() []command {
	return []command{
		{name: "createSnapshot", class: "snapshot.CreateSnapshotCmd", begin: createSnapshot,
			params: accountParams + "volumeid:volume! name quiescevm:bool asyncbackup:bool tags:map"},
		{name: "deleteSnapshot", class: "snapshot.DeleteSnapshotCmd", subject: "id", params: "id:snapshot!", run: func(r *request) (body, error) {
			remove(r.cloud, &r.snapshots, arg[*snapshot](r, "id"))
			return success()
		}},
		{name: "listSnapshots", params: taggedParams + "id:snapshot ids:[]snapshot@4.9 name volumeid:volume zoneid:zone snapshottype showunique:bool@4.19.0", run: listSnapshots},
		{name: "createSnapshotPolicy", run: createPolicy, params: `volumeid:volume! intervaltype! maxsnaps:int! schedule! timezone! tags:map
			zoneids:[]zone fordisplay:bool@4.4`},
		{name: "updateSnapshotPolicy", class: "snapshot.UpdateSnapshotPolicyCmd", params: "id:policy fordisplay:bool@4.4 customid@4.4", run: updatePolicy},
		{name: "deleteSnapshotPolicies", params: "id:policy ids:[]policy", run: deletePolicies},
		{name: "listSnapshotPolicies", params: pageParams + "id:policy volumeid:volume fordisplay:bool^@4.4", run: listPolicies},
	}
}

func (v *volume) checkSnapshottable() error {
	if v.state != ready {
		return invalid("VolumeId: %d is not in Ready state but %s. Cannot take snapshot.", v.number, v.state)
	}
	return nil
}

type snapshotReply struct {
	identityReply
	ownerFields
	zoneFields
	State        string     `json:"state"`
	Created      string     `json:"created"`
	SnapshotType string     `json:"snapshottype"`
	IntervalType string     `json:"intervaltype"`
	VolumeID     string     `json:"volumeid"`
	VolumeName   string     `json:"volumename"`
	VolumeType   string     `json:"volumetype"`
	VirtualSize  int        `json:"virtualsize"`
	PhysicalSize int        `json:"physicalsize"`
	Tags         []tagReply `json:"tags"`
}

func (s *snapshot) reply() snapshotReply {
	return snapshotReply{
		s.identity(), s.owner.fields(), s.zone.fields(), s.state, stamp(s.created), "MANUAL", "MANUAL",
		s.volume.id, s.volume.name, s.volume.typeName(), s.gib * gibibyte, s.gib * gibibyte, s.tagReplies(),
	}
}

func createSnapshot(r *request) (work, error) {
	v := arg[*volume](r, "volumeid")
	tags, err := r.newTags()
	if err := cmp.Or(v.checkSnapshottable(), err); err != nil {
		return work{}, err
	}
	prefix := "detached"
	if v.machine != nil {
		prefix = v.machine.name
	}
	name := cmp.Or(r.text("name"), prefix+"_"+v.name+"_"+r.now().UTC().Format("20060102150405"))
	s := insert(r.cloud, &r.snapshots, "snapshot", &snapshot{record{name: name, owner: v.owner, zone: v.zone, tags: tags}, v, v.gib, creating})
	return work{created: s, abandon: func() { s.state = failed }, finish: func() (body, error) {
		s.state = backedUp
		return wrap("snapshot", s.reply())
	}}, nil
}

func listSnapshots(r *request) (body, error) {
	return listing[*snapshot, snapshotReply]{key: "snapshot", rows: r.snapshots, reply: (*snapshot).reply, scope: byOwner, fields: fields[*snapshot]{
		"volumeid":     func(s *snapshot) string { return s.volume.id },
		"snapshottype": func(*snapshot) string { return "MANUAL" },
	}}.answer(r)
}

type policyReply struct {
	ID           string          `json:"id"`
	VolumeID     string          `json:"volumeid"`
	Schedule     string          `json:"schedule"`
	IntervalType int             `json:"intervaltype"`
	MaxSnaps     int             `json:"maxsnaps"`
	Timezone     string          `json:"timezone"`
	Display      bool            `json:"fordisplay"`
	Zones        []identityReply `json:"zone,omitempty"`
	Tags         []tagReply      `json:"tags"`
}

func (p *snapshotPolicy) reply() policyReply {
	return policyReply{p.id, p.volume.id, p.schedule, p.interval, p.retained, p.timezone, p.display, each(p.zones, (*zone).identity), p.tagReplies()}
}

// checkSnapshotSchedule wants MM, MM:HH or MM:HH:DD. The server's calendar is lenient about ranges.
func checkSnapshotSchedule(schedule string, interval int) error {
	parts, needed := strings.Split(schedule, ":"), min(interval+1, 3)
	notNumber := func(part string) bool {
		_, err := strconv.Atoi(part)
		return err != nil
	}
	if len(parts) < needed || slices.ContainsFunc(parts[:needed], notNumber) || intervalTypes[interval] == "MONTHLY" && atoi(parts[2]) > 28 {
		return invalid("Invalid schedule: %s for interval type: %s", schedule, intervalTypes[interval])
	}
	return nil
}

func createPolicy(r *request) (body, error) {
	v, interval := arg[*volume](r, "volumeid"), slices.Index(intervalTypes, strings.ToUpper(r.text("intervaltype")))
	if interval < 0 {
		return nil, invalid("Unsupported interval type %s", r.text("intervaltype"))
	}
	tags, err := r.newTags()
	if err := cmp.Or(v.checkSnapshottable(), checkSnapshotSchedule(r.text("schedule"), interval), err); err != nil {
		return nil, err
	}
	if retained := r.integer("maxsnaps"); retained <= 0 {
		return nil, invalid("maxSnaps should be greater than 0")
	} else if retained > maxRetainedByPolicy {
		return nil, invalid("maxSnaps exceeds limit: %d for interval type: %s", maxRetainedByPolicy, r.text("intervaltype"))
	}
	// A volume has one policy for each interval, and a second create overwrites it.
	p := first(r.policies, func(p *snapshotPolicy) bool { return p.volume == v && p.interval == interval })
	if p == nil {
		p = insert(r.cloud, &r.policies, "policy", &snapshotPolicy{record: record{owner: v.owner}, volume: v, interval: interval})
	}
	p.retained, p.schedule, p.timezone = r.integer("maxsnaps"), r.text("schedule"), timeZone(r.text("timezone")).String()
	p.display, p.tags = r.flagOr("fordisplay", true), tags
	// Naming no zones keeps those that the policy had, and the volume's own is always reported.
	if zones := args[*zone](r, "zoneids"); len(zones) > 0 {
		p.zones = zones
	}
	if !slices.Contains(p.zones, v.zone) {
		p.zones = append(p.zones, v.zone)
	}
	return wrap("snapshotpolicy", p.reply())
}

func updatePolicy(r *request) (body, error) {
	p := arg[*snapshotPolicy](r, "id")
	if p == nil {
		return nil, invalid("Unable to find snapshot policy")
	}
	id, err := r.customID()
	if err != nil {
		return nil, err
	}
	if id != "" {
		delete(r.objects, p.id)
		p.id, r.objects[id] = id, p
	}
	r.setFlag("fordisplay", &p.display)
	return wrap("snapshotpolicy", p.reply())
}

func deletePolicies(r *request) (body, error) {
	doomed := slices.Concat(args[*snapshotPolicy](r, "id"), args[*snapshotPolicy](r, "ids"))
	if len(doomed) == 0 {
		return nil, invalid("No policy id (or list of ids) specified.")
	}
	drop(r.cloud, &r.policies, func(p *snapshotPolicy) bool { return slices.Contains(doomed, p) })
	return success()
}

func listPolicies(r *request) (body, error) {
	if v := arg[*volume](r, "volumeid"); !r.has("id") && (v == nil || v.removed) {
		return nil, invalid("Unable to find a volume with id %s", r.text("volumeid"))
	}
	if err := r.checkAccess(); err != nil {
		return nil, err
	}
	return listing[*snapshotPolicy, policyReply]{
		key: "snapshotpolicy", rows: r.policies, reply: (*snapshotPolicy).reply,
		keep:   func(p *snapshotPolicy) bool { return p.display == r.flagOr("fordisplay", true) },
		fields: fields[*snapshotPolicy]{"volumeid": func(p *snapshotPolicy) string { return p.volume.id }},
	}.answer(r)
}
