// Package image simulates OS types, templates and registered user data.
package image

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		osCategoryPart(),
		osTypePart(),
		osMappingPart(),
		templatePart(),
		isoPart(),
		permissionPart(),
		downloadLinkPart(),
		userDataPart(),
	}
}
