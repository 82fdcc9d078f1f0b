package simulator

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// kind is a type of object, as parameter declarations name it.
type kind string

type kindFacts struct {
	noun         string
	instanceType string // in job replies
	tagType      string // empty where the server has no tags
	keepsRow     bool   // removal is soft, so the ID stays valid as a parameter
	missedByJob  bool   // a job on a removed object is accepted, and fails
}

var kinds = map[kind]kindFacts{
	"account":         {noun: "account"},
	"acl":             {noun: "network ACL"},
	"aclitem":         {noun: "network ACL item", tagType: "NetworkACL"},
	"address":         {noun: "IP address", instanceType: "IpAddress", tagType: "PublicIpAddress"},
	"affinitygroup":   {noun: "affinity group", instanceType: "AffinityGroup"},
	"balancer":        {noun: "load balancer rule", instanceType: "FirewallRule", tagType: "LoadBalancer"},
	"certificate":     {noun: "certificate"},
	"cluster":         {noun: "cluster"},
	"diskoffering":    {noun: "disk offering", keepsRow: true},
	"domain":          {noun: "domain"},
	"firewall":        {noun: "firewall rule", instanceType: "FirewallRule", tagType: "FirewallRule"},
	"forward":         {noun: "port forwarding rule", instanceType: "FirewallRule", tagType: "PortForwardingRule"},
	"host":            {noun: "host"},
	"keypair":         {noun: "key pair"},
	"network":         {noun: "network", instanceType: "Network", tagType: "Network", keepsRow: true},
	"networkoffering": {noun: "network offering", keepsRow: true},
	"nic":             {noun: "NIC", keepsRow: true, missedByJob: true},
	"offering":        {noun: "service offering", keepsRow: true},
	"ostype":          {noun: "OS type"},
	"pod":             {noun: "pod"},
	"policy":          {noun: "snapshot policy", tagType: "SnapshotPolicy"},
	"project":         {noun: "project", tagType: "Project", keepsRow: true},
	"schedule":        {noun: "VM schedule", keepsRow: true},
	"secondaryip":     {noun: "secondary IP address"},
	"securitygroup":   {noun: "security group", instanceType: "SecurityGroup", tagType: "SecurityGroup"},
	"securityrule":    {noun: "security group rule", tagType: "SecurityGroupRule"},
	"snapshot":        {noun: "snapshot", instanceType: "Snapshot", tagType: "Snapshot", keepsRow: true, missedByJob: true},
	"template":        {noun: "template", instanceType: "Template", tagType: "Template", keepsRow: true, missedByJob: true},
	"user":            {noun: "user"},
	"userdata":        {noun: "userdata", keepsRow: true},
	"vm":              {noun: "a virtual machine", instanceType: "VirtualMachine", tagType: "UserVm", keepsRow: true, missedByJob: true},
	"vmsnapshot":      {noun: "VM snapshot", instanceType: "VmSnapshot", tagType: "VMSnapshot", keepsRow: true, missedByJob: true},
	"volume":          {noun: "volume", instanceType: "Volume", tagType: "Volume", keepsRow: true, missedByJob: true},
	"vpc":             {noun: "VPC", instanceType: "Vpc", tagType: "Vpc", keepsRow: true, missedByJob: true},
	"vpcoffering":     {noun: "VPC offering"},
	"zone":            {noun: "zone", keepsRow: true},
}

// record is what all objects have in common.
type record struct {
	kind    kind
	id      string
	number  int // the database key, which some error texts show
	created time.Time
	removed bool

	name, displayText string
	zone              *zone
	tags              []tag

	owner    *account   // nil for the inventory
	public   bool       // usable by every account
	grantees []*account // accounts that may use it besides its owner
}

func (r *record) row() *record { return r }

type object interface {
	row() *record
}

