package image_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestISOPermissionContract(t *testing.T) {
	contract.Run(t, "cloudstack_iso_permission", isoKind.permissionSpec, permissionTerms...)
}

func TestISOPermissionsAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "iso_permissions", func(s *contract.Script) {
		s.ISOURL = strings.Replace(s.ISOURL, "slow", "quick", 1)
		comparePermissions(s, isoKind, isoKind.register(s.Site))
	})
}
