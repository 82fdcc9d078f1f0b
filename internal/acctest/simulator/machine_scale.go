package simulator

import (
	"cmp"
	"math"
	"strconv"
)

const minMemoryMB = 32

func scaleCommands() []command {
	const params = "id:vm! serviceofferingid:offering! details:map automigrate:bool@4.17 shrinkok:bool@4.17 miniops:int@4.17 maxiops:int@4.17"
	return []command{
		{name: "scaleVirtualMachine", class: "vm.ScaleVMCmd", subject: "id", queue: "id", params: params, run: scaleMachine},
		{name: "changeServiceForVirtualMachine", params: params, run: func(r *request) (body, error) {
			if m := arg[*machine](r, "id"); m.state != stopped {
				return nil, invalid("Unable to upgrade virtual machine %s in state %s; make sure the virtual machine is stopped", m.id, m.state)
			}
			return scaleMachine(r)
		}},
	}
}

// sizeWith completes an offering's size from details, which must fill exactly what it leaves open.
func (o *offering) sizeWith(details map[string]string) (size, error) {
	chosen := o.size
	for _, part := range []struct {
		key, label  string
		value       *int
		least, most int
	}{
		{detailCPUs, "cpu cores", &chosen.cpus, max(o.least.cpus, 1), o.most.cpus},
		{detailSpeed, "cpu speed", &chosen.speed, 1, 0},
		{detailMemory, "memory", &chosen.memory, max(o.least.memory, minMemoryMB), o.most.memory},
	} {
		text, sent := details[part.key]
		if *part.value != 0 {
			if sent {
				return chosen, invalid("The %s of this offering id:%s is not customizable. This is predefined in the template.", part.label, o.id)
			}
			continue
		}
		most := cmp.Or(part.most, math.MaxInt32)
		if *part.value = atoi(text); *part.value < part.least || *part.value > most {
			return chosen, invalid("Invalid %s value, specify a value between %d and %d", part.label, part.least, most)
		}
	}
	return chosen, nil
}

// recordSize keeps a custom size in the details, and no other.
func (m *machine) recordSize() {
	for key, value := range map[string]int{detailCPUs: m.cpus, detailSpeed: m.speed, detailMemory: m.memory} {
		delete(m.details, key)
		if m.offering.custom() && (key != detailSpeed || m.offering.speed == 0) {
			m.details[key] = strconv.Itoa(value)
		}
	}
}

func scaleMachine(r *request) (body, error) {
	m, o := arg[*machine](r, "id"), arg[*offering](r, "serviceofferingid")
	next, err := o.sizeWith(r.merged("details"))
	if err := cmp.Or(m.checkSettled(), m.checkOffered(&o.record), err); err != nil {
		return nil, err
	}
	if o == m.offering && !o.custom() {
		return nil, invalid("Not upgrading vm %s since it already has the requested service offering (%s)", m.id, o.name)
	}
	if m.state == running {
		if err := r.checkLiveScale(m, o, next); err != nil {
			return nil, err
		}
	}
	if root := m.rootDisk(); root != nil && o.rootGiB != 0 {
		if err := r.resize(root, o.rootGiB); err != nil {
			return nil, err
		}
	}
	m.offering, m.size, m.ha = o, next, o.ha
	m.scalable = m.scalable && !o.static
	m.recordSize()
	return r.machineResult(m)
}

func (r *request) checkLiveScale(m *machine, o *offering, next size) error {
	switch {
	case o.static != m.offering.static:
		return invalid("Unable to Scale VM: since dynamic scaling enabled flag is not same for new service offering and old service offering")
	case next.cpus < m.cpus || next.speed < m.speed || next.memory < m.memory || next == m.size:
		return invalid("While the VM is running, only scalling up it is supported. New service offering %v should have at least one value (ram, speed or cpu) greater than the current values %v.", next, m.size)
	case !r.settingOn(settingDynamicScaling):
		return denied("Dynamically scaling virtual machines is disabled for this zone, please contact your admin.")
	case !m.scalable:
		return uncaught("Unable to scale %s as it does not have tools to support dynamic scaling.", m.id)
	}
	return nil
}
