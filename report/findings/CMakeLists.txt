gpubench_report_part(findings
  collapse.cpp conclude.cpp analysis.cpp curve.cpp steps.cpp limits.cpp
  norms.cpp bands.cpp link_bands.cpp shares.cpp silent_errors.cpp health.cpp twins.cpp host_link.cpp nvlink.cpp
  host_path.cpp nccl_choices.cpp peers.cpp endurance.cpp driver_faults.cpp
  collectives.cpp peer_paths.cpp
  impossible.cpp link_state.cpp network_rates.cpp nics.cpp pcie_tree.cpp settings.cpp
  copies.cpp numa.cpp routes.cpp caches.cpp access.cpp branches.cpp residency.cpp pipeline.cpp
  order.cpp placement.cpp arithmetic.cpp gemm.cpp inference.cpp transformer.cpp
  best_device.cpp offload.cpp energy.cpp hierarchy.cpp refinement.cpp tensor.cpp units.cpp)
target_link_libraries(findings PUBLIC reference suites PRIVATE matching)
