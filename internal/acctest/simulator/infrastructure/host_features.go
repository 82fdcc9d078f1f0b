package infrastructure

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// haFields are a host's high availability. Nothing is watched here, so no host ever leaves its first state.
type haFields struct {
	HostID   string `json:"hostid,omitempty"`
	Provider string `json:"haprovider,omitempty"`
	Enabled  bool   `json:"haenable"`
}

// outOfBandFields are how a host's controller is reached. The simulator reaches none.
type outOfBandFields struct {
	HostID   string `json:"hostid,omitempty"`
	Driver   string `json:"driver,omitempty"`
	Address  string `json:"address,omitempty"`
	Port     string `json:"port,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"` // its first letter, and stars
	Enabled  bool   `json:"enabled"`
}

// hostFeature has the same six switches for high availability and for out-of-band management.
type hostFeature struct {
	command, classes string
	// detail is where a zone or a cluster keeps its switch, and reply is what that switch answers.
	detail string
	reply  func(on bool) (cloud.Body, error)
	// ofHost is the switch of a host.
	ofHost func(h *Host, on bool) (cloud.Body, error)
}

func hostFeaturePart() cloud.Part {
	ha := hostFeature{"HA", "ha.", "resourceHAEnabled", func(bool) (cloud.Body, error) { return cloud.Success() }, switchHostHA}
	outOfBand := hostFeature{"OutOfBandManagement", "outofbandmanagement.", "outOfBandManagementEnabled", outOfBandSwitched, switchHostOutOfBand}
	return cloud.Part{Commands: slices.Concat(ha.switches("4.11"), outOfBand.switches("4.9.0"), []cloud.Command{
		{Name: "configureHAForHost", Since: "4.11", Admin: true, Class: "ha.ConfigureHAForHostCmd", Params: "hostid:host! provider!", Run: configureHA},
		{Name: "configureOutOfBandManagement", Since: "4.9.0", Admin: true, Run: configureOutOfBand,
			Params: "hostid:host! driver! address! port! username! password!"},
	})}
}

func (f hostFeature) switches(since string) (commands []cloud.Command) {
	for _, level := range []string{"Zone", "Cluster", "Host"} {
		for _, verb := range []string{"Enable", "Disable"} {
			kind, name := strings.ToLower(level), f.command+"For"+level
			commands = append(commands, cloud.Command{
				Name: strings.ToLower(verb) + name, Since: since, Admin: true, Class: f.classes + verb + name + "Cmd", Params: kind + "id:" + kind + "!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return f.flip(cloud.Arg[cloud.Object](r, kind+"id"), verb == "Enable")
				},
			})
		}
	}
	return commands
}

func (f hostFeature) flip(place cloud.Object, on bool) (cloud.Body, error) {
	switch place := place.(type) {
	case *Host:
		return f.ofHost(place, on)
	case *Cluster:
		place.details[f.detail] = strconv.FormatBool(on)
	case *cloud.Zone:
		place.Details[f.detail] = strconv.FormatBool(on)
	}
	return f.reply(on)
}

// haProviders gives the hypervisor of each.
var haProviders = map[string]string{"kvmhaprovider": KVM, "simulatorhaprovider": Simulator}

func configureHA(r *cloud.Request) (cloud.Body, error) {
	h, provider := cloud.Arg[*Host](r, "hostid"), strings.ToLower(r.Text("provider"))
	switch hypervisor, exists := haProviders[provider]; {
	case !exists:
		return nil, cloud.Uncaught("Given HA provider [%s] does not exist.", r.Text("provider"))
	case hypervisor != h.Cluster.hypervisor:
		return nil, cloud.APIError(cloud.CodeInvalid, "The HA provider for %s is incompatible with a %s host", hypervisor, h.Cluster.hypervisor)
	}
	h.ha.Provider = provider
	return cloud.Wrap("hostha", struct {
		HostID   string `json:"hostid"`
		Provider string `json:"haprovider"`
	}{h.ID, provider})
}

func switchHostHA(h *Host, on bool) (cloud.Body, error) {
	if h.ha.Provider == "" {
		return nil, cloud.APIError(cloud.CodeInvalid, "The host %d has no HA provider", h.Number)
	}
	h.ha.Enabled = on
	return cloud.Wrap("hostha", haFields{HostID: h.ID, Enabled: on})
}

func configureOutOfBand(r *cloud.Request) (cloud.Body, error) {
	h, password := cloud.Arg[*Host](r, "hostid"), r.Text("password")
	switch {
	case password == "":
		return nil, cloud.Invalid("Invalid value provided for API arg: password")
	case cloud.OneOf(r.Text("driver"), "ipmitool", "redfish", "nestedcloudstack") == "":
		return nil, cloud.Uncaught("Out-of-band management driver is not available.")
	}
	held := &h.outOfBand
	held.Driver, held.Address, held.Port = r.Text("driver"), r.Text("address"), r.Text("port")
	held.Username, held.Password = r.Text("username"), password[:1]+"****"
	reply := *held
	reply.HostID = h.ID
	return cloud.Wrap("outofbandmanagement", reply)
}

func switchHostOutOfBand(h *Host, on bool) (cloud.Body, error) {
	if h.outOfBand.Driver == "" {
		return nil, cloud.Uncaught("Out-of-band management is not configured for the host.")
	}
	h.outOfBand.Enabled = on
	return cloud.Wrap("outofbandmanagement", outOfBandFields{HostID: h.ID, Enabled: on})
}

func outOfBandSwitched(on bool) (cloud.Body, error) {
	return cloud.Wrap("outofbandmanagement", outOfBandFields{Enabled: on})
}
