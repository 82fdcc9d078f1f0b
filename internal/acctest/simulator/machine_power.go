package simulator

import "cmp"

func powerCommands() []command {
	power := func(name, class, params string, begin func(*request) (work, error)) command {
		return command{name: name, class: class, power: true, subject: "id", queue: "id", params: "id:vm! " + params, begin: begin}
	}
	return []command{
		power("startVirtualMachine", "vm.StartVMCmd", `hostid:host@3.0.1 clusterid:cluster podid:pod deploymentplanner@4.4
			considerlasthost:bool@4.18.0 bootintosetup:bool@4.15.0.0`, passing(stopped, starting, startMachine)),
		power("stopVirtualMachine", "vm.StopVMCmd", "forced:bool", passing(running, stopping, stopMachine)),
		power("rebootVirtualMachine", "vm.RebootVMCmd", "forced:bool@4.16.0 bootintosetup:bool@4.15.0.0", passing(running, running, rebootMachine)),
		power("destroyVirtualMachine", "vm.DestroyVMCmd", "expunge:bool@4.2.1 volumeids:[]volume@4.12.0", passing(running, stopping, destroyMachine)),
		{name: "expungeVirtualMachine", class: "vm.ExpungeVMCmd", subject: "id", queue: "id", params: "id:vm!", run: expungeMachine},
		{name: "recoverVirtualMachine", params: "id:vm!", run: recoverMachine},
		{
			name: "restoreVirtualMachine", since: "3.0.0", class: "vm.RestoreVMCmd", subject: "virtualmachineid", queue: "virtualmachineid", run: restoreMachine,
			params: "virtualmachineid:vm! templateid:template diskofferingid:diskoffering@4.19.1 rootdisksize:int@4.19.1 expunge:bool@4.19.1",
		},
		{
			name: "migrateVirtualMachine", admin: true, class: "vm.MigrateVMCmd", subject: "virtualmachineid", queue: "virtualmachineid", run: migrateMachine,
			params: "virtualmachineid:vm! hostid:host autoselect:bool@4.16.0",
		},
	}
}

// passing shows a machine in a state of transition for as long as its job is pending.
func passing(from, through string, run func(*request, *machine) (body, error)) func(*request) (work, error) {
	return func(r *request) (work, error) {
		m := arg[*machine](r, "id")
		moved := m.state == from
		if moved {
			m.state = through
		}
		moveBack := func() {
			if moved && m.state == through {
				m.state = from
			}
		}
		return work{abandon: moveBack, finish: func() (body, error) {
			moveBack()
			return run(r, m)
		}}, nil
	}
}

// boot runs a machine, and answers with its password if this start sets one.
func (r *request) boot(m *machine) (body, error) {
	host := r.pickHost(m.zone, m.host)
	if host == nil || m.template.hypervisor != Hypervisor {
		return nil, apiError(codeCapacity, "Unable to create a deployment for VM instance %s", m.id)
	}
	m.state, m.host = running, host
	for _, card := range m.nics {
		r.implement(card.network)
	}
	for _, v := range m.volumes {
		v.state = ready
	}
	r.joinDefaultGroup(m)
	var password string
	if m.passwordDue {
		password = m.setPassword(m.password)
	}
	return r.passwordResult(m, password)
}

func (m *machine) halt() {
	if m.state == running || m.state == starting || m.state == stopping {
		m.state, m.details[detailCapacityFreed] = stopped, "false"
	}
}

func startMachine(r *request, m *machine) (body, error) {
	switch {
	case r.hasAny("hostid", "clusterid", "podid") && !r.caller.admin:
		return nil, denied("Parameters hostid, clusterid and podid can only be specified by a Root Admin, permission denied")
	case m.state == running:
		return nil, invalid("The virtual machine %s (%s) is already running", m.id, m.name)
	case m.state != stopped:
		return nil, uncaught("Unable to start VM %s: it is in state %s", m.id, m.state)
	}
	return r.boot(m)
}

func stopMachine(r *request, m *machine) (body, error) {
	m.halt()
	return r.machineResult(m)
}

func rebootMachine(r *request, m *machine) (body, error) {
	if m.state != running {
		return nil, invalid("The virtual machine %s (%s) is not running, unable to reboot it", m.id, m.name)
	}
	return r.machineResult(m)
}

func (r *request) checkMayExpunge() error {
	if !r.allowed(settingExpungeVM) {
		return denied("Parameter expunge can be passed by Admin only. Or when the allow.user.expunge.recover.vm key is set.")
	}
	return nil
}

