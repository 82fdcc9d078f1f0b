terraform import cloudstack_gpu_card.a10 6f3ee798-d417-4e7a-92bc-95ad41cf1244
