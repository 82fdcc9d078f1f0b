package storage

import (
	"cmp"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

func snapshotCopyPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "copySnapshot", Since: "4.19.0", Class: "snapshot.CopySnapshotCmd", Subject: "id", Run: copySnapshot,
		Params: "id:snapshot! sourcezoneid:zone destzoneid:zone",
	}}}
}

func copySnapshot(r *cloud.Request) (cloud.Body, error) {
	s, to := cloud.Arg[*Snapshot](r, "id"), cloud.Arg[*cloud.Zone](r, "destzoneid")
	from := cmp.Or(cloud.Arg[*cloud.Zone](r, "sourcezoneid"), s.volume.Zone)
	switch {
	case s.state != backedUp:
		return nil, cloud.Invalid("Snapshot is not backed up")
	case !r.Has("sourcezoneid") && s.volume.Removed:
		return nil, cloud.Uncaught("The snapshot's volume is null")
	case to == nil:
		return nil, cloud.Invalid("Please specify valid destination zone(s).")
	case to == from:
		return nil, cloud.Invalid("Please specify different source and destination zones.")
	case !to.Enabled && !r.Caller.Admin:
		return nil, cloud.Denied("Cannot perform this operation, Zone is currently disabled: %s", to.Name)
	case !slices.Contains(s.zones, from):
		return nil, cloud.Invalid("There is no snapshot ID: %s ready on image store", s.ID)
	case !slices.Contains(s.zones, to):
		s.zones = append(s.zones, to)
	}
	return cloud.Wrap("snapshot", describeSnapshot(r.Cloud, s, to))
}
