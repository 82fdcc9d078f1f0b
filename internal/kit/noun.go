package kit

import (
	"cmp"
	"strings"
)

// spelt holds the words of types' names that prose writes another way.
var spelt = map[string]string{
	"acl": "ACL", "cni": "CNI", "ip": "IP", "iso": "ISO", "nat": "NAT", "nic": "NIC", "ssh": "SSH", "ssl": "SSL", "vlan": "VLAN", "vm": "VM",
	"vpc": "VPC", "vpn": "VPN", "ipaddress": "IP address", "keypair": "key pair", "kubernetes": "Kubernetes", "loadbalancer": "load balancer",
	"asn": "ASN", "bgp": "BGP", "ha": "HA", "os": "OS", "ipv4": "IPv4", "ipv6": "IPv6", "filesystem": "file system",
}

// Noun returns what a message calls the objects of a type, such as "SSH key pair" for ssh_keypair.
func Noun(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = cmp.Or(spelt[word], word)
	}
	return strings.Join(words, " ")
}
