package storage

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

func templatePart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "createTemplate", Class: "template.CreateTemplateCmd", Begin: createTemplate,
		Params: `name! displaytext!<4.19#4096 ostypeid:ostype! volumeid:volume snapshotid:snapshot projectid:project account@4.19.0
			domainid:domain@4.19.0 arch@4.20.2 details:map templatetag
isdynamicallyscalable:bool isfeatured:bool ispublic:bool passwordenabled:bool requireshvm:bool sshkeyenabled:bool`,
	}}}
}

func createTemplate(r *cloud.Request) (cloud.Work, error) {
	v, s := cloud.Arg[*instance.Volume](r, "volumeid"), cloud.Arg[*Snapshot](r, "snapshotid")
	switch {
	case (v == nil) == (s == nil):
		return cloud.Work{}, cloud.Invalid("Failed to create private template record, please specify only one of volume ID and snapshot ID")
	case s != nil && s.state != backedUp:
		return cloud.Work{}, cloud.Invalid("Snapshot id=%d is not in BackedUp state yet and can't be used for template creation", s.Number)
	case s != nil:
		return image.Derive(r, s.Zone, s.volume.Template, nil)
	case v.VM == nil:
		return image.Derive(r, v.Zone, v.Template, nil)
	case v.VM.State != instance.Stopped:
		return cloud.Work{}, cloud.Uncaught("Unable to create private template for volume: %s; volume is attached to a non-stopped VM, please stop the VM first",
			v.Name)
	}
	return image.Derive(r, v.Zone, v.Template, v.VM.Details())
}
