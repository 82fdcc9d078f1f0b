package cloud

import (
	"slices"
	"strings"
)

// Domain is a branch of the tree that accounts are in.
type Domain struct {
	Record
	Parent        *Domain
	NetworkDomain string
	Limits        map[Limit]int
}

// Limit names a limit: the number of a resource type, and from 4.20 perhaps a tag of hosts or pools.
type Limit struct {
	Type int
	Tag  string
}

// Contains reports whether the other domain is this one, or lies below it.
func (d *Domain) Contains(other *Domain) bool {
	return other != nil && (other == d || d.Contains(other.Parent))
}

// Account owns objects. Each project has a hidden one of its own.
type Account struct {
	Record
	Domain      *Domain
	Role        *Role
	Admin       bool // a root admin
	DomainAdmin bool
	User        *User // the first, who stands for any that calls
	Project     *Project
	Limits      map[Limit]int
	State       string // empty while it is enabled

	NetworkDomain string
	Details       map[string]string
	KeyAccess     KeyAccess
}

// KeyAccess says whether API keys work. The simulator keeps it, and takes the keys regardless.
type KeyAccess uint8

// KeyAccesses holds the server's word for each value, the default first.
var KeyAccesses = []string{"INHERIT", "ENABLED", "DISABLED"}

// MarshalText gives that word.
func (k KeyAccess) MarshalText() ([]byte, error) { return []byte(KeyAccesses[k]), nil }

type User struct {
	Record
	Keys                                 Keys
	Password, Email, FirstName, LastName string
	State                                string // empty while it is enabled
	Timezone                             string
	TwoFactor                            bool
	KeyAccess                            KeyAccess
	// Pairs holds, from 4.23, all the keys that work. Keys is then the newest.
	Pairs []*KeyPair
}

// KeyPair is one of a user's API credentials.
type KeyPair struct {
	Record
	Keys
	User *User
}

// KeysOf returns the user's credentials that have an API key, or none.
func (u *User) KeysOf(apiKey string) Keys {
	if pair := First(u.Pairs, func(pair *KeyPair) bool { return pair.APIKey == apiKey }); pair != nil {
		return pair.Keys
	}
	if u.Keys.APIKey == apiKey {
		return u.Keys
	}
	return Keys{}
}

// Keys are a user's API credentials.
type Keys struct{ APIKey, SecretKey string }

// Project owns its objects through a hidden account.
type Project struct {
	Record
	Account *Account
	Members []*Member
	Roles   []*Role
}

// Member is an account in a project, or one of its users.
type Member struct {
	Account *Account
	User    *User
	Admin   bool
	Role    *Role // one of the project's, or nil
}

var (
	// Accounts holds the accounts that have users, and not those of projects.
	Accounts = NewTable[*Account](&Kind{Name: "account", Noun: "account", KeepsRow: true})
	Users    = NewTable[*User](&Kind{Name: "user", Noun: "user", KeepsRow: true})
)

// DisablingAccount is raised when an account is disabled, or its project is suspended.
const DisablingAccount Event[*Account] = "disabling an account"

// RunningInstances finds those of an account.
const RunningInstances Query[*Account, *Record] = "running instances"

// PurgingAccount is raised before all that an account owns is retired, for what must be handed back instead.
const PurgingAccount Event[*Account] = "purging an account"

func accountPart() Part { return Part{Kinds: []*Kind{Accounts.Kind, Users.Kind}} }

// AccountNamed finds an account of a domain, or returns nil.
func (c *Cloud) AccountNamed(in *Domain, name string) *Account {
	return Accounts.First(c, func(a *Account) bool { return a.Domain == in && strings.EqualFold(a.Name, name) })
}

// UserNamed finds a user of a domain, or returns nil.
func (c *Cloud) UserNamed(in *Domain, name string) *User {
	return Users.First(c, func(u *User) bool { return u.Owner.Domain == in && strings.EqualFold(u.Name, name) })
}

// AnyAdmin reports an admin of either kind.
func (a *Account) AnyAdmin() bool { return a.Admin || a.DomainAdmin }

// Administers reports an admin whose reach includes the domain.
func (a *Account) Administers(d *Domain) bool {
	return a.Admin || a.DomainAdmin && a.Domain.Contains(d)
}

func (a *Account) BelongsTo(p *Project) bool {
	return p != nil && slices.ContainsFunc(p.Members, func(m *Member) bool { return m.Account == a })
}

// CheckDomain refuses a domain that is neither the caller's nor within its reach.
func (r *Request) CheckDomain(d *Domain) error {
	if d == nil || d == r.Caller.Domain || r.Caller.Administers(d) {
		return nil
	}
	return Denied("Account %s does not have permission to operate within domain id=%s", r.Caller.Name, d.ID)
}

// Purge retires an account and all that it owns.
func (c *Cloud) Purge(a *Account) {
	PurgingAccount.Raise(c, a)
	for _, o := range c.objects {
		if o.Row().Owner == a {
			c.retire(o)
		}
	}
	for _, table := range c.tables {
		table.dropRetired()
	}
}
