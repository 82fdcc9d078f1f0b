package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var InstanceSnapshots = api.Finder[cloudstack.VMSnapshot]{
	Kind:    "instance snapshot",
	List:    api.Read(api.SDK.Snapshot.ListVMSnapshot, &cloudstack.ListVMSnapshotParams{}),
	IDParam: "vmsnapshotid",
	Gone:    func(s *cloudstack.VMSnapshot) bool { return s.State == "Removed" },
}

var Volumes = api.Finder[cloudstack.Volume]{
	Kind:     "volume",
	List:     api.Read(api.SDK.Volume.ListVolumes, &cloudstack.ListVolumesParams{}),
	TakesIDs: true,
	Gone: func(v *cloudstack.Volume) bool {
		return v.State == VolumeDeleted || v.State == "Expunging" || v.State == "Expunged"
	},
}
