resource "cloudstack_os_category" "bsd" {
  name        = "BSD"
  is_featured = true
}
