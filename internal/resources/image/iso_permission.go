package image

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service/image"
)

type isoPermissionModel struct {
	granteeModel
	ISOID types.String `tfsdk:"iso_id"`
}

var isoPermission = sharing[isoPermissionModel]{
	kind: image.ISOs, argument: "iso_id",
	parts: func(m *isoPermissionModel) (*granteeModel, *types.String) { return &m.granteeModel, &m.ISOID },
}.define("iso_permission")
