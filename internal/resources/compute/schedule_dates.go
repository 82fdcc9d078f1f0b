package compute

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// startLead is how far ahead "now" is put, since the server refuses a start in its past.
const startLead = 2 * time.Minute

var isDate = validate.String("must be a date and time", func(value string) error {
	if at, err := time.Parse(time.DateTime, value); err != nil || at.Format(time.DateTime) != value {
		return fmt.Errorf("%q is not a date and time such as 2030-01-31 18:00:00", value)
	}
	return nil
})

// clock reads and writes dates as the wall time of a schedule's zone. Requests take that, and replies give instants.
type clock struct{ zone *time.Location }

// clockOf falls back to GMT, as the server does.
func clockOf(timezone types.String) clock {
	zone, err := validate.Location(timezone.ValueString())
	if err != nil {
		zone = time.UTC
	}
	return clock{zone}
}

func (c clock) instant(date types.String) (time.Time, bool) {
	at, err := time.ParseInLocation(time.DateTime, date.ValueString(), c.zone)
	return at, err == nil
}

func (c clock) write(at time.Time) string {
	return at.In(c.zone).Format(time.DateTime)
}

func (c clock) passed(date types.String) bool {
	at, known := c.instant(date)
	return known && !at.After(time.Now())
}

// read keeps a prior date that differs only by a daylight saving shift, in which a wall time is skipped or repeated.
func (c clock) read(prior types.String, reported string) types.String {
	held, err := api.ParseTime(reported)
	if err != nil {
		return values.String(prior, reported)
	}
	if at, known := c.instant(prior); known && c.write(at) != prior.ValueString() && held.Sub(at).Abs() <= time.Hour {
		return prior
	}
	return types.StringValue(c.write(held))
}

// readStart takes all starts that have passed alike: the schedule is in force.
func (c clock) readStart(prior types.String, reported string) types.String {
	if held, err := api.ParseTime(reported); err == nil && c.passed(prior) && time.Until(held) < 2*startLead {
		return prior
	}
	return c.read(prior, reported)
}
