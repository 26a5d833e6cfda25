# Two machines with two GPUs each. On each, add --machine_rank and the first one's --main_process_ip.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 4
main_process_port: 29500
rdzv_backend: static
