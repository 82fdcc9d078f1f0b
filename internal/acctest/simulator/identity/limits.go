package identity

import (
	"reflect"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const unlimited = -1

// resourceTypes are in the order of their numbers, with a stock server's limits for an account and for a domain. A project's are an account's.
var resourceTypes = []struct {
	name            string
	account, domain int
}{
	{"user_vm", 20, 40}, {"public_ip", 20, 40}, {"volume", 20, 40}, {"snapshot", 20, 40}, {"template", 20, 40}, {"project", 10, 50},
	{"network", 20, 40}, {"vpc", 20, 40}, {"cpu", 40, 80}, {"memory", 40960, 81920}, {"primary_storage", 200, 400}, {"secondary_storage", 400, 800},
	{"backup", 20, 40}, {"backup_storage", 400, 800}, {"bucket", 20, 20}, {"object_storage", 400, 400}, {"gpu", 20, 20},
}

// typesKnown is how many of those the release has.
func typesKnown(r *cloud.Request) int {
	if r.Knows("4.21") {
		return len(resourceTypes)
	}
	return 12
}

func limitPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "listResourceLimits", Params: cloud.PageParams + cloud.OwnerParams + "resourcetype:int", Run: listLimits},
			{Name: "updateResourceLimit", AnyAdmin: true, Params: cloud.OwnerParams + "resourcetype:int! max:int tag@4.20.0", Run: updateLimit},
		},
		Replies: cloud.Replies{"listResourceLimits": reflect.TypeFor[limitReply]()},
	}
}

type limitReply struct {
	cloud.OwnerFields
	Type     string `json:"resourcetype"`
	TypeName string `json:"resourcetypename"`
	Max      int    `json:"max"`
}

// limited is a domain, or else an account, which may be a project's.
type limited struct {
	account *cloud.Account
	domain  *cloud.Domain
}

func namedLimited(r *cloud.Request) (limited, error) {
	if d := cloud.Arg[*cloud.Domain](r, "domainid"); d != nil && !r.HasAny("account", "projectid") {
		return limited{domain: d}, r.CheckDomain(d)
	}
	owner, err := r.Owner()
	return limited{account: owner}, err
}

func (l limited) limits() *map[cloud.Limit]int {
	if l.domain != nil {
		return &l.domain.Limits
	}
	return &l.account.Limits
}

// limit shows a default as if it were set. A domain without a limit of its own has the nearest above it.
func (l limited) limit(number int) int {
	if set, found := (*l.limits())[cloud.Limit{Type: number}]; found {
		return set
	}
	switch {
	case l.domain == nil && l.account.Admin || l.domain != nil && l.domain.Parent == nil:
		return unlimited
	case l.domain == nil:
		return resourceTypes[number].account
	case l.domain.Parent.Parent == nil:
		return resourceTypes[number].domain
	}
	return limited{domain: l.domain.Parent}.limit(number)
}

func (l limited) describe(number int) limitReply {
	owner := l.account.Fields()
	if l.domain != nil {
		owner = cloud.OwnerFields{DomainID: l.domain.ID, Domain: l.domain.Name}
	}
	return limitReply{owner, strconv.Itoa(number), resourceTypes[number].name, l.limit(number)}
}

// onlyTagged reports a type whose only stored limits are for tags.
func (l limited) onlyTagged(number int) (only bool) {
	for limit := range *l.limits() {
		if limit == (cloud.Limit{Type: number}) {
			return false
		}
		only = only || limit.Type == number
	}
	return only
}

// listLimits gives whoever is no admin the limits of their own account, whatever they ask for. Asked for one type, it makes up
// the default only if nothing of that type is stored. A stock server counts no tags, and so shows no limit that has one.
func listLimits(r *cloud.Request) (cloud.Body, error) {
	l, err := namedLimited(r)
	if err != nil {
		return nil, err
	}
	if !r.Caller.AnyAdmin() {
		l = limited{account: r.Caller}
	}
	if r.Has("resourcetype") && l.onlyTagged(r.Integer("resourcetype")) {
		return cloud.Body(`{}`), nil
	}
	var numbers []int
	for number := range typesKnown(r) {
		if r.IntegerOr("resourcetype", number) == number && (l.domain == nil || !l.domain.Removed) {
			numbers = append(numbers, number)
		}
	}
	return cloud.Page(r, "resourcelimit", numbers, l.describe)
}

func updateLimit(r *cloud.Request) (cloud.Body, error) {
	l, err := namedLimited(r)
	number, wanted := r.Integer("resourcetype"), r.IntegerOr("max", unlimited)
	switch {
	case err != nil:
		return nil, err
	case wanted < unlimited:
		return nil, cloud.Invalid("Please specify either '-1' for an infinite limit, or a limit that is at least '0'.")
	case number < 0 || number >= typesKnown(r):
		return nil, cloud.Invalid("Please specify valid resource type")
	case !r.HasAny("domainid", "projectid"):
		return nil, cloud.Invalid("AccountId or domainId have to be specified in order to update resource limit")
	case l.domain == nil && l.account.Admin && wanted != unlimited:
		return nil, cloud.Invalid("Only -1 limit is supported for Root Admin accounts")
	case l.domain == r.Root:
		return nil, cloud.Denied("Cannot update resource limit for ROOT domain %d, permission denied", r.Root.Number)
	case r.Caller.DomainAdmin && (l.account == r.Caller || l.domain == r.Caller.Domain):
		return nil, cloud.Denied("Unable to update resource limit for their own account or domain, permission denied")
	}
	if l.domain != nil {
		if above := (limited{domain: l.domain.Parent}).limit(number); above >= 0 && wanted > above {
			return nil, cloud.Invalid("Domain %s has maximum allowed resource limit %d for %s, please specify a value less than or equal to %[2]d",
				l.domain.Name, above, resourceTypes[number].name)
		}
	}
	if *l.limits() == nil {
		*l.limits() = map[cloud.Limit]int{}
	}
	(*l.limits())[cloud.Limit{Type: number, Tag: r.Text("tag")}] = wanted
	return cloud.Wrap("resourcelimit", l.describe(number))
}
