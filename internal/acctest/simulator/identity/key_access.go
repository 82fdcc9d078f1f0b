package identity

import (
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const keyAccessParam = " apikeyaccess^@4.20.1.0 "

func setKeyAccess(r *cloud.Request, access *cloud.KeyAccess) error {
	if !r.Has("apikeyaccess") {
		return nil
	}
	at := slices.Index(cloud.KeyAccesses, strings.ToUpper(r.Text("apikeyaccess")))
	if at < 0 {
		return cloud.Invalid("ApiKeyAccess value can only be Enabled/Disabled/Inherit")
	}
	*access = cloud.KeyAccess(at)
	return nil
}

// shownKeyAccess is nil unless the reply has the full view, which most commands give only a root admin or nobody.
func shownKeyAccess(r *cloud.Request, full bool, access cloud.KeyAccess) *cloud.KeyAccess {
	if !full {
		return nil
	}
	return cloud.Newer(r.Cloud, "4.20.1", &access)
}
