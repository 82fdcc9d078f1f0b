// Package kubernetes simulates Kubernetes versions and managed clusters. No autoscaler runs.
package kubernetes

import (
	"errors"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Parts lists the domain.
func Parts() []cloud.Part {
	parts := []cloud.Part{versionPart(), clusterPart(), nodePart()}
	for _, part := range parts {
		for i := range part.Commands {
			part.Commands[i].Needs = cloud.SettingKubernetes
		}
	}
	return parts
}

// asServerError follows the commands that catch every refusal of the service, and report it as a failure of their own.
func asServerError[T any](run func(*cloud.Request) (T, error)) func(*cloud.Request) (T, error) {
	return func(r *cloud.Request) (T, error) {
		result, err := run(r)
		if refusal, ok := errors.AsType[*cloud.Error](err); ok {
			err = cloud.APIError(cloud.CodeInternal, "%s", refusal.Text)
		}
		return result, err
	}
}
