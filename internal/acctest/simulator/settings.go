package simulator

import (
	"maps"
	"slices"
	"strconv"
)

// The global settings that the simulator obeys. updateConfiguration changes them.
const (
	settingPageSize       = "default.page.size"
	settingUserDataLength = "vm.userdata.max.length"
	settingExpungeVM      = "allow.user.expunge.recover.vm"
	settingExpungeVolume  = "allow.user.expunge.recover.volume"
	settingViewDestroyed  = "allow.user.view.destroyed.vm"
	settingDynamicScaling = "enable.dynamic.scale.vm"
	settingLeases         = "instance.lease.enabled"
	settingCIDRLimit      = "network.guest.cidr.limit"
	settingMaxTiers       = "vpc.max.networks"
	settingMinDiskSize    = "custom.diskoffering.size.min"
	settingMaxDiskSize    = "custom.diskoffering.size.max"
)

func defaultSettings() map[string]string {
	return map[string]string{
		settingPageSize: "500", settingUserDataLength: "32768", settingExpungeVM: "true", settingExpungeVolume: "true",
		settingViewDestroyed: "false", settingDynamicScaling: "true", settingLeases: "true", settingCIDRLimit: "22",
		settingMaxTiers: "3", settingMinDiskSize: "1", settingMaxDiskSize: "1024",
	}
}

func (c *cloud) settingOn(name string) bool { return c.settings[name] == "true" }

func (c *cloud) settingNumber(name string) int { return atoi(c.settings[name]) }

// allowed reports whether a right that admins always have is open to the caller.
func (r *request) allowed(setting string) bool { return r.caller.admin || r.settingOn(setting) }

func settingCommands() []command {
	return []command{
		{name: "listCapabilities", run: listCapabilities},
		{name: "listConfigurations", admin: true, params: pageParams + "name", run: listSettings},
		{name: "updateConfiguration", admin: true, params: "name! value#4096", run: updateSetting},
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

func listCapabilities(r *request) (body, error) {
	return wrap("capability", capabilityReply{
		Version: r.version, SecurityGroups: true, PublicTemplates: true,
		ViewDestroyed: r.allowed(settingViewDestroyed),
		ExpungeVM:     r.allowed(settingExpungeVM), ExpungeVolume: r.allowed(settingExpungeVolume),
		MinDiskSize: r.settingNumber(settingMinDiskSize), MaxDiskSize: r.settingNumber(settingMaxDiskSize),
		DynamicScaling: newer(r.cloud, "4.21", new(r.settingOn(settingDynamicScaling))),
		InstanceLeases: newer(r.cloud, "4.21", new(r.settingOn(settingLeases))),
	})
}

type settingReply struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *cloud) settingReply(name string) settingReply { return settingReply{name, c.settings[name]} }

func listSettings(r *request) (body, error) {
	names := where(slices.Sorted(maps.Keys(r.settings)), func(name string) bool {
		return containsFold(name, r.text("name")) && containsFold(name, r.text("keyword"))
	})
	return page(r, "configuration", names, r.settingReply)
}

func updateSetting(r *request) (body, error) {
	name, value := r.text("name"), r.text("value")
	old, known := r.settings[name]
	if !known {
		return nil, invalid("Config parameter with name %s doesn't exist", name)
	}
	if _, err := strconv.Atoi(old); err == nil && atoi(value) <= 0 {
		return nil, invalid("Please enter a positive value for the configuration parameter: %s", name)
	} else if err != nil && value != "true" && value != "false" {
		return nil, invalid("Please enter either 'true' or 'false'.")
	}
	r.settings[name] = value
	return wrap("configuration", r.settingReply(name))
}
