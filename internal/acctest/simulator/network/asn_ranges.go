package network

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// asnRange is a zone's AS numbers from first to last.
type asnRange struct {
	cloud.Record
	first, last int
}

var asnRanges = cloud.NewTable[*asnRange](&cloud.Kind{Name: "asnrange", Noun: "AS range", KeepsRow: true})

func asnRangePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{asnRanges.Kind},
		Commands: []cloud.Command{
			{Name: "createASNRange", Since: routingSince, Admin: true, Params: "zoneid:zone! startasn:int! endasn:int!", Run: createASNRange},
			{Name: "deleteASNRange", Since: routingSince, Admin: true, Params: "id:asnrange!", TakesRemoved: true, Run: deleteASNRange},
			{Name: "listASNRanges", Since: routingSince, Admin: true, Params: cloud.PageParams + "zoneid:zone", Run: listASNRanges},
			{Name: "listASNumbers", Since: routingSince, Params: cloud.PageParams + "zoneid:zone asnrangeid:asnrange isallocated:bool", Run: listASNumbers},
		},
		Replies: cloud.Replies{"listASNRanges": reflect.TypeFor[asnRangeReply](), "listASNumbers": reflect.TypeFor[asNumberReply]()},
	}
}

type asnRangeReply struct {
	ID      string `json:"id"`
	ZoneID  string `json:"zoneid"`
	First   int    `json:"startasn"`
	Last    int    `json:"endasn"`
	Created string `json:"created"`
}

func (a *asnRange) reply() asnRangeReply {
	return asnRangeReply{a.ID, a.Zone.ID, a.first, a.last, cloud.Stamp(a.Created)}
}

// holders returns the networks and VPCs that have a number of the range, by that number.
func (a *asnRange) holders(c *cloud.Cloud) map[int]*cloud.Record {
	holders := map[int]*cloud.Record{}
	for user, routed := range routedIn(c, a.Zone) {
		if a.first <= routed.asNumber && routed.asNumber <= a.last {
			holders[routed.asNumber] = user
		}
	}
	return holders
}

// createASNRange turns every refusal into an internal error, as its command does.
func createASNRange(r *cloud.Request) (cloud.Body, error) {
	a := &asnRange{cloud.Record{Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, r.Integer("startasn"), r.Integer("endasn")}
	if a.first > a.last {
		return nil, cloud.APIError(cloud.CodeInternal, "Cannot create AS Number Range %d-%d: Please specify a valid AS Number range", a.first, a.last)
	}
	if other := asnRanges.First(r, func(other *asnRange) bool {
		return other.Zone == a.Zone && other.first <= a.last && a.first <= other.last
	}); other != nil {
		return nil, cloud.APIError(cloud.CodeInternal, "New AS number range (%d-%d) has conflict with an existing AS number range (%d-%d)",
			a.first, a.last, other.first, other.last)
	}
	return cloud.Wrap("asnumberrange", asnRanges.Insert(r, a).reply())
}

func deleteASNRange(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*asnRange](r, "id")
	if a.Removed {
		return nil, cloud.Uncaught("Could not find a AS range with id: %d", a.Number)
	}
	if used := len(a.holders(r.Cloud)); used > 0 {
		return nil, cloud.Uncaught("There are %d AS numbers in use from the range %d-%d, cannot remove the range", used, a.first, a.last)
	}
	asnRanges.Remove(r, a)
	return cloud.Success()
}

func listASNRanges(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*asnRange, asnRangeReply]{Key: "asnumberrange", Rows: asnRanges.All(r), Reply: (*asnRange).reply}.Answer(r)
}

type asNumberReply struct {
	cloud.ZoneFields
	ID          string `json:"id"`
	Number      int    `json:"asnumber"`
	RangeID     string `json:"asnrangeid"`
	State       string `json:"allocationstate"`
	NetworkID   string `json:"associatednetworkid,omitempty"`
	NetworkName string `json:"associatednetworkname,omitempty"`
	VPCID       string `json:"vpcid,omitempty"`
	VPCName     string `json:"vpcname,omitempty"`
}

func (a *asnRange) numberReply(number int, holder *cloud.Record) asNumberReply {
	id := uuid.NewSHA1(uuid.MustParse(a.ID), []byte(strconv.Itoa(number))).String()
	reply := asNumberReply{ZoneFields: a.Zone.Fields(), ID: id, Number: number, RangeID: a.ID, State: allocated}
	switch {
	case holder == nil:
		reply.State = "Free"
	case holder.Kind == VPCs.Kind:
		reply.VPCID, reply.VPCName = holder.ID, holder.Name
	default:
		reply.NetworkID, reply.NetworkName = holder.ID, holder.Name
	}
	return reply
}

// listASNumbers shows a tenant the free numbers and its own.
func listASNumbers(r *cloud.Request) (cloud.Body, error) {
	var rows []asNumberReply
	for _, a := range asnRanges.All(r) {
		if cmp.Or(r.Text("zoneid"), a.Zone.ID) != a.Zone.ID || cmp.Or(r.Text("asnrangeid"), a.ID) != a.ID {
			continue
		}
		holders := a.holders(r.Cloud)
		for number := a.first; number <= a.last; number++ {
			holder := holders[number]
			matches := r.FlagOr("isallocated", holder != nil) == (holder != nil) && strings.Contains(strconv.Itoa(number), r.Text("keyword"))
			if matches && (holder == nil || r.Caller.Controls(holder.Owner)) {
				rows = append(rows, a.numberReply(number, holder))
			}
		}
	}
	return cloud.Page(r, "asnumber", rows, func(row asNumberReply) asNumberReply { return row })
}

// pickASNumber ignores the request's number unless the offering asks for one. That may be in use, and is dropped in silence if the zone lacks it.
func pickASNumber(r *cloud.Request, zone *cloud.Zone, named bool) (int, error) {
	if named && !r.Has("asnumber") {
		return 0, cloud.Invalid("AS number is required for the network but not passed.")
	}
	for _, a := range asnRanges.Where(r, func(a *asnRange) bool { return a.Zone == zone }) {
		holders := a.holders(r.Cloud)
		for number := a.first; number <= a.last; number++ {
			if named && number == r.Integer("asnumber") || !named && holders[number] == nil {
				return number, nil
			}
		}
	}
	if r.Has("asnumber") {
		return 0, nil
	}
	return 0, cloud.Uncaught("Cannot allocate AS number in zone with ID %d", zone.Number)
}
