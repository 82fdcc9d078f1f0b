data "cloudstack_gpu_cards" "all" {}

output "names" {
  value = data.cloudstack_gpu_cards.all.gpu_cards[*].name
}
