package compute

import (
	"crypto/md5" //nolint:gosec // The server's fingerprints are MD5.
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/kit/validate"
)

var (
	keyAlgorithm   = regexp.MustCompile(`^(ssh|ecdsa|sk)-`)
	md5Fingerprint = regexp.MustCompile(`^([0-9a-f]{2}:){15}[0-9a-f]{2}$`)
)

// The error does not quote the value, which may be a private key given by mistake.
var isPublicKey = validate.String("must be an OpenSSH public key", func(value string) error {
	if encodedKey(value) == "" {
		return errors.New("the value is not a public key in OpenSSH form, such as `ssh-ed25519 AAAA...`; to read a .pub file, use file()")
	}
	return nil
})

// encodedKey returns the base64 part of a public key. Like the server, it also takes the base64 of the whole line.
func encodedKey(publicKey string) string {
	if line, err := base64.StdEncoding.DecodeString(strings.TrimSpace(publicKey)); err == nil {
		publicKey = string(line)
	}
	if fields := strings.Fields(publicKey); len(fields) >= 2 && keyAlgorithm.MatchString(fields[0]) {
		return fields[1]
	}
	return ""
}

func sameKey(a, b string) bool {
	return encodedKey(a) == encodedKey(b)
}

// publicHalf returns nothing for a private key that cannot be parsed.
func publicHalf(privateKey string) string {
	signer, err := ssh.ParsePrivateKey([]byte(privateKey))
	if err != nil {
		return ""
	}
	return string(ssh.MarshalAuthorizedKey(signer.PublicKey()))
}

// hasFingerprint compares a key with the server's fingerprint. sure is false if either has an unfamiliar form.
func hasFingerprint(publicKey, fingerprint string) (has, sure bool) {
	blob, err := base64.StdEncoding.DecodeString(encodedKey(publicKey))
	if err != nil || len(blob) == 0 || !md5Fingerprint.MatchString(fingerprint) {
		return false, false
	}
	return fmt.Sprintf("%x", md5.Sum(blob)) == strings.ReplaceAll(fingerprint, ":", ""), true //nolint:gosec // See the import.
}
