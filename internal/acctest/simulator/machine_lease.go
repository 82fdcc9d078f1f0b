package simulator

import "time"

const (
	leaseParams  = " leaseduration:int@4.21.0 leaseexpiryaction@4.21.0 "
	day          = 24 * time.Hour
	maxLeaseDays = 36500
)

// lease is the zero value on a machine that has none running.
type lease struct {
	expires time.Time
	action  string
}

func (r *request) sendsLease() bool {
	return r.settingOn(settingLeases) && r.hasAny("leaseduration", "leaseexpiryaction")
}

func (r *request) startLease(m *machine) error {
	if !r.sendsLease() {
		return nil
	}
	days, action := r.integer("leaseduration"), oneOf(r.text("leaseexpiryaction"), "STOP", "DESTROY")
	switch {
	case days == -1:
		m.lease = lease{}
		return nil
	case !r.has("leaseduration") || !r.has("leaseexpiryaction"):
		return invalid("Provide values for both: leaseduration and leaseexpiryaction")
	case days < 1 || days > maxLeaseDays:
		return invalid("Invalid leaseduration: must be a natural number (>=1) or -1, max supported value is %d", maxLeaseDays)
	case action == "":
		return invalid("Invalid value configured for leaseexpiryaction, valid values are: [STOP, DESTROY]")
	}
	m.lease = lease{r.now().Add(time.Duration(days) * day), action}
	return nil
}

func (r *request) changeLease(m *machine) error {
	if r.sendsLease() && m.lease.action == "" {
		return uncaught("Lease can't be applied on instance with id: %s, it doesn't have lease associated during deployment, or its lease has ended", m.id)
	}
	return r.startLease(m)
}

// daysLeft counts calendar days, as the server does.
func (l lease) daysLeft(now time.Time) int {
	return int(l.expires.Truncate(day).Sub(now.Truncate(day)) / day)
}

func (c *cloud) expireLeases() {
	now := c.now()
	for _, m := range c.machines {
		if m.lease.action == "" || m.lease.expires.After(now) {
			continue
		}
		if m.lease.action == "STOP" {
			m.halt()
		} else if !m.protected {
			c.destroy(m)
		}
		m.lease = lease{}
	}
}
