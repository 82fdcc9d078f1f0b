package simulator

import (
	"crypto/rsa"
	"encoding/base64"
	"strconv"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	listVM  = "listVirtualMachines id=$vm "
	stopVM  = "stopVirtualMachine id=$vm"
	update  = "updateVirtualMachine id=$vm "
	nothing = `"count"`
)

func TestInstances(t *testing.T) {
	runScenarios(t, nil, map[string][]step{
		"names": {
			{do: deploy + "networkids=$net name=WEB", fails: "already exists in the network domain"},
			{do: deploy + "networkids=$net name=1st", fails: "431: Invalid name"},
			{do: update + "name=app", has: `"displayname":"app"`},
			{do: deploy + "networkids=$net name=web"},
		},
		"power": {
			{do: "startVirtualMachine id=$vm", fails: "is already running"},
			{do: "migrateVirtualMachine virtualmachineid=$vm hostid=$host", has: `"hostid":"$host"`},
			{do: stopVM, has: `"state":"Stopped"`, lack: "hostid"},
			{do: "rebootVirtualMachine id=$vm", fails: "is not running"},
		},
		"a destroyed instance holds its network": {
			{do: "destroyVirtualMachine id=$vm"},
			{do: listVM, has: `"state":"Destroyed"`},
			{do: "deleteNetwork id=$net forced=true", fails: "530: Failed to delete network"},
			{do: "expungeVirtualMachine id=$vm"},
			{do: listVM, lack: nothing},
			{do: stopVM, fails: "431: unable to find a virtual machine with id"},
			{do: "deleteNetwork id=$net"},
		},
		"protection": {
			{do: update + "deleteprotection=true"},
			{do: "destroyVirtualMachine id=$vm expunge=true", fails: "delete protection enabled"},
			{do: listVM, has: `"state":"Running"`},
		},
		"details are replaced from the first index": {
			{do: deploy + "networkids=$net boottype=UEFI bootmode=SECURE", save: "vm", has: `"bootmode":"secure"`},
			{do: update + "details[0].a=1 details[1].b=2", has: `"details":{"a":"1"}`, lack: "boottype"},
			{do: update + "cleanupdetails=true details[0].c=3", has: `"boottype":"Bios"`},
		},
		"a user cannot touch denied details": {
			{as: User, do: deploy + "rootdisksize=8", save: "vm", lack: "rootdisksize"},
			{as: User, do: update + "details[0].rootdisksize=9", fails: "530"},
			{as: User, do: update + "details[0].a=1"},
			{do: listVM, has: `"details":{"a":"1","rootdisksize":"8"}`},
		},
		"scaling": {
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$small", fails: "has the requested service offering"},
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$medium", fails: "disabled for this zone"},
			{do: "updateConfiguration name=enable.dynamic.scale.vm value=true"},
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$medium", fails: "does not have tools"},
			{do: deploy + "networkids=$net templateid=$scalable", save: "vm"},
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$medium", has: `"memory":1024`},
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$small", fails: "only scalling up"},
			{do: stopVM},
			{do: "changeServiceForVirtualMachine id=$vm serviceofferingid=$custom", fails: "Invalid cpu cores"},
			{do: "changeServiceForVirtualMachine id=$vm serviceofferingid=$small details[0].memory=64", fails: "not customizable"},
			{do: "scaleVirtualMachine id=$vm serviceofferingid=$custom details[0].cpuNumber=4 details[1].cpuSpeed=900 details[2].memory=64", has: `"cpunumber":4`},
		},
		"NICs": {
			{do: newNetwork + "gateway=10.2.0.1 netmask=255.255.255.0", save: "other"},
			{do: deploy + "networkids=$net iptonetworklist[0].networkid=$other", fails: "431"},
			{do: deploy + "iptonetworklist[0].networkid=$other iptonetworklist[0].ip=10.2.0.9 iptonetworklist[1].networkid=$net", has: `"ipaddress":"10.2.0.9"`},
			{do: "addNicToVirtualMachine virtualmachineid=$vm networkid=$other ipaddress=10.2.0.9", fails: "533"},
			{do: "addNicToVirtualMachine virtualmachineid=$vm networkid=$net", fails: "already exists"},
			{do: "addNicToVirtualMachine virtualmachineid=$vm networkid=$other", has: `"deviceid":"1"`},
			{do: "listNics virtualmachineid=$vm networkid=$other", save: "nic"},
			{do: "updateVmNicIp nicid=$nic ipaddress=10.2.0.10", fails: "not Stopped"},
			{do: "updateDefaultNicForVirtualMachine virtualmachineid=$vm nicid=$nic", has: `"nic":[{"id":"$nic"`},
			{do: "removeNicFromVirtualMachine virtualmachineid=$vm nicid=$nic", fails: "nic is default"},
		},
		"reply sections": {
			{do: listVM + "details=nics", has: `"networkid":"$net"`, lack: "templateid"},
			{do: listVM + "details=tmpl", has: `"nic":[]`, lack: "serviceofferingid"},
		},
		"groups": {
			{do: "createAffinityGroup name=apart type=host_anti-affinity", save: "group"},
			{do: "updateVMAffinityGroup id=$vm affinitygroupids=$group", fails: "is stopped"},
			{do: stopVM},
			{do: "updateVMAffinityGroup id=$vm affinitygroupids=$group", has: "apart", lack: "networkid"},
			{do: "updateVMAffinityGroup id=$vm affinitygroupids=", lack: "apart"},
			{do: deploy + "zoneid=$sgzone", save: "vm", has: `"name":"default"`},
			{do: update + "securitygroupids=", fails: "must be stopped"},
		},
		"schedules": {
			{do: "createVMSchedule virtualmachineid=$vm action=stop schedule=0_20_*_* timezone=UTC", fails: "Invalid cron"},
			{do: "createVMSchedule virtualmachineid=$vm action=stop schedule=0_20_*_*_* timezone=Nowhere", save: "job", has: `"timezone":"GMT","action":"STOP"`},
			{do: "updateVMSchedule id=$job timezone=Asia/Tokyo startdate=2099-01-01_09:00:00", has: "2099-01-01T00:00:00+0000"},
			{do: "updateVMSchedule id=$job enddate=2001-01-01_00:00:00", fails: "before current time"},
		},
	})
}

