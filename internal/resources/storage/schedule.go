package storage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

const scheduleForm = "minute first: `MM` if hourly, `MM:HH` if daily, else `MM:HH:DD`," +
	" where `DD` is the day of the week (1 is Sunday) or of the month (up to 28)."

func timezoneAttribute() schema.StringAttribute {
	return attrs.Required("The schedule's time zone, such as `UTC` or `Europe/Berlin`.", validate.NotEmpty, validate.Timezone)
}

// scheduleFields are the parts of a schedule, with the values that mean what they say.
var scheduleFields = map[string][]struct {
	name     string
	low, top int
}{
	"HOURLY":  {{"minute", 0, 59}},
	"DAILY":   {{"minute", 0, 59}, {"hour", 0, 23}},
	"WEEKLY":  {{"minute", 0, 59}, {"hour", 0, 23}, {"day of the week", 1, 7}},
	"MONTHLY": {{"minute", 0, 59}, {"hour", 0, 23}, {"day of the month", 1, 28}},
}

// checkSchedule only warns of a number out of range, because the server takes it and lets it roll over.
// The warnings belong to the plan, since the CLIs validate several times and show each.
func checkSchedule(at path.Path, intervalType, schedule types.String) (diags diag.Diagnostics) {
	if !values.IsKnown(schedule) {
		return nil
	}
	interval := strings.ToUpper(intervalType.ValueString())
	parts, fields := strings.Split(schedule.ValueString(), ":"), scheduleFields[interval]
	form := fmt.Sprintf("A %s schedule has the form %s, minute first", interval, strings.Join([]string{"MM", "HH", "DD"}[:len(fields)], ":"))
	parts = append(parts, make([]string, len(fields))...)
	for i, field := range fields {
		number, err := strconv.Atoi(parts[i])
		if err != nil {
			diags.AddAttributeError(at, "Invalid schedule", fmt.Sprintf("%s; %s has no %s.", form, schedule, field.name))
			break
		}
		if number < field.low || number > field.top {
			diags.AddAttributeWarning(at, "The schedule may not mean what it seems to",
				fmt.Sprintf("%s, so %s gives %d as the %s, which is not between %d and %d.", form, schedule, number, field.name, field.low, field.top))
		}
	}
	return diags
}
