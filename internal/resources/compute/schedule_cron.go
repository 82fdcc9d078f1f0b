package compute

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/kit/validate"
)

type cronField struct {
	name     string
	low, top int
	words    []string
	// special matches the forms that only this field has, such as L for the last day.
	special *regexp.Regexp
}

var cronFields = []cronField{
	{name: "minute", top: 59},
	{name: "hour", top: 23},
	{name: "day of the month", low: 1, top: 31, special: regexp.MustCompile(`^(\?|L|LW|L-\d+|\d+W)$`)},
	{name: "month", low: 1, top: 12, words: strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")},
	{name: "day of the week", top: 7, words: strings.Fields("SUN MON TUE WED THU FRI SAT"), special: regexp.MustCompile(`^(\?|\w+L|\w+#\d)$`)},
}

// isCron knows the server's dialect, which is Spring's without the seconds.
var isCron = validate.String("must be a cron expression", func(expression string) error {
	parts := strings.Fields(strings.ToUpper(expression))
	if len(parts) != len(cronFields) {
		return fmt.Errorf("%q has %d fields, and needs five: minute, hour, day of the month, month and day of the week", expression, len(parts))
	}
	for i, field := range cronFields {
		for item := range strings.SplitSeq(parts[i], ",") {
			if !field.takes(item) {
				return fmt.Errorf("%q is not valid as the %s, which runs from %d to %d", item, field.name, field.low, field.top)
			}
		}
	}
	return nil
})

func (f cronField) takes(item string) bool {
	if f.special != nil && f.special.MatchString(item) {
		return true
	}
	span, step, stepped := strings.Cut(item, "/")
	if every, err := strconv.Atoi(step); stepped && (err != nil || every < 1) {
		return false
	}
	first, last, ranged := strings.Cut(span, "-")
	return span == "*" || f.has(first) && (!ranged || f.has(last))
}

func (f cronField) has(value string) bool {
	number, err := strconv.Atoi(value)
	return slices.Contains(f.words, value) || err == nil && f.low <= number && number <= f.top
}
