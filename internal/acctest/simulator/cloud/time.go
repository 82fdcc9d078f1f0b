package cloud

import (
	"time"
	_ "time/tzdata" // Time zones must not depend on the computer.
)

// ZonedLayout is how the server prints a time.
const ZonedLayout = "2006-01-02T15:04:05-0700"

// Stamp prints a time for a reply, and nothing for the zero time.
func Stamp(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(ZonedLayout)
}

// ParseTime tries the layouts in turn.
func ParseTime(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.ParseInLocation(layout, text, zone); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// ParseDate reads a date parameter. One without an offset is in the given zone.
func ParseDate(text string, zone *time.Location) (time.Time, bool) {
	return ParseTime(text, zone, ZonedLayout, time.DateTime, time.DateOnly)
}

// TimeZone falls back to GMT, as Java does.
func TimeZone(name string) *time.Location {
	if location, err := time.LoadLocation(name); err == nil && name != "" && name != "Local" {
		return location
	}
	return time.FixedZone("GMT", 0)
}
