package identity

import (
	"reflect"
	"slices"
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

const hostTags, storageTags = "resource.limit.host.tags", "resource.limit.storage.tags"

// tagSettings holds, for each type that takes a tag, the setting that names the tags which are counted.
var tagSettings = map[string]string{
	"user_vm": hostTags, "cpu": hostTags, "memory": hostTags, "gpu": hostTags, "volume": storageTags, "primary_storage": storageTags,
}

func limitPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "listResourceLimits", Params: cloud.PageParams + cloud.OwnerParams + "resourcetype:int", Run: listLimits},
			{Name: "updateResourceLimit", AnyAdmin: true, Params: cloud.OwnerParams + "resourcetype:int! max:int tag@4.20.0", Run: updateLimit},
		},
		Replies:  cloud.Replies{"listResourceLimits": reflect.TypeFor[limitReply]()},
		Settings: map[string]string{hostTags + "@4.20": "", storageTags + "@4.20": ""},
	}
}

type limitReply struct {
	cloud.OwnerFields
	Type     string `json:"resourcetype"`
	TypeName string `json:"resourcetypename"`
	Max      int    `json:"max"`
	Tag      string `json:"tag,omitempty"`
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

// limit shows a default as if it were set. A domain without a limit of its own has the nearest above it, and a tag without one has its type's.
func (l limited) limit(of cloud.Limit) int {
	for at := l; ; at = (limited{domain: at.domain.Parent}) {
		if set, found := (*at.limits())[of]; found {
			return set
		}
		if at.domain == nil || at.domain.Parent == nil {
			break
		}
	}
	switch {
	case l.domain == nil && l.account.Admin || l.domain != nil && l.domain.Parent == nil:
		return unlimited
	case of.Tag != "" && (l.domain != nil || l.account.Project == nil):
		return l.limit(cloud.Limit{Type: of.Type})
	case l.domain == nil:
		return resourceTypes[of.Type].account
	}
	return resourceTypes[of.Type].domain
}

func (l limited) describe(of cloud.Limit) limitReply {
	owner := FieldsWithAccount(l.account)
	if l.domain != nil {
		owner = cloud.OwnerFields{DomainID: l.domain.ID, Domain: l.domain.Name}
	}
	return limitReply{owner, strconv.Itoa(of.Type), resourceTypes[of.Type].name, l.limit(of), of.Tag}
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
// the default only if nothing of that type is stored. It shows a limit for each tag that is counted, and for no other.
func listLimits(r *cloud.Request) (cloud.Body, error) {
	l, err := namedLimited(r)
	if err != nil {
		return nil, err
	}
	if !r.Caller.AnyAdmin() {
		l = limited{account: r.Caller}
	}
	var rows []cloud.Limit
	for number := range typesKnown(r) {
		if r.IntegerOr("resourcetype", number) != number || l.domain != nil && l.domain.Removed {
			continue
		}
		if !r.Has("resourcetype") || !l.onlyTagged(number) {
			rows = append(rows, cloud.Limit{Type: number})
		}
		for _, tag := range slices.Sorted(slices.Values(cloud.SplitList(r.Setting(tagSettings[resourceTypes[number].name])))) {
			rows = append(rows, cloud.Limit{Type: number, Tag: tag})
		}
	}
	return cloud.Page(r, "resourcelimit", rows, l.describe)
}

// checkCeilings holds a tag's limit to that of its type, and a domain's to its parent's.
func (l limited) checkCeilings(of cloud.Limit, wanted int) error {
	name := resourceTypes[of.Type].name
	if of.Tag != "" && tagSettings[name] == "" {
		return cloud.Invalid("Resource limit with a tag is not supported for resource type %d", of.Type)
	}
	if overall := l.limit(cloud.Limit{Type: of.Type}); of.Tag != "" && overall > 0 && wanted > overall {
		return cloud.Invalid("Maximum untagged resource limit for resource type %s is %d, please specify a value less than or equal to that", name, overall)
	}
	if l.domain == nil {
		return nil
	}
	if above := (limited{domain: l.domain.Parent}).limit(of); above >= 0 && wanted > above {
		return cloud.Invalid("Domain %s has maximum allowed resource limit %d for %s, please specify a value less than or equal to %[2]d", l.domain.Name, above, name)
	}
	return nil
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
	of := cloud.Limit{Type: number, Tag: r.Text("tag")}
	if err := l.checkCeilings(of, wanted); err != nil {
		return nil, err
	}
	if *l.limits() == nil {
		*l.limits() = map[cloud.Limit]int{}
	}
	(*l.limits())[of] = wanted
	return cloud.Wrap("resourcelimit", l.describe(of))
}
