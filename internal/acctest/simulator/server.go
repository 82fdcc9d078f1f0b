// Package simulator is a stateful stand-in for a CloudStack management server.
//
// It speaks the real HTTP protocol and keeps the server's awkward behaviour: signatures, paging,
// project scope, asynchronous jobs, life cycle rules and error texts. It models the server, never
// what a client would like, so change it only on evidence of what the real server does.
//
// It is stricter than the server in one way: a parameter that it does not know is an error.
//
// This package is the HTTP front. Package cloud is the protocol core, and each other folder is a
// domain, listed in domains.go.
package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Options configure a Server. The zero value is a stock 4.21 server that answers at once.
type Options struct {
	Listen     string            // default 127.0.0.1:0
	Version    string            // 4.18 to 4.22, by default 4.21.0.0
	Hypervisor string            // of every host; by default Simulator
	Settings   map[string]string // the global settings that differ from a stock server's

	VMJobTime time.Duration // how long deploy, start, stop, reboot and destroy jobs take
	JobTime   time.Duration // how long all other jobs take
	Latency   time.Duration // added to every request
	RowCost   time.Duration // added for each listed row

	TLS     bool // serve HTTPS with a self-signed certificate
	Keyless bool // as on a new server, users have no API keys until they log in and register some
}

// Role picks one of the accounts that the server starts with.
type Role string

// The roles. All but Outsider belong to the project.
const (
	Admin       Role = "admin"
	DomainAdmin Role = "domain-admin"
	User        Role = "user"
	Outsider    Role = "outsider"
)

// Global settings that a stock server has off, and that tests often need.
const (
	UsersMayExpunge = cloud.SettingExpungeVM
	DynamicScaling  = cloud.SettingDynamicScaling
	Leases          = cloud.SettingLeases
	Invitations     = cloud.SettingInvitations
)

// On is Options.Settings with these settings turned on.
func On(names ...string) map[string]string {
	settings := map[string]string{}
	for _, name := range names {
		settings[name] = "true"
	}
	return settings
}

// Keys are a user's API credentials.
type Keys = cloud.Keys

// Error is a refusal by the server, or the failure of a job.
type Error = cloud.Error

// Server is a running simulator. Its methods are safe for concurrent use.
type Server struct {
	*Front
	roles map[Role]*cloud.Account // fixed after the start, so read without the lock

	mu       sync.Mutex
	cloud    *cloud.Cloud
	sessions map[string]session // by cookie
}

// Start serves a new cloud that holds only the initial inventory.
func Start(options Options) (*Server, error) {
	hypervisor := cloud.OneOf(cmp.Or(options.Hypervisor, Hypervisor), Hypervisor, KVM, XenServer, VMware)
	if hypervisor == "" {
		return nil, fmt.Errorf("the hypervisor must be Simulator, KVM, XenServer or VMware, not %q", options.Hypervisor)
	}
	state, err := cloud.New(catalog(), cloud.Setup{Version: cmp.Or(options.Version, "4.21.0.0"), Hypervisor: hypervisor, Settings: options.Settings})
	if err != nil {
		return nil, err
	}
	state.SetJobTimes(options.VMJobTime, options.JobTime)

	s := &Server{cloud: state, sessions: map[string]session{}}
	s.roles = map[Role]*cloud.Account{
		Admin: state.AccountNamed(state.Root, AdminAccount), DomainAdmin: state.AccountNamed(state.Root, DomainAdminAccount),
		User: state.AccountNamed(state.Root, UserAccount), Outsider: state.AccountNamed(state.Root, OutsiderAccount),
	}
	if options.Keyless {
		for _, caller := range s.roles {
			caller.User.Keys = Keys{}
		}
	}
	s.Front, err = startFront(options, s.act)
	return s, err
}

// Keys returns the credentials of a role.
func (s *Server) Keys(role Role) Keys {
	defer s.lock()()
	if caller, ok := s.roles[role]; ok {
		return caller.User.Keys
	}
	return Keys{}
}

// Do runs a command in process, skipping signature, latency, faults and the call log, and finishes
// its job at once. The params are name, value pairs. It returns the body inside
// "<command>response", or a job's result. A refusal is an *Error.
func (s *Server) Do(role Role, command string, params ...string) (json.RawMessage, error) {
	caller, ok := s.roles[role]
	if !ok {
		return nil, fmt.Errorf("%s: unknown role %q", command, role)
	}
	if len(params)%2 != 0 {
		return nil, fmt.Errorf("%s: parameter %q has no value", command, params[len(params)-1])
	}
	values := url.Values{}
	for i := 0; i < len(params); i += 2 {
		values.Set(params[i], params[i+1])
	}

	defer s.lock()()
	r, err := s.cloud.Bind(caller, command, http.MethodPost, values)
	if err != nil {
		return nil, err
	}
	return r.RunNow()
}

// SetJobTimes changes how long the jobs submitted from now on take.
func (s *Server) SetJobTimes(vm, other time.Duration) {
	defer s.lock()()
	s.cloud.SetJobTimes(vm, other)
}

// FinishJobs acts on all late requests, and finishes all pending jobs now.
func (s *Server) FinishJobs() {
	s.ActOnLateCalls()
	defer s.lock()()
	s.cloud.FinishJobs()
}

// Advance moves the clock that objects see, so that leases count down and expire. Signatures and
// jobs keep to the real clock.
func (s *Server) Advance(by time.Duration) {
	defer s.lock()()
	s.cloud.Advance(by)
}

// lock takes the cloud and brings it up to date. Jobs finish here and not on timers: nobody can
// tell the difference, and they finish in a fixed order.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	s.cloud.FinishDueJobs(time.Now())
	return s.mu.Unlock
}

func (s *Server) act(call Call, fault Fault) answer {
	defer s.lock()()
	if call.Command == "login" {
		return s.login(call)
	}
	enforced := s.cloud.SettingOn(cloud.SettingEnforcePOST)
	if enforced && call.Method != http.MethodPost && !onlyReads(call.Command) {
		return refusal(cloud.APIError(http.StatusBadRequest,
			"State changing command: %s needs to be sent using POST request", call.Command), true)
	}
	caller := s.identify(call, enforced)
	if caller == nil {
		return refusal(cloud.ErrUnverified(), true)
	}

	params := maps.Clone(call.Params)
	params.Del(sessionKey)
	r, err := s.cloud.Bind(caller, call.Command, call.Method, params)
	if err != nil {
		return refusal(err, caller.Admin)
	}
	reply, err := r.Submit(cloud.JobFault{Code: fault.JobCode, Text: fault.JobText, AfterActing: fault.AfterActing})
	if err != nil {
		return refusal(err, caller.Admin)
	}
	return answer{status: http.StatusOK, body: reply, rows: r.ListedRows}
}

func onlyReads(command string) bool {
	for _, prefix := range []string{"get", "list", "query", "find"} {
		if strings.HasPrefix(command, prefix) {
			return true
		}
	}
	return false
}
