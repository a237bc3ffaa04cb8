#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/device_info.hpp"
#include "core/result.hpp"
#include "report/read/collector.hpp"

/// Readers of logs pass over lines that they do not know, and give what a log holds however early
/// it stops. The others throw UsageError for a damaged file.
namespace gpubench::imports {

void read_babel_stream_log(std::string_view text, Collector& collector);

void read_bandwidth_test_log(std::string_view text, Collector& collector);

void read_clpeak_log(std::string_view text, Collector& collector);
void read_clpeak_xml(std::string_view text, Collector& collector);
void read_clpeak_json(const nlohmann::ordered_json& document, Collector& collector);
void read_clpeak_csv(std::string_view text, Collector& collector);

void read_cuda_z_log(std::string_view text, Collector& collector);

void read_device_query_log(std::string_view text, Collector& collector);

/// Google Benchmark writes NaN and Infinity, which JSON does not have. They become null.
std::string with_finite_numbers(std::string text);
void read_google_benchmark_json(const nlohmann::ordered_json& document, Collector& collector);

void read_hpcc_fpga_log(std::string_view text, Collector& collector);
void read_hpcc_fpga_json(const nlohmann::ordered_json& document, Collector& collector);

void read_nccl_tests_log(std::string_view text, Collector& collector);

void read_nvbandwidth_log(std::string_view text, Collector& collector);
void read_nvbandwidth_json(const nlohmann::ordered_json& content, Collector& collector);

void read_nvbench_json(const nlohmann::ordered_json& document, Collector& collector);

void read_p2p_test_log(std::string_view text, Collector& collector);

void read_rocm_bandwidth_log(std::string_view text, Collector& collector);

// What people paste beside their figures. Each reader passes over a text that has nothing of its
// kind, and otherwise adds to the run's topology, and to the cards that it can tell apart.

/// `lspci -vv`, whole or through grep.
void read_lspci(std::string_view text, Run& run);
/// `nvidia-smi topo -m`.
void read_topology_matrix(std::string_view text, Run& run);
/// The NICs that NCCL's INFO lines list, with their rates.
void read_nccl_nics(std::string_view text, Run& run);

/// Takes a line of a tool's description of a device, such as "Bus Width: 128 bits", if it is a
/// fact that findings use. `key` is the `slug` of its label.
void read_device_fact(const std::string& key, std::string_view text, DeviceInfo& device);

}  // namespace gpubench::imports
