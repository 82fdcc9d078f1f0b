package cloud

import "strings"

// Account owns objects. Each project has a hidden one of its own.
type Account struct {
	Record
	Domain  *Record
	Admin   bool
	User    *User
	Project *Project
}

type User struct {
	Record
	Keys Keys
}

// Keys are a user's API credentials.
type Keys struct{ APIKey, SecretKey string }

// Project owns its objects through a hidden account.
type Project struct {
	Record
	Account *Account
	Members []*Account // the first is its administrator
}

// Accounts holds the accounts that have users, and not those of projects.
var Accounts = NewTable[*Account](&Kind{Name: "account", Noun: "account"})

func accountPart() Part { return Part{Kinds: []*Kind{Accounts.Kind}} }

func (c *Cloud) AccountNamed(name string) *Account {
	return Accounts.First(c, func(a *Account) bool { return strings.EqualFold(a.Name, name) })
}
