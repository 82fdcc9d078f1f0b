// Package catalog says how to list the kinds of object that more than one domain reads, such as the
// instances in a network and the networks of an instance. That keeps the domains from importing each other both ways.
package catalog
