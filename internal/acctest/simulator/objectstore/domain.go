// Package objectstore simulates object stores and their buckets, which hold nothing.
package objectstore

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

const since = "4.19.0"

// Parts lists the domain.
func Parts() []cloud.Part {
	return []cloud.Part{storePart(), bucketPart()}
}
