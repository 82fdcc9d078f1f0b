package infrastructure

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// dedication reserves a zone, a pod, a cluster or a host. Its Owner is nil if it is for a whole domain.
type dedication struct {
	cloud.Record
	place  cloud.Object
	domain *cloud.Domain
	// groupID is shared by an owner's dedications. The affinity group itself is not modelled.
	groupID string
}

var dedications = cloud.NewTable[*dedication](&cloud.Kind{Name: "dedication", Noun: "dedication"})

func dedicationPart() cloud.Part {
	part := cloud.Part{Kinds: []*cloud.Kind{dedications.Kind}}
	for _, level := range []string{"Zone", "Pod", "Cluster", "Host"} {
		kind := strings.ToLower(level)
		param := kind + "id:" + kind
		part.Commands = append(part.Commands,
			cloud.Command{Name: "listDedicated" + level + "s", Admin: true, Params: cloud.PageParams + param, Run: listDedications(kind)},
			cloud.Command{
				Name: "dedicate" + level, Admin: true, Class: "Dedicate" + level + "Cmd", Params: param + "! domainid:domain! account", Run: dedicate(kind),
			},
			cloud.Command{
				Name: "releaseDedicated" + level, Admin: true, Class: "ReleaseDedicated" + level + "Cmd", Params: param + "!", Run: releaseDedication(kind),
			},
		)
	}
	return part
}

// reply is a map, since two of its keys are named after the place's kind.
func (d *dedication) reply() map[string]string {
	place := d.place.Row()
	reply := map[string]string{
		"id": d.ID, place.Kind.Name + "id": place.ID, place.Kind.Name + "name": place.Name, "domainid": d.domain.ID, "affinitygroupid": d.groupID,
	}
	if d.Owner != nil {
		reply["accountid"] = d.Owner.ID
	}
	return reply
}

// dedicationsWhere leaves out those that went with their place.
func dedicationsWhere(in cloud.Holder, matches func(*dedication) bool) []*dedication {
	return dedications.Where(in, func(d *dedication) bool { return !d.place.Row().Removed && matches(d) })
}

func listDedications(kind string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		return cloud.Page(r, "dedicated"+kind, dedicationsWhere(r, func(d *dedication) bool {
			return d.place.Row().Kind.Name == kind && (!r.Has(kind+"id") || d.place.Row().ID == r.Text(kind+"id"))
		}), (*dedication).reply)
	}
}

// above returns the places that one lies in.
func above(place cloud.Object) []cloud.Object {
	switch inner := place.(type) {
	case *Host:
		return []cloud.Object{inner.Cluster, inner.Pod, inner.Zone}
	case *Cluster:
		return []cloud.Object{inner.Pod, inner.Zone}
	case *Pod:
		return []cloud.Object{inner.Zone}
	}
	return nil
}

func liesIn(inner, outer cloud.Object) bool { return slices.Contains(above(inner), outer) }

func addDedication(in cloud.Holder, place cloud.Object, domain *cloud.Domain, account *cloud.Account) *dedication {
	added := &dedication{cloud.Record{Owner: account}, place, domain, uuid.NewString()}
	if sibling := dedications.First(in, added.sharesOwner); sibling != nil {
		added.groupID = sibling.groupID
	}
	if zone, isZone := place.(*cloud.Zone); isZone {
		zone.Dedicated = domain
	}
	return dedications.Insert(in, added)
}

func (d *dedication) sharesOwner(other *dedication) bool {
	return d.domain == other.domain && d.Owner == other.Owner
}

// admits reports whether an owner may have something inside the place.
func (d *dedication) admits(domain *cloud.Domain, account *cloud.Account) bool {
	return d.domain.Contains(domain) && (d.Owner == nil || d.Owner == account)
}

func (d *dedication) check(r *cloud.Request) error {
	name := d.place.Row().Name
	for _, other := range dedicationsWhere(r, cloud.Always) {
		switch {
		case other.place == d.place:
			return cloud.Uncaught("%s is already dedicated", name)
		case liesIn(d.place, other.place) && (other.Owner != nil || !other.domain.Contains(d.domain)):
			return cloud.Uncaught("%s, which holds %s, is already dedicated", other.place.Row().Name, name)
		case liesIn(other.place, d.place) && !d.admits(other.domain, other.Owner):
			return cloud.Uncaught("%s under %s is dedicated to different account/domain", other.place.Row().Name, name)
		}
	}
	for _, h := range Hosts.Where(r, func(h *Host) bool { return d.place == cloud.Object(h) || liesIn(h, d.place) }) {
		if slices.ContainsFunc(HostUsers.Ask(r, h), func(vm *cloud.Record) bool { return !d.admits(vm.Owner.Domain, vm.Owner) }) {
			return cloud.Uncaught("Host %s is unsuitable for explicit dedication: it has instances of another account or domain", h.ID)
		}
	}
	return nil
}

// dedicate drops the same owner's dedications inside the place.
func dedicate(kind string) cloud.Handler {
	return func(r *cloud.Request) (_ cloud.Body, err error) {
		wanted := &dedication{place: cloud.Arg[cloud.Object](r, kind+"id"), domain: cloud.Arg[*cloud.Domain](r, "domainid")}
		if r.Has("account") {
			if wanted.Owner, err = r.Owner(); err != nil {
				return nil, err
			}
		}
		if err := wanted.check(r); err != nil {
			return nil, err
		}
		dedications.Drop(r, func(other *dedication) bool { return liesIn(other.place, wanted.place) && other.sharesOwner(wanted) })
		reply := addDedication(r, wanted.place, wanted.domain, wanted.Owner).reply()
		if kind == "cluster" {
			return cloud.Wrap("dedicatedcluster", reply)
		}
		// The server gives this list no name.
		return cloud.Wrap("null", map[string][]map[string]string{"responses": {reply}})
	}
}

// releaseDedication clears a zone's DNS suffix too.
func releaseDedication(kind string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		place := cloud.Arg[cloud.Object](r, kind+"id")
		held := dedications.First(r, func(d *dedication) bool { return d.place == place })
		if held == nil {
			return nil, cloud.Invalid("%s is not dedicated", place.Row().Name)
		}
		if zone, isZone := place.(*cloud.Zone); isZone {
			zone.Dedicated, zone.NetworkDomain = nil, ""
		}
		dedications.Remove(r, held)
		return cloud.Success()
	}
}
