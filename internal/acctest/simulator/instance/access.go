package instance

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"reflect"
	"strings"

	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
)

func accessPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{
				Name: "resetSSHKeyForVirtualMachine", Class: "vm.ResetVMSSHKeyCmd", Subject: "id",
				Params: cloud.OwnerParams + "id:vm! keypair keypairs:list@4.17", Run: resetKeys,
			},
			{Name: "resetPasswordForVirtualMachine", Class: "vm.ResetVMPasswordCmd", Subject: "id", Params: "id:vm! password@4.19.0", Run: resetPassword},
			{
				Name: "resetUserDataForVirtualMachine", Admin: true, Since: "4.18.0",
				Params: cloud.OwnerParams + "id:vm! userdata#1048576 userdataid:userdata userdatadetails:map", Run: resetUserData,
			},
			{Name: "getVMPassword", Params: "id:vm!", Run: getPassword},
			{Name: "getVirtualMachineUserData", Since: "4.4", Params: "virtualmachineid:vm!", Run: func(r *cloud.Request) (cloud.Body, error) {
				vm := cloud.Arg[*VM](r, "virtualmachineid")
				return cloud.Wrap("virtualmachineuserdata", vmUserDataReply{vm.ID, vm.userData.Content})
			}},
		},
		Replies: cloud.Replies{
			"getVMPassword":             reflect.TypeFor[passwordReply](),
			"getVirtualMachineUserData": reflect.TypeFor[vmUserDataReply](),
		},
	}
}

type vmUserDataReply struct {
	VMID     string `json:"virtualmachineid"`
	UserData string `json:"userdata,omitempty"`
}

type passwordReply struct {
	Encrypted string `json:"encryptedpassword"`
}

// keyNames splits only the list: keypair is one name, commas and all.
func keyNames(r *cloud.Request) []string {
	if single := r.Text("keypair"); single != "" {
		return append(r.List("keypairs"), single)
	}
	return r.List("keypairs")
}

// installKeys gives an instance the key pairs that the request names, out of those of an account.
func installKeys(r *cloud.Request, vm *VM, holder *cloud.Account) error {
	var names, keys []string
	for _, name := range keyNames(r) {
		k := compute.KeyPairs.Named(r, holder, name)
		if k == nil {
			return cloud.Invalid("Not all specified keypairs exist")
		}
		names, keys = append(names, k.Name), append(keys, k.PublicKey)
	}
	if len(names) > 0 {
		vm.details[detailKeyNames], vm.details[detailPublicKey] = strings.Join(names, ","), strings.Join(keys, "\n")
	}
	return nil
}

func (vm *VM) checkStoppedFor(what string) error {
	if vm.State != Stopped {
		return cloud.Invalid("Vm %s should be stopped to do %s reset", vm.ID, what)
	}
	return nil
}

func resetKeys(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	holder, err := r.Owner()
	if err := cmp.Or(err, vm.checkStoppedFor("SSH Key")); err != nil {
		return nil, err
	}
	if len(keyNames(r)) == 0 {
		return nil, cloud.Invalid("'keypair' or 'keypairs' must be specified")
	}
	if err := installKeys(r, vm, holder); err != nil {
		return nil, err
	}
	delete(vm.details, detailPassword)
	return Result(r, vm)
}

// setPassword returns the new password, which the instance keeps only encrypted with its RSA key.
func (vm *VM) setPassword(chosen string) string {
	password := cmp.Or(chosen, rand.Text()[:12])
	if encrypted, ok := encryptFor(vm.details[detailPublicKey], password); ok {
		vm.details[detailPassword] = encrypted
	}
	return password
}

func encryptFor(authorizedKeys, password string) (string, bool) {
	parsed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(authorizedKeys))
	holder, ok := parsed.(ssh.CryptoPublicKey)
	if err != nil || !ok {
		return "", false
	}
	key, ok := holder.CryptoPublicKey().(*rsa.PublicKey)
	if !ok {
		return "", false
	}
	encrypted, err := rsa.EncryptPKCS1v15(rand.Reader, key, []byte(password)) //nolint:staticcheck // The server uses this padding.
	return base64.StdEncoding.EncodeToString(encrypted), err == nil
}

func resetPassword(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if !vm.template.PasswordEnabled {
		return nil, cloud.Invalid("Fail to reset password for the virtual machine, the template is not password enabled")
	}
	if err := vm.checkStoppedFor("password"); err != nil {
		return nil, err
	}
	// Without a router the reset succeeds, but the password reaches nobody.
	vm.passwordDue = vm.passwordDue && !vm.defaultNIC().network.HasRouter()
	return passwordResult(r, vm, vm.setPassword(r.Text("password")))
}

func getPassword(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if vm.details[detailPassword] == "" {
		return nil, cloud.Invalid("No password for VM with specified id found." +
			" If VM is created from password enabled template and SSH keypair is assigned to VM then only password can be retrieved.")
	}
	return cloud.Wrap("password", passwordReply{vm.details[detailPassword]})
}

func resetUserData(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	data, err := RequestedUserData(r, vm.template)
	if err := cmp.Or(vm.checkStoppedFor("UserData"), err); err != nil {
		return nil, err
	}
	vm.userData = data
	return cloud.Wrap("virtualmachine", Describe(r, vm).restricted())
}
