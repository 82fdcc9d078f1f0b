package infrastructure

import (
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const accessParam = " storageaccessgroups:list@4.21.0 "

type accessFields struct {
	AccessGroups string `json:"storageaccessgroups,omitempty"`
}

func accessOf(groups []string) accessFields { return accessFields{strings.Join(groups, ",")} }

func storageAccessPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "configureStorageAccess", Since: "4.21.0", Admin: true, Class: "storage.ConfigureStorageAccessCmd", Run: configureStorageAccess,
		Params: accessParam + "zoneid:zone podid:pod clusterid:cluster hostid:host storageid:pool",
	}}}
}

func accessGroupsOf(o cloud.Object) *[]string {
	switch o := o.(type) {
	case *cloud.Zone:
		return &o.AccessGroups
	case *Pod:
		return &o.accessGroups
	case *Cluster:
		return &o.accessGroups
	case *Host:
		return &o.accessGroups
	case *Pool:
		return &o.accessGroups
	}
	return nil
}

// configureStorageAccess refuses a group that a place inherits, and takes the new groups from the places inside it.
func configureStorageAccess(r *cloud.Request) (cloud.Body, error) {
	named := cloud.Where([]string{"zoneid", "podid", "clusterid", "hostid", "storageid"}, r.Has)
	if len(named) != 1 || !r.Has("storageaccessgroups") {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to configure storage access: it needs the groups, and exactly one object")
	}
	target, groups := cloud.Arg[cloud.Object](r, named[0]), r.List("storageaccessgroups")
	given := func(group string) bool { return slices.Contains(groups, group) }
	for _, outer := range above(target) {
		if slices.ContainsFunc(*accessGroupsOf(outer), given) {
			return nil, cloud.APIError(cloud.CodeInternal, "Failed to configure storage access: access groups already exist on %s", outer.Row().Name)
		}
	}
	for inner := range r.Objects() {
		if liesIn(inner, target) {
			*accessGroupsOf(inner) = slices.DeleteFunc(*accessGroupsOf(inner), given)
		}
	}
	*accessGroupsOf(target) = groups
	return cloud.Success()
}
