package image

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// The OS types and templates of the initial inventory.
const (
	DefaultOSType = "CentOS 5.6 (64-bit)"
	OtherOSType   = "Other Linux (64-bit)"

	DefaultTemplate  = "CentOS 5.6 (64-bit) no GUI (Simulator)"
	PasswordTemplate = "Password template"
	ScalableTemplate = "Scalable template"
	TemplateSizeGiB  = 2
)

func stockOSCategories(c *cloud.Cloud) {
	for _, name := range []string{"CentOS", "Debian", "Other", "Ubuntu"} {
		osCategories.Insert(c, &osCategory{Record: cloud.Record{Name: name}, featured: true, builtIn: true})
	}
}

func stockOSTypes(c *cloud.Cloud) {
	for _, name := range []string{DefaultOSType, OtherOSType, "CentOS 5.6 (32-bit)", "Ubuntu 22.04 LTS", "Debian GNU/Linux 12 (64-bit)"} {
		category := osCategories.First(c, func(o *osCategory) bool { return strings.HasPrefix(name, o.Name) })
		category.types = append(category.types, &osEntry{Record: OSTypes.Insert(c, &cloud.Record{Name: name}), category: category})
	}
}

func stockTemplates(c *cloud.Cloud) {
	system := &cloud.Account{Record: cloud.Record{Name: "system"}, Domain: c.Root}
	for _, name := range []string{DefaultTemplate, PasswordTemplate, ScalableTemplate} {
		Templates.Insert(c, &Template{
			Record: cloud.Record{Name: name, DisplayText: name, Owner: system, Public: true},
			Zones:  slices.Clone(infrastructure.Zones.All(c)), crossZones: true, featured: true, builtIn: true,
			format: FormatOf(c.Hypervisor), Hypervisor: c.Hypervisor, Arch: defaultArch, OSType: OSTypes.All(c)[0], Details: map[string]string{},
			PasswordEnabled: name == PasswordTemplate, Scalable: name == ScalableTemplate,
		})
	}
}

// FormatOf is the format of a hypervisor's templates.
func FormatOf(hypervisor string) string {
	return cmp.Or(map[string]string{infrastructure.KVM: "QCOW2", infrastructure.VMware: "OVA"}[hypervisor], "VHD")
}

// Default is DefaultTemplate.
func Default(c *cloud.Cloud) *Template { return Templates.All(c)[0] }
