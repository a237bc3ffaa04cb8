gpubench_report_part(read
  collector.cpp combine.cpp device_kind.cpp formats.cpp input_file.cpp files.cpp loader.cpp typed_cases.cpp
  lines.cpp logs.cpp matrix.cpp
  merge.cpp model_config.cpp model_sizes.cpp pasted.cpp quantity.cpp result_cells.cpp result_row.cpp result_sheet.cpp shapes.cpp
  sheet.cpp typed_cells.cpp
  tools/babel_stream.cpp tools/bandwidth_test.cpp tools/cases.cpp tools/clpeak.cpp
  tools/clpeak_files.cpp tools/clpeak_json.cpp tools/clpeak_log.cpp tools/cuda_z.cpp
  tools/device_facts.cpp tools/google_benchmark.cpp tools/nvbench.cpp
  tools/hpcc_fpga.cpp tools/nccl_environment.cpp tools/nccl_tests.cpp
  tools/nccl_tests_log.cpp tools/nvbandwidth.cpp tools/nvbandwidth_files.cpp tools/p2p_test.cpp
  tools/rocm_bandwidth.cpp tools/lspci.cpp tools/topology_matrix.cpp)
target_include_directories(read SYSTEM PRIVATE ${CSV_PARSER_INCLUDE_DIR})
target_link_libraries(read PRIVATE configs matching suites Threads::Threads ICU::i18n ICU::uc pugixml::pugixml)
