# One machine, a process for each GPU. Credence sets the precision.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