func TestUserData(t *testing.T) {
	const link = "linkUserDataToTemplate templateid=$template userdataid=$data "
	runScenarios(t, []step{{do: "registerUserData name=boot userdata=IyEx", save: "data"}}, map[string][]step{
		"names and contents are unique": {
			{do: "registerUserData name=boot userdata=IyEy", fails: "already exists for this account"},
			{do: "registerUserData name=other userdata=IyEx", fails: "with same content"},
			{as: User, do: "registerUserData name=boot userdata=IyEx", save: "theirs"},
			{do: "listUserData id=$theirs", lack: nothing},
		},
		"an update brings back the template's": {
			{do: link},
			{do: update + "userdata=IyEy"},
			{do: listVM + "userdata=true", has: "IyEy"},
			{do: update + "displayname=renamed"},
			{do: "getVirtualMachineUserData virtualmachineid=$vm", has: "IyEx"},
			{do: "deleteUserData id=$data", fails: "linked to active template"},
		},
		"policies": {
			{do: link + "userdatapolicy=denyoverride"},
			{do: update + "userdata=IyEy", fails: "530"},
			{do: link + "userdatapolicy=APPEND"},
			{do: update + "userdata=dGVzdA==", fails: "Cannot recognise"},
			{do: update + "userdata=IyEy"},
			{do: listVM + "userdata=true", has: `"userdata":"TUlNRS1W`},
		},
		"only a reset clears": {
			{do: update + "userdataid=$data userdatadetails[0].a=1 userdatadetails[1].b=2", has: "{b=2, a=1}"},
			{do: update + "userdata=IyEy", has: "$data"},
			{do: "deleteUserData id=$data", fails: "being used by some"},
			{do: stopVM},
			{do: "resetUserDataForVirtualMachine id=$vm", lack: "userdata"},
		},
		"the length counts base64 characters": {
			{do: "updateConfiguration name=vm.userdata.max.length value=7"},
			{do: update + "userdata=dGVzdA==", fails: "exceeded configurable max length"},
		},
	})
}

func TestPasswordIsEncryptedWithTheKeyPair(t *testing.T) {
	f := start(t, Options{})
	key, err := ssh.ParseRawPrivateKey([]byte(field(t, f.run(step{do: "createSSHKeyPair name=key"}), "privatekey")))
	if err != nil {
		t.Fatal(err)
	}
	password := field(t, f.run(
		step{do: deploy + "templateid=$passworded keypairs=key startvm=false", save: "vm", lack: `"password":`},
		step{do: "startVirtualMachine id=$vm"},
	), "password")
	reply := f.run(step{do: listVM, lack: password}, step{do: "getVMPassword id=$vm"})
	encrypted, err := base64.StdEncoding.DecodeString(field(t, reply, "encryptedpassword"))
	if err != nil {
		t.Fatal(err)
	}
	if plain, err := key.(*rsa.PrivateKey).Decrypt(nil, encrypted, nil); err != nil || string(plain) != password {
		t.Errorf("decrypted %q, %v; want %q", plain, err, password)
	}
}

func TestLeaseCountsDown(t *testing.T) {
	f := start(t, Options{Settings: On(Leases)})
	f.run(step{do: deploy + "leaseduration=5", fails: "both"}, step{do: deploy + "leaseduration=5 leaseexpiryaction=stop", save: "vm"})
	f.Advance(2 * 24 * time.Hour)
	f.run(step{do: listVM, has: `"leaseduration":3`})
	f.Advance(3*24*time.Hour + time.Minute)
	f.run(step{do: listVM, has: `"state":"Stopped"`, lack: "lease"}, step{do: update + "leaseduration=1 leaseexpiryaction=STOP", fails: "530"})
}

func TestOlderVersionHidesWhatIsNewer(t *testing.T) {
	start(t, Options{Version: "4.18.0.0"}).run(
		step{do: "listCapabilities", has: "4.18.0.0", lack: "instanceleaseenabled"},
		step{do: deploy, save: "vm", lack: "deleteprotection"},
		step{do: update + "deleteprotection=true", fails: "Unknown parameters"},
		step{do: "listVMSchedule virtualmachineid=$vm", fails: "401"},
	)
}

func BenchmarkFleet(b *testing.B) {
	f := start(b, Options{})
	f.run(step{do: newNetwork + "gateway=10.8.0.1 netmask=255.255.0.0", save: "net"})
	started := time.Now()
	for i := range 10_000 {
		f.run(step{do: deploy + "networkids=$net name=vm" + strconv.Itoa(i), save: "vm"})
	}
	b.Log("10,000 instances took", time.Since(started))
	for name, line := range map[string]string{"by ID": listVM, "last page": "listVirtualMachines page=20 pagesize=500"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.run(step{do: line})
			}
		})
	}
}
