package kubernetes_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/kubernetes"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, kubernetes.Domain, nil)
}
