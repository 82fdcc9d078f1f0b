package cloud

import (
	"net/netip"
	"slices"
)

// Zone is in the core because every Record may lie in one.
type Zone struct {
	Record
	ZoneSettings
	Basic, SecurityGroups, Enabled, LocalStorage bool
	Edge                                         bool
	GuestCIDR                                    netip.Prefix
	GuestCIDRText                                string // as it was given, which may be no network address
	DHCPProvider, PublicNetworkID                string
	Dedicated                                    *Domain
	Details                                      map[string]string
	AccessGroups                                 []string
}

// ZoneSettings are shown to root admins only.
type ZoneSettings struct {
	DNS1          string `json:"dns1,omitempty"`
	DNS2          string `json:"dns2,omitempty"`
	InternalDNS1  string `json:"internaldns1,omitempty"`
	InternalDNS2  string `json:"internaldns2,omitempty"`
	IP6DNS1       string `json:"ip6dns1,omitempty"`
	IP6DNS2       string `json:"ip6dns2,omitempty"`
	NetworkDomain string `json:"domain,omitempty"`
}

type ZoneFields struct {
	ZoneID   string `json:"zoneid,omitempty"`
	ZoneName string `json:"zonename,omitempty"`
}

func (z *Zone) Fields() ZoneFields {
	if z == nil {
		return ZoneFields{}
	}
	return ZoneFields{z.ID, z.Name}
}

// offeredIn reports whether an object is in a zone, or is tied to none.
func (r *Record) offeredIn(zoneID string) bool {
	if len(r.Zones) > 0 {
		return slices.ContainsFunc(r.Zones, func(z *Zone) bool { return z.ID == zoneID })
	}
	return r.Zone == nil || r.Zone.ID == zoneID
}

// CheckOffered refuses an offering that is tied to another zone.
func (r *Record) CheckOffered(o *Record) error {
	if !o.offeredIn(r.Zone.ID) {
		return Denied("There's no way to confirm that the account has access to %s in zone %s", o.Name, r.Zone.Name)
	}
	return nil
}
