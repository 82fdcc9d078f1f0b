package cloud

import (
	"encoding/json"
	"net/netip"
	"regexp"
	"slices"
)

func Encode[T any](reply T) Body {
	encoded, err := json.Marshal(reply)
	if err != nil {
		panic("simulator: a reply type cannot be encoded: " + err.Error())
	}
	return encoded
}

// Wrap is the reply for a single object.
func Wrap[T any](key string, reply T) (Body, error) {
	return slices.Concat(Body(`{"`+key+`":`), Encode(reply), Body(`}`)), nil
}

// Success is the reply of a job that returns no object.
func Success() (Body, error) { return Body(`{"success":true}`), nil }

// IdentityReply is the ID and the name that most replies start with.
type IdentityReply struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (r *Record) Identity() IdentityReply { return IdentityReply{r.ID, r.Name} }

// OwnerFields name an account or a project, never both.
type OwnerFields struct {
	Account   string `json:"account,omitempty"`
	ProjectID string `json:"projectid,omitempty"`
	Project   string `json:"project,omitempty"`
	DomainID  string `json:"domainid,omitempty"`
	Domain    string `json:"domain,omitempty"`
}

func (a *Account) Fields() OwnerFields {
	if a == nil {
		return OwnerFields{}
	}
	fields := OwnerFields{Account: a.Name, DomainID: a.Domain.ID, Domain: a.Domain.Name}
	if a.Project != nil {
		fields.Account, fields.ProjectID, fields.Project = "", a.Project.ID, a.Project.Name
	}
	return fields
}

// Newer is a reply field that older servers lack.
func Newer[T any](c *Cloud, since string, value T) T {
	if c.Knows(since) {
		return value
	}
	var absent T
	return absent
}

func PrefixText(prefix netip.Prefix) string {
	if !prefix.IsValid() {
		return ""
	}
	return prefix.Masked().String()
}

func AddressText(ip netip.Addr) string {
	if !ip.IsValid() {
		return ""
	}
	return ip.String()
}

// Gibibyte turns the sizes of parameters into those of replies.
const Gibibyte = 1 << 30

// displayFlags say whether an object is hidden, which only root administrators are told.
var displayFlags = regexp.MustCompile(`,"(?:display(?:vm|network|volume)|fordisplay)":(?:true|false)`)

// inView takes out of a reply what the caller may not see.
func (r *Request) inView(reply Body, err error) (Body, error) {
	if err != nil || r.Caller == nil || r.Caller.Admin {
		return reply, err
	}
	return displayFlags.ReplaceAll(reply, nil), nil
}
