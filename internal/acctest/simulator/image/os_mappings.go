package image

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// osMapping is one that an administrator has added. The simulator has no built-in ones.
type osMapping struct {
	cloud.Record
	osType                      *cloud.Record
	hypervisor, version, osName string
}

var osMappings = cloud.NewTable[*osMapping](&cloud.Kind{
	Name: "osmapping", Noun: "OS mapping", InstanceType: "GuestOsMapping", KeepsRow: true, MissedByJob: true,
})

// hypervisorVersions holds some of those that a stock server knows.
var hypervisorVersions = map[string][]string{
	infrastructure.KVM:       {"default"},
	infrastructure.VMware:    {"default", "6.7", "7.0", "8.0"},
	infrastructure.XenServer: {"default", "8.1.0", "8.2.0"},
}

func osMappingPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{osMappings.Kind},
		Commands: []cloud.Command{
			{
				Name: "addGuestOsMapping", Since: osCommandsSince, Admin: true, Class: "guest.AddGuestOsMappingCmd", Begin: addOSMapping,
				Params: "ostypeid:ostype hypervisor! hypervisorversion! osnameforhypervisor!",
			},
			{
				Name: "updateGuestOsMapping", Since: osCommandsSince, Admin: true, Class: "guest.UpdateGuestOsMappingCmd", Subject: "id",
				Params: "id:osmapping! osnameforhypervisor!", Run: updateOSMapping,
			},
			{
				Name: "removeGuestOsMapping", Since: osCommandsSince, Admin: true, Class: "guest.RemoveGuestOsMappingCmd", Subject: "id",
				Params: "id:osmapping!", Run: removeOSMapping,
			},
			{Name: "listGuestOsMapping", Since: osCommandsSince, Admin: true, Params: cloud.PageParams + "id:osmapping ostypeid:ostype", Run: listOSMappings},
			{Name: "listHypervisorCapabilities", Since: "3.0.0", Admin: true, Params: cloud.PageParams + "hypervisor", Run: listHypervisorVersions},
		},
		Replies: cloud.Replies{
			"listGuestOsMapping": reflect.TypeFor[osMappingReply](), "listHypervisorCapabilities": reflect.TypeFor[hypervisorVersionReply](),
		},
	}
}

type osMappingReply struct {
	ID          string `json:"id"`
	Hypervisor  string `json:"hypervisor"`
	Version     string `json:"hypervisorversion"`
	OSTypeID    string `json:"ostypeid"`
	OSType      string `json:"osdisplayname"`
	OSName      string `json:"osnameforhypervisor"`
	UserDefined string `json:"isuserdefined"`
}

func (m *osMapping) reply() osMappingReply {
	return osMappingReply{m.ID, m.hypervisor, m.version, m.osType.ID, m.osType.Name, m.osName, "true"}
}

func mappedHypervisor(r *cloud.Request) string {
	return cloud.OneOf(r.Text("hypervisor"), slices.Collect(maps.Keys(hypervisorVersions))...)
}

func addOSMapping(r *cloud.Request) (cloud.Work, error) {
	m := &osMapping{
		osType: cloud.Arg[*cloud.Record](r, "ostypeid"), hypervisor: mappedHypervisor(r), version: r.Text("hypervisorversion"), osName: r.Text("osnameforhypervisor"),
	}
	switch {
	case m.osType == nil:
		return cloud.Work{}, cloud.Invalid("Please specify either a guest OS name or UUID")
	case m.hypervisor == "":
		return cloud.Work{}, cloud.Invalid("Please specify a valid hypervisor : XenServer, KVM or VMware")
	case cloud.OneOf(m.version, hypervisorVersions[m.hypervisor]...) == "":
		return cloud.Work{}, cloud.Invalid("Please specify a valid hypervisor and supported version")
	case osMappings.Any(r, func(o *osMapping) bool {
		return o.osType == m.osType && o.hypervisor == m.hypervisor && strings.EqualFold(o.version, m.version)
	}):
		return cloud.Work{}, cloud.Invalid("Mapping from hypervisor : %s, version : %s and guest OS : %s already exists!", m.hypervisor, m.version, m.osType.Name)
	}
	return cloud.Work{Created: osMappings.Insert(r, m), Finish: func() (cloud.Body, error) { return cloud.Wrap("guestosmapping", m.reply()) }}, nil
}

func updateOSMapping(r *cloud.Request) (cloud.Body, error) {
	m := cloud.Arg[*osMapping](r, "id")
	m.osName = r.Text("osnameforhypervisor")
	return cloud.Wrap("guestosmapping", m.reply())
}

func removeOSMapping(r *cloud.Request) (cloud.Body, error) {
	osMappings.Remove(r, cloud.Arg[*osMapping](r, "id"))
	return cloud.Success()
}

func listOSMappings(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*osMapping, osMappingReply]{
		Key: "guestosmapping", Rows: osMappings.All(r), Reply: (*osMapping).reply,
		Fields: cloud.Fields[*osMapping]{"ostypeid": func(m *osMapping) string { return m.osType.ID }},
	}.Answer(r)
}

type hypervisorVersionReply struct {
	Hypervisor string `json:"hypervisor"`
	Version    string `json:"hypervisorversion"`
}

func listHypervisorVersions(r *cloud.Request) (cloud.Body, error) {
	hypervisor := mappedHypervisor(r)
	return cloud.Page(r, "hypervisorCapabilities", hypervisorVersions[hypervisor], func(version string) hypervisorVersionReply {
		return hypervisorVersionReply{hypervisor, version}
	})
}
