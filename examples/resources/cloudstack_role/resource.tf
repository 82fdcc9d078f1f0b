resource "cloudstack_role" "auditor" {
  name        = "Auditor"
  type        = "User"
  description = "Reads, and changes nothing"
}
