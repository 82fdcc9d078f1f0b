data "cloudstack_buckets" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_buckets.shop.buckets[*].name
}
