package simulator

import (
	"encoding/json"
	"slices"
	"time"
)

const zonedLayout = "2006-01-02T15:04:05-0700"

var dateLayouts = []string{zonedLayout, time.DateTime, time.DateOnly}

func stamp(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(zonedLayout)
}

func encode[T any](reply T) body {
	encoded, err := json.Marshal(reply)
	if err != nil {
		panic("simulator: a reply type cannot be encoded: " + err.Error())
	}
	return encoded
}

// wrap is the reply for a single object.
func wrap[T any](key string, reply T) (body, error) {
	return slices.Concat(body(`{"`+key+`":`), encode(reply), body(`}`)), nil
}

// success is the reply of a job that returns no object.
func success() (body, error) { return body(`{"success":true}`), nil }

type identityReply struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (r *record) identity() identityReply { return identityReply{r.id, r.name} }

type zoneFields struct {
	ZoneID   string `json:"zoneid,omitempty"`
	ZoneName string `json:"zonename,omitempty"`
}

func (z *zone) fields() zoneFields {
	if z == nil {
		return zoneFields{}
	}
	return zoneFields{z.id, z.name}
}

// ownerFields name an account or a project, never both.
type ownerFields struct {
	Account   string `json:"account,omitempty"`
	ProjectID string `json:"projectid,omitempty"`
	Project   string `json:"project,omitempty"`
	DomainID  string `json:"domainid,omitempty"`
	Domain    string `json:"domain,omitempty"`
}

func (a *account) fields() ownerFields {
	if a == nil {
		return ownerFields{}
	}
	fields := ownerFields{Account: a.name, DomainID: a.domain.id, Domain: a.domain.name}
	if a.project != nil {
		fields.Account, fields.ProjectID, fields.Project = "", a.project.id, a.project.name
	}
	return fields
}

// newer is a reply field that older servers lack.
func newer[T any](c *cloud, since string, value T) T {
	if c.knows(since) {
		return value
	}
	var absent T
	return absent
}
