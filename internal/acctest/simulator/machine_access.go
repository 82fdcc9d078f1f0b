package simulator

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

func machineAccessCommands() []command {
	return []command{
		{name: "resetSSHKeyForVirtualMachine", class: "vm.ResetVMSSHKeyCmd", subject: "id", params: ownerParams + "id:vm! keypair keypairs:list@4.17", run: resetKeys},
		{name: "resetPasswordForVirtualMachine", class: "vm.ResetVMPasswordCmd", subject: "id", params: "id:vm! password@4.19.0", run: resetPassword},
		{name: "resetUserDataForVirtualMachine", since: "4.18.0", params: ownerParams + "id:vm! userdata#1048576 userdataid:userdata userdatadetails:map", run: resetUserData},
		{name: "getVMPassword", params: "id:vm!", run: getPassword},
		{name: "getVirtualMachineUserData", since: "4.4", params: "virtualmachineid:vm!", run: func(r *request) (body, error) {
			m := arg[*machine](r, "virtualmachineid")
			return wrap("virtualmachineuserdata", machineUserDataReply{m.id, m.userData.content})
		}},
	}
}

type machineUserDataReply struct {
	MachineID string `json:"virtualmachineid"`
	UserData  string `json:"userdata,omitempty"`
}

type passwordReply struct {
	Encrypted string `json:"encryptedpassword"`
}

func (r *request) keyNames() []string {
	return slices.Concat(r.list("keypairs"), r.list("keypair"))
}

// installKeys gives a machine the key pairs that the request names, out of those of an account.
func (r *request) installKeys(m *machine, holder *account) error {
	var names, keys []string
	for _, name := range r.keyNames() {
		k := ownedBy(r.keyPairs, holder, name)
		if k == nil {
			return invalid("Not all specified keypairs exist")
		}
		names, keys = append(names, k.name), append(keys, k.publicKey)
	}
	if len(names) > 0 {
		m.details[detailKeyNames], m.details[detailPublicKey] = strings.Join(names, ","), strings.Join(keys, "\n")
	}
	return nil
}

func (m *machine) checkStoppedFor(what string) error {
	if m.state != stopped {
		return invalid("Vm %s should be stopped to do %s reset", m.id, what)
	}
	return nil
}

func resetKeys(r *request) (body, error) {
	m := arg[*machine](r, "id")
	holder, err := r.owner()
	if err := cmp.Or(err, m.checkStoppedFor("SSH Key")); err != nil {
		return nil, err
	}
	if len(r.keyNames()) == 0 {
		return nil, invalid("'keypair' or 'keypairs' must be specified")
	}
	if err := r.installKeys(m, holder); err != nil {
		return nil, err
	}
	delete(m.details, detailPassword)
	return r.machineResult(m)
}

// setPassword returns the new password, which the machine keeps only encrypted with its RSA key.
func (m *machine) setPassword(chosen string) string {
	password := cmp.Or(chosen, rand.Text()[:12])
	m.passwordDue, m.password = false, ""
	if encrypted, ok := encryptFor(m.details[detailPublicKey], password); ok {
		m.details[detailPassword] = encrypted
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

func resetPassword(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if !m.template.passwordEnabled {
		return nil, invalid("Fail to reset password for the virtual machine, the template is not password enabled")
	}
	if err := m.checkStoppedFor("password"); err != nil {
		return nil, err
	}
	return r.passwordResult(m, m.setPassword(r.text("password")))
}

func getPassword(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if m.details[detailPassword] == "" {
		return nil, invalid("No password for VM with specified id found. If VM is created from password enabled template and SSH keypair is assigned to VM then only password can be retrieved.")
	}
	return wrap("password", passwordReply{m.details[detailPassword]})
}

func resetUserData(r *request) (body, error) {
	m := arg[*machine](r, "id")
	data, err := r.requestedUserData(m.template)
	if err := cmp.Or(m.checkStoppedFor("UserData"), err); err != nil {
		return nil, err
	}
	m.userData = data
	return r.machineResult(m)
}
