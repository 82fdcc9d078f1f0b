package simulator

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// body is what a reply holds inside "<command>response".
type body = json.RawMessage

type handler func(*request) (body, error)

// command declares one API command.
type command struct {
	name  string
	since string
	admin bool // only root admins may call it

	// params lists the parameters, each as name[:type][!][^][@since][#length]. The type is bool,
	// int, list, map, date, the kind of object that an ID names, or []kind; without one it is a
	// string. "!" marks a required parameter and "^" one that is ignored unless an admin sends it.
	params string

	// class is the server's class for the command. Asynchronous commands have one.
	class   string
	subject string // the parameter that names the object of the job
	queue   string // the parameter whose object makes jobs wait for each other
	power   bool   // the job takes Options.VMJobTime

	// A command has run, or begin if its job does part of the work when it is submitted.
	run   handler
	begin func(*request) (work, error)

	declared map[string]param
}

type param struct {
	name, since string
	typ         string
	kind        kind // set for IDs and lists of IDs
	required    bool
	admin       bool
	length      int
}

// Parameters that many commands share.
const (
	pageParams    = " keyword page:int pagesize:int "
	accountParams = " account domainid:domain "
	ownerParams   = accountParams + "projectid:project "
	domainParams  = pageParams + accountParams + "isrecursive:bool listall:bool "
	scopeParams   = domainParams + "projectid:project "
	taggedParams  = scopeParams + "tags:map "
)

const defaultLength = 255

var paramSyntax = regexp.MustCompile(`^(\w+)(?::(\[\])?(\w+))?(!)?(\^)?(?:@([\d.+]+))?(?:#(\d+))?$`)

func parseParam(declaration string) param {
	parts := paramSyntax.FindStringSubmatch(declaration)
	if parts == nil {
		panic("simulator: bad parameter declaration " + declaration)
	}
	p := param{name: parts[1], typ: parts[3], required: parts[4] != "", admin: parts[5] != "", since: parts[6], length: defaultLength}
	if length, err := strconv.Atoi(parts[7]); err == nil {
		p.length = length
	}
	if _, isID := kinds[kind(p.typ)]; isID {
		p.kind, p.typ = kind(p.typ), "id"
		if parts[2] != "" {
			p.typ = "list"
		}
	}
	return p
}

func (c *command) async() bool { return c.class != "" }

func (c *command) lists() bool { return strings.HasPrefix(c.name, "list") }

var catalog = sync.OnceValue(func() map[string]*command {
	byName := map[string]*command{}
	for _, c := range slices.Concat(
		jobCommands(), settingCommands(), identityCommands(), placementCommands(), offeringCommands(),
		networkOfferingCommands(), tagCommands(), userDataCommands(), templateCommands(), keyPairCommands(),
		affinityCommands(), securityGroupCommands(), networkCommands(), deployCommands(), machineListCommands(),
		powerCommands(), machineUpdateCommands(), scaleCommands(), machineAccessCommands(), nicCommands(),
		scheduleCommands(), volumeCommands(), snapshotCommands(), vmSnapshotCommands(), addressCommands(), vpcCommands(),
		aclCommands(), firewallCommands(), forwardCommands(), balancerCommands(), certificateCommands(),
	) {
		c.declared = map[string]param{}
		for declaration := range strings.FieldsSeq(c.params) {
			p := parseParam(declaration)
			c.declared[p.name] = p
		}
		byName[c.name] = &c
	}
	return byName
})

// release is a CloudStack version.
type release [4]int

// parseRelease reads as many numbers as there are, so "" is older than every release.
func parseRelease(text string) release {
	var parsed release
	for i, part := range strings.SplitN(strings.TrimSuffix(text, "+"), ".", len(parsed)) {
		digits, _, _ := strings.Cut(part, "-")
		parsed[i], _ = strconv.Atoi(digits)
	}
	return parsed
}

// knows reports whether the server has what came with a release.
func (c *cloud) knows(since string) bool {
	if since == "" {
		return true
	}
	wanted := parseRelease(since)
	return slices.Compare(c.posesAs[:], wanted[:]) >= 0
}