// cloud is the whole state of the server. Its slices hold the live objects, oldest first.
type cloud struct {
	version     string
	posesAs     release
	clockOffset time.Duration
	settings    map[string]string
	jobs        jobBoard

	objects    map[string]object // by ID, softly removed ones included
	lastNumber int

	root     *record
	roles    map[Role]*account // fixed after the start, so read without the lock
	accounts []*account
	projects []*project

	zones            []*zone
	pods, clusters   []*place
	hosts            []*place
	osTypes          []*record
	offerings        []*offering
	diskOfferings    []*diskOffering
	networkOfferings []*networkOffering
	vpcOfferings     []*record

	templates      []*template
	userData       []*userData
	keyPairs       []*keyPair
	affinityGroups []*affinityGroup
	securityGroups []*securityGroup
	machines       []*machine
	volumes        []*volume
	snapshots      []*snapshot
	policies       []*snapshotPolicy
	vmSnapshots    []*vmSnapshot

	networks     []*network
	vpcs         []*vpc
	addresses    []*address
	acls         []*acl
	rules        []*rule
	certificates []*certificate
}

func newCloud(version string) (*cloud, error) {
	c := &cloud{version: version, posesAs: parseRelease(version), settings: defaultSettings(), objects: map[string]object{}}
	if c.posesAs[0] == 0 {
		return nil, fmt.Errorf("%q is not a CloudStack version such as 4.21.0.0", version)
	}
	c.jobs = jobBoard{byID: map[string]*job{}, busyUntil: map[string]time.Time{}}
	c.stock()
	return c, nil
}

func (c *cloud) now() time.Time { return time.Now().Add(c.clockOffset) }

// register gives an object its identity.
func register[T object](c *cloud, of kind, added T) T {
	row := added.row()
	if row.id == "" {
		row.id = uuid.NewString()
	}
	c.lastNumber++
	row.kind, row.number, row.created = of, c.lastNumber, c.now()
	c.objects[row.id] = added
	return added
}

// insert registers an object and adds it to its table.
func insert[T object](c *cloud, table *[]T, of kind, added T) T {
	*table = append(*table, register(c, of, added))
	return added
}

// retire ends an object that is in no table.
func (c *cloud) retire(gone object) {
	row := gone.row()
	row.removed, row.tags = true, nil
	if !kinds[row.kind].keepsRow {
		delete(c.objects, row.id)
	}
}

// drop retires the objects of a table that match.
func drop[T object](c *cloud, table *[]T, matches func(T) bool) {
	for _, gone := range where(*table, matches) {
		c.retire(gone)
	}
	*table = where(*table, func(kept T) bool { return !kept.row().removed })
}

// remove retires one object of a table.
func remove[T interface {
	object
	comparable
}](c *cloud, table *[]T, gone T) {
	c.retire(gone)
	*table = without(*table, gone)
}

// lookup finds a live object whose ID came inside a map parameter, where bind does not check it.
func lookup[T object](c *cloud, id string) (T, bool) {
	found, ok := c.objects[id].(T)
	return found, ok && !found.row().removed
}

// ownedBy finds an account's object by name, or returns nil. The database ignores case.
func ownedBy[T object](table []T, owner *account, name string) T {
	return first(table, func(o T) bool { return o.row().owner == owner && strings.EqualFold(o.row().name, name) })
}

// customID checks the parameter customid and returns it.
func (r *request) customID() (string, error) {
	id := r.text("customid")
	_, taken := r.objects[id]
	switch {
	case !r.has("customid"):
		return "", nil
	case !r.caller.admin:
		return "", denied("Please check your permissions, you are not allowed to create/update custom id")
	case !uuidSyntax.MatchString(id):
		return "", invalid("UUID: %s doesn't follow the UUID format", id)
	case taken:
		return "", invalid("UUID: %s already exists so can't create/update with custom id", id)
	}
	return id, nil
}

// first returns the first match, or the zero value.
func first[T any](all []T, matches func(T) bool) T {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i]
	}
	var none T
	return none
}

func where[T any](all []T, matches func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// without returns a copy, so that a loop over the original may go on.
func without[T comparable](all []T, gone T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return item == gone })
}

// each converts a slice. The result is never nil, so it is encoded as [].
func each[T, R any](all []T, convert func(T) R) []R {
	converted := make([]R, len(all))
	for i, item := range all {
		converted[i] = convert(item)
	}
	return converted
}

// idOf is the ID of an object that may be nil.
func idOf[T interface {
	object
	comparable
}](o T) string {
	var none T
	if o == none {
		return ""
	}
	return o.row().id
}

// oneOf returns the server's spelling of a value that it accepts in any case, or "".
func oneOf(value string, choices ...string) string {
	return first(choices, func(choice string) bool { return strings.EqualFold(choice, value) })
}

func always[T any](T) bool { return true }
