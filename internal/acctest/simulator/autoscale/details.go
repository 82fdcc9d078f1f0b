package autoscale

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const profileType = "AutoScaleVmProfile"

// detailPart has the commands on resource details, for the one type that the provider uses them on.
func detailPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "addResourceDetail", Admin: true, Class: "volume.AddResourceDetailCmd", Params: "resourceid! resourcetype! details:map!", Run: onDetails(addDetails)},
			{Name: "removeResourceDetail", Admin: true, Class: "volume.RemoveResourceDetailCmd", Params: "resourceid! resourcetype! key", Run: onDetails(removeDetails)},
			{Name: "listResourceDetails", Since: "4.2", Params: cloud.ScopeParams + "resourceid resourcetype!", Run: onDetails(listDetails)},
		},
		Replies: cloud.Replies{"listResourceDetails": reflect.TypeFor[detailReply]()},
	}
}

func onDetails(run func(*cloud.Request, *profile) (cloud.Body, error)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		p, found := cloud.Lookup[*profile](r.Cloud, r.Text("resourceid"))
		if !found || !strings.EqualFold(r.Text("resourcetype"), profileType) {
			return nil, cloud.Invalid("Unable to find resource by uuid %s and type %s", r.Text("resourceid"), r.Text("resourcetype"))
		}
		return run(r, p)
	}
}

func addDetails(r *cloud.Request, p *profile) (cloud.Body, error) {
	for _, entry := range r.Entries("details") {
		if entry["value"] == "" {
			return nil, cloud.Invalid("Value for the key %s is either null or empty", entry["key"])
		}
		p.details[entry["key"]] = entry["value"]
	}
	return cloud.Success()
}

func removeDetails(r *cloud.Request, p *profile) (cloud.Body, error) {
	maps.DeleteFunc(p.details, func(key, _ string) bool { return !r.Has("key") || key == r.Text("key") })
	return cloud.Success()
}

type detailReply struct {
	ID    string `json:"resourceid"`
	Type  string `json:"resourcetype"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

func listDetails(r *cloud.Request, p *profile) (cloud.Body, error) {
	return cloud.Page(r, "resourcedetail", slices.Sorted(maps.Keys(p.details)), func(key string) detailReply {
		return detailReply{p.ID, profileType, key, p.details[key]}
	})
}
