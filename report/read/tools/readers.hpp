#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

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

}  // namespace gpubench::imports
