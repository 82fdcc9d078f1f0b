package validate

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database.
)

// javaZones are the abbreviations that the server takes beside the IANA names.
var javaZones = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // ECT is a zone.
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh",
}

// Location returns the time zone that the server means by a name.
func Location(name string) (*time.Location, error) {
	if offset, custom := strings.CutPrefix(name, "GMT"); custom {
		if at, err := time.Parse("-07:00", offset); err == nil {
			_, seconds := at.Zone()
			return time.FixedZone(name, seconds), nil
		}
	}
	location, err := time.LoadLocation(cmp.Or(javaZones[name], name))
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone such as UTC, Europe/Berlin or GMT+05:30; the server would take it for GMT", name)
	}
	return location, nil
}

// Timezone validates the name of a time zone.
var Timezone = String("must be a time zone", func(name string) error {
	_, err := Location(name)
	return err
})
