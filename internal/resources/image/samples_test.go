package image_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func imageSamples(s *contract.Site, url, suffix string) contract.Samples {
	return contract.Samples{
		"name":         contract.Texts(s.Name("base"), s.Name("renamed")),
		"display_text": contract.Texts("first", "second"),
		"url":          contract.Texts(url, url+"?copy=."+suffix),
		"os_type": contract.Another(s.OSType, func() string {
			all := contract.List[cloudstack.OsType](s, "listOsTypes")
			return all[slices.IndexFunc(all, func(os cloudstack.OsType) bool { return os.Description != s.OSType })].Description
		}),
		"is_dynamically_scalable": contract.Flag(),
		"is_extractable":          contract.Flag(),
		"is_featured":             contract.Flag().Beside("is_public = true"),
		"is_public":               contract.Flag(),
		"password_enabled":        contract.Flag(),
		"arch":                    contract.Texts("aarch64", "x86_64"),
		"checksum":                contract.Untried("only one value is the image's"),
		"direct_download":         contract.Untried("it needs a KVM host"),
		"zones":                   contract.Untried("the inventory has one zone"),
	}
}

func isoSamples(s *contract.Site) contract.Samples {
	samples := imageSamples(s, s.ISOURL, "iso")
	samples["bootable"] = contract.Flag()
	return samples
}

func templateSamples(s *contract.Site) contract.Samples {
	const copied = "url = null\nformat = null\nhypervisor = null"
	stoppedVolume := func() string {
		id := s.UsedVolume()
		s.Do("stopVirtualMachine", "id", contract.One[cloudstack.Volume](s, "listVolumes", s.Scoped("id", id)...).Virtualmachineid)
		return id
	}
	samples := imageSamples(s, s.TemplateURL, strings.ToLower(s.TemplateFormat))
	maps.Copy(samples, contract.Samples{
		"for_cks":          contract.Flag(),
		"format":           contract.Untried("only one value is the image's"),
		"hypervisor":       contract.Untried("the zone has hosts of one hypervisor"),
		"is_ready_timeout": contract.Values("400", "500"),
		"snapshot_id":      contract.Two(s.Snapshot).Beside(copied),
		"volume_id":        contract.Two(stoppedVolume).Beside(copied),
		"deploy_as_is":     contract.Untried("it needs an OVA for VMware"),
		"details":          contract.Values(`{ rootDiskController = "scsi", "video.ram" = "64" }`, `{ rootDiskController = "virtio", UEFI = "LEGACY" }`),
		"requires_hvm":     contract.Values("false", "true"),
		"ssh_key_enabled":  contract.Flag(),
		"template_tag":     contract.Texts("fast", "large"),
		"template_type":    contract.Texts("VNF", "USER"),
		"userdata_link": contract.Lazy(func() contract.Sample {
			return contract.Values(
				contract.Args("userdata_id", s.UserData(), "userdata_policy", "APPEND"),
				contract.Args("userdata_id", s.UserData(), "userdata_policy", "DENYOVERRIDE"))
		}),
	})
	return samples
}

func userDataSamples(s *contract.Site) contract.Samples {
	script := func(word string) string { return "#!/bin/sh\n# " + s.Name(word) }
	return contract.Samples{
		"name":        contract.Texts(s.Name("boot"), s.Name("other")),
		"params":      contract.Lists("role", "stage"),
		"userdata":    contract.Texts(script("first"), script("second")),
		"userdata_wo": contract.Texts(script("first-secret"), script("second-secret")),
	}
}
