data "cloudstack_shared_filesystems" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_shared_filesystems.shop.shared_filesystems[*].name
}
