package instance

import (
	"context"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ErrWrongKey reports a private key that does not open an instance's password.
var ErrWrongKey = errors.New("the key does not decrypt the password; it must be that of the key pair that the instance had when the password was set")

// InstancePassword returns an instance's password, which the server keeps encrypted with the instance's public key.
func (c *Client) InstancePassword(ctx context.Context, id string, key *rsa.PrivateKey) (string, error) {
	req := api.Read(api.SDK.VirtualMachine.GetVMPassword, api.SDK.VirtualMachine.NewGetVMPasswordParams(id))
	reply, err := api.Run[cloudstack.GetVMPasswordResponse](ctx, c.API, req)
	if api.IsRefusal(err, "No password") {
		err = fmt.Errorf("%w The key pair must be an RSA pair, and the instance must have been started once", err)
	}
	if err != nil {
		return "", err
	}
	encrypted, err := base64.StdEncoding.DecodeString(reply.Encryptedpassword)
	if err != nil {
		return "", fmt.Errorf("the server's encrypted password is not base64: %w", err)
	}
	password, err := rsa.DecryptPKCS1v15(nil, key, encrypted) //nolint:staticcheck // The server chooses the padding.
	if err != nil || !utf8.Valid(password) {
		return "", ErrWrongKey
	}
	return string(password), nil
}
