package storage

import (
	"cmp"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// The states of a volume that is made from an image.
const (
	uploading = "Uploading"
	uploaded  = "Uploaded"
)

func uploadPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "uploadVolume", Class: "volume.UploadVolumeCmd", Run: uploadVolume,
		Params: cloud.OwnerParams + "name! url!#2048 format! zoneid:zone! checksum diskofferingid:diskoffering",
	}}}
}

var hypervisorOfFormat = map[string]string{"QCOW2": infrastructure.KVM, "VHD": infrastructure.XenServer, "OVA": infrastructure.VMware}

// uploadVolume fetches nothing. The download takes as long as an instance's start, and fails if the URL contains "missing".
func uploadVolume(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	zone, format := cloud.Arg[*cloud.Zone](r, "zoneid"), strings.ToUpper(r.Text("format"))
	o := cmp.Or(cloud.Arg[*offering.Disk](r, "diskofferingid"), offering.DiskOfferings.Named(r, nil, offering.CustomDisk))
	switch {
	// 4.18 takes an image of any format.
	case r.Knows("4.19") && !infrastructure.HasHypervisor(r, zone, hypervisorOfFormat[format]):
		return nil, cloud.Invalid("The %s hypervisor supported for %s file format, is not found on the zone", hypervisorOfFormat[format], format)
	case o == nil || o.GiB != 0:
		return nil, cloud.Invalid("Please specify a custom sized disk offering.")
	}
	v := instance.Volumes.Insert(r, &instance.Volume{Record: cloud.Record{Name: r.Text("name"), Owner: owner, Zone: zone}, State: uploading, Offering: o})
	r.AfterBoot(func() {
		if strings.Contains(r.Text("url"), "missing") {
			instance.DeleteVolume(r.Cloud, v)
		} else {
			v.State, v.GiB = uploaded, image.TemplateSizeGiB
		}
	})
	return cloud.Wrap("volume", describeVolume(r, v))
}

func onlyOnImageStore(v *instance.Volume) bool { return v.State == uploading || v.State == uploaded }
