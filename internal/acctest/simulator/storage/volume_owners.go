package storage

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

func assignmentPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "assignVolume", Since: "4.18.0.0", AnyAdmin: true, TakesRemoved: true, Run: assignVolume,
		Params: "volumeid:volume! accountid:account projectid:project",
	}}}
}

// assignVolume reports each refusal as a failure of its own, and leaves the tags with the former owner.
func assignVolume(r *cloud.Request) (cloud.Body, error) {
	v, to := cloud.Arg[*instance.Volume](r, "volumeid"), cloud.Arg[*cloud.Account](r, "accountid")
	if project := cloud.Arg[*cloud.Project](r, "projectid"); project != nil && !project.Removed {
		to = project.Account
	}
	var cause string
	switch {
	case v.Removed:
		cause = "No volume was found"
	case v.VM != nil:
		cause = "Volume is attached, so it cannot be moved to a different account."
	case Snapshots.Any(r, func(s *Snapshot) bool { return s.volume == v && s.state != snapshotFailed }):
		cause = "Volume has snapshots."
	case r.Has("accountid") && r.Has("projectid"):
		cause = "Only one of 'accountid' and 'projectid' may be given."
	case to == nil || to.Removed || to.State != "":
		cause = "The destination account is missing, disabled or locked."
	case to == v.Owner:
		cause = "The new account and the old account are the same."
	case !r.Caller.Controls(to):
		cause = "The caller has no access to the destination account."
	default:
		v.LeaveTags()
		v.Owner = to
		// Even a root administrator gets a user's view.
		reply := describeVolume(r, v)
		reply.StorageType, reply.PoolID, reply.PoolName = "", "", ""
		return cloud.Wrap("volume", reply)
	}
	return nil, cloud.APIError(cloud.CodeInternal, "Assign volume command for volume [%s] failed due to [%s].", v.ID, cause)
}
