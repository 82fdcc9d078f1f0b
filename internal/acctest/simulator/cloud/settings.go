package cloud

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// The global settings that listCapabilities or the core depends on. Domains declare their others.
const (
	SettingPageSize       = "default.page.size"
	SettingExpungeVM      = "allow.user.expunge.recover.vm"
	SettingExpungeVolume  = "allow.user.expunge.recover.volume"
	SettingViewDestroyed  = "allow.user.view.destroyed.vm"
	SettingDynamicScaling = "enable.dynamic.scale.vm"
	SettingLeases         = "instance.lease.enabled"
	SettingMinDiskSize    = "custom.diskoffering.size.min"
	SettingMaxDiskSize    = "custom.diskoffering.size.max"
)

func (c *Cloud) SettingOn(name string) bool { return c.settings[name] == "true" }

func (c *Cloud) SettingNumber(name string) int { return Atoi(c.settings[name]) }

// Allowed reports whether a right that admins always have is open to the caller.
func (r *Request) Allowed(setting string) bool { return r.Caller.Admin || r.SettingOn(setting) }

func settingPart() Part {
	return Part{
		Commands: []Command{
			{Name: "listCapabilities", Run: listCapabilities},
			{Name: "listConfigurations", Admin: true, Params: PageParams + "name", Run: listSettings},
			{Name: "updateConfiguration", Admin: true, Params: "name! value#4096", Run: updateSetting},
		},
		Replies: Replies{
			"listCapabilities":   reflect.TypeFor[capabilityReply](),
			"listConfigurations": reflect.TypeFor[settingReply](),
		},
		Settings: map[string]string{
			SettingPageSize: "500", SettingExpungeVM: "true", SettingExpungeVolume: "true", SettingViewDestroyed: "false",
			SettingDynamicScaling: "true", SettingLeases: "true", SettingMinDiskSize: "1", SettingMaxDiskSize: "1024",
		},
	}
}

type capabilityReply struct {
	Version          string `json:"cloudstackversion"`
	SecurityGroups   bool   `json:"securitygroupsenabled"`
	PublicTemplates  bool   `json:"userpublictemplateenabled"`
	ViewDestroyed    bool   `json:"allowuserviewdestroyedvm"`
	ExpungeVM        bool   `json:"allowuserexpungerecovervm"`
	ExpungeVolume    bool   `json:"allowuserexpungerecovervolume"`
	MinDiskSize      int    `json:"customdiskofferingminsize"`
	MaxDiskSize      int    `json:"customdiskofferingmaxsize"`
	DynamicScaling   *bool  `json:"dynamicscalingenabled,omitempty"`
	InstanceLeases   *bool  `json:"instanceleaseenabled,omitempty"`
	KubernetesOffers bool   `json:"kubernetesserviceenabled"`
}

func listCapabilities(r *Request) (Body, error) {
	return Wrap("capability", capabilityReply{
		Version: r.version, SecurityGroups: true, PublicTemplates: true,
		ViewDestroyed: r.Allowed(SettingViewDestroyed),
		ExpungeVM:     r.Allowed(SettingExpungeVM), ExpungeVolume: r.Allowed(SettingExpungeVolume),
		MinDiskSize: r.SettingNumber(SettingMinDiskSize), MaxDiskSize: r.SettingNumber(SettingMaxDiskSize),
		DynamicScaling: Newer(r.Cloud, "4.21", new(r.SettingOn(SettingDynamicScaling))),
		InstanceLeases: Newer(r.Cloud, "4.21", new(r.SettingOn(SettingLeases))),
	})
}

type settingReply struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *Cloud) settingReply(name string) settingReply { return settingReply{name, c.settings[name]} }

func listSettings(r *Request) (Body, error) {
	names := Where(slices.Sorted(maps.Keys(r.settings)), func(name string) bool {
		return ContainsFold(name, r.Text("name")) && ContainsFold(name, r.Text("keyword"))
	})
	return Page(r, "configuration", names, r.settingReply)
}

func updateSetting(r *Request) (Body, error) {
	name, value := r.Text("name"), r.Text("value")
	old, known := r.settings[name]
	if !known {
		return nil, Invalid("Config parameter with name %s doesn't exist", name)
	}
	if _, err := strconv.Atoi(old); err == nil && Atoi(value) <= 0 {
		return nil, Invalid("Please enter a positive value for the configuration parameter: %s", name)
	} else if err != nil && value != "true" && value != "false" {
		return nil, Invalid("Please enter either 'true' or 'false'.")
	}
	r.settings[name] = value
	return Wrap("configuration", r.settingReply(name))
}
