package storage

import (
	"net/url"
	"strings"
)

// minSecretLength keeps the hiding of a short value from mangling ordinary words.
const minSecretLength = 4

// censoredError hides values that travel in parameters whose names do not show them to be secret.
type censoredError struct {
	error
	secrets []string
}

func (e censoredError) Error() string {
	text := e.error.Error()
	for _, secret := range e.secrets {
		if len(secret) >= minSecretLength {
			text = strings.NewReplacer(secret, "(hidden)", url.QueryEscape(secret), "(hidden)").Replace(text)
		}
	}
	return text
}

func (e censoredError) Unwrap() error { return e.error }

func censor(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	return censoredError{err, secrets}
}
