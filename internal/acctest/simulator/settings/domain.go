// Package settings simulates the commands for settings, the quota plugin, webhooks and extensions.
package settings

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain.
func Parts() []cloud.Part {
	return []cloud.Part{
		configurationPart(),
		quotaPart(),
		webhookPart(),
		extensionPart(),
		registrationPart(),
		customActionPart(),
	}
}