func (m *machine) checkUnprotected() error {
	if m.protected {
		return invalid("Instance [id = %s, name = %s] has delete protection enabled and cannot be deleted.", m.id, m.name)
	}
	return nil
}

func destroyMachine(r *request, m *machine) (body, error) {
	if err := r.checkMayExpunge(); err != nil && r.flag("expunge") {
		return nil, err
	}
	if err := m.checkUnprotected(); err != nil {
		return nil, err
	}
	doomed := args[*volume](r, "volumeids")
	for _, v := range doomed {
		if v.machine != m || v.root {
			return nil, invalid("Please specify data volumes that are attached to the VM; volume %s is not", v.id)
		}
	}
	r.destroy(m)
	for _, v := range where(doomed, func(v *volume) bool { return !v.protected }) {
		r.deleteVolume(v)
	}
	if !r.flag("expunge") {
		return r.machineResult(m)
	}
	r.expunge(m)
	// The server builds the reply from a view that no longer has the machine.
	return body(`{"virtualmachine":{"securitygroup":[],"nic":[],"affinitygroup":[],"tags":[]}}`), nil
}

func (c *cloud) destroy(m *machine) {
	m.halt()
	m.state, m.lease = destroyed, lease{}
	for _, v := range m.volumes {
		if !v.root {
			v.detach()
		}
	}
	drop(c, &m.schedules, always)
	drop(c, &c.vmSnapshots, func(s *vmSnapshot) bool { return s.machine == m })
}

func (c *cloud) expunge(m *machine) {
	c.unexpose(m)
	for _, v := range m.volumes {
		c.deleteVolume(v)
	}
	for _, card := range m.nics {
		c.unplugNIC(card)
	}
	m.state, m.affinityGroups, m.securityGroups = expunging, nil, nil
	remove(c, &c.machines, m)
}

func expungeMachine(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if err := cmp.Or(r.checkMayExpunge(), m.checkUnprotected()); err != nil {
		return nil, err
	}
	if m.state != destroyed && m.state != failed {
		return nil, uncaught("Please destroy vm with specified vmId before expunge")
	}
	r.expunge(m)
	return success()
}

func recoverMachine(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if !r.allowed(settingExpungeVM) {
		return nil, denied("Recovering a vm can only be done by an Admin. Or when the allow.user.expunge.recover.vm key is set.")
	}
	if m.state != destroyed {
		return nil, invalid("Vm with id %d is not in the right state", m.number)
	}
	m.state = stopped
	return r.machineResult(m)
}

func restoreMachine(r *request) (body, error) {
	m := arg[*machine](r, "virtualmachineid")
	t := cmp.Or(arg[*template](r, "templateid"), m.template)
	if err := cmp.Or(m.checkSettled(), m.checkTemplate(t)); err != nil {
		return nil, err
	}
	if r.hasVMSnapshots(m) {
		return nil, invalid("Unable to restore VM, please remove VM snapshots before restoring VM")
	}
	old := m.rootDisk()
	if old == nil {
		return nil, invalid("Can not find root volume for VM %s", m.id)
	}
	rootSize := cmp.Or(r.text("rootdisksize"), m.details[detailRootSize])
	root, err := m.planRootDisk(t, cmp.Or(arg[*diskOffering](r, "diskofferingid"), old.offering), rootSize)
	if err != nil {
		return nil, err
	}
	if t != m.template {
		m.template, m.osType = t, t.osType
	}
	r.deleteVolume(old)
	r.addMachineDisk(m, root)
	m.passwordDue = t.passwordEnabled
	if m.state == running {
		return r.boot(m)
	}
	return r.machineResult(m)
}

func migrateMachine(r *request) (body, error) {
	m, host := arg[*machine](r, "virtualmachineid"), arg[*place](r, "hostid")
	if m.state != running {
		return nil, invalid("VM is not Running, unable to migrate the vm with specified id")
	}
	if host == nil && r.flag("autoselect") {
		host = first(r.hosts, func(other *place) bool { return other.cluster == m.host.cluster && other != m.host })
	}
	switch {
	case host == nil:
		return nil, invalid("Unable to find a destination host for the VM; specify hostid")
	case host == m.host:
		return nil, invalid("Cannot migrate VM, VM is already present on this host, please specify valid destination host to migrate the VM")
	case host.zone != m.zone:
		return nil, invalid("Cannot migrate VM, destination host is in another zone")
	}
	m.host = host
	return r.machineResult(m)
}
